"""The first download, and a new version: from an installed package, and with a migration."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from scorekeeper.pocket.build.site import first_download
from scorekeeper.store.schema import revisions
from scorekeeper.web.assets import ROOT
from tests.browser.playing import Phone, look_at
from tests.browser.pocket.installed import PATIENCE, release_in, under_a_subpath

pytestmark = [pytest.mark.slow, under_a_subpath]

BUDGET = 10_000_000
MIGRATION = """from alembic import op
revision, down_revision = "9999", "{latest}"
def upgrade():
    op.execute('''UPDATE "table" SET name = 'Migrated' ''')
"""
# Which version answers once an install has ended. The browser also starts them by itself.
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
        await new Promise((resolve) => (worker.onstatechange = resolve));
    }
    return (await (await fetch(registration.scope)).text()).includes("Migrated") ? "new" : "old";
}"""


@pytest.fixture
def next_version(built, tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed := tmp_path / "installed")
    migration = installed / "scorekeeper/store/migrations/versions/9999_rename_tables.py"
    migration.write_text(MIGRATION.format(latest=revisions()[-1]))
    command = [sys.executable, "-m", "scorekeeper", "pocket", tmp_path / "next"]
    subprocess.run(command, cwd=installed, check=True)
    return tmp_path / "next"


def pieces(folder: Path, *packs):
    release = release_in(folder)
    return [piece["url"] for pack in packs or release["packs"] for piece in release["packs"][pack]]


def test_a_first_download_resumes_and_a_game_needs_no_more_than_it(built, host, pocket, new_page):
    broken, later = pieces(built, "libraries")[0], pieces(built, "later")
    host.breaks = lambda path: path in (broken, *later)
    page = new_page()
    pocket.context = page.context
    page.context.set_default_timeout(PATIENCE)
    page.goto(f"{host.url}/")
    expect(page.get_by_text("The download broke off").first).to_be_visible()
    done, total = (page.locator("progress").first.evaluate(f"b => b.{n}") for n in ("value", "max"))
    assert 0 < done < total == first_download(release_in(built))

    host.breaks = lambda path: path in later
    page.reload()
    expect(page.locator("[data-pocket=incomplete]")).to_be_visible()
    first = [path for path, _size in host.sent if path.endswith(".bin")]
    assert sorted(first) == sorted(pieces(built, "runtime", "libraries", "app"))
    assert sum(size for _path, size in host.sent) <= BUDGET

    phone = Phone(page, pocket).start("buli", unit=10)
    phone.hand("Anna", "12>238", "rummy")
    for screen in ("sheet", "referee", "rules?text=joker", "money", "log", "chart", "export"):
        assert page.goto(f"{host.url}/g/{phone.game_id}/{screen}").ok, screen
    look_at(page.get_by_role("link", name="Export")).click()
    expect(page.get_by_text("has not finished downloading")).to_be_visible()

    host.breaks = lambda path: False
    with page.expect_download() as download:
        look_at(phone.go("/export").page.get_by_role("link", name="Export")).click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_a_new_version_waits_for_its_files_and_the_game_and_migrates(
    built, next_version, host, pocket, new_page
):
    phone = Phone(pocket.install(new_page(), stop_host=False), pocket)
    page = phone.start(names=("Anna", "Béla"), limit=30).page
    phone.hand("Anna", "512")
    new_pieces = set(pieces(next_version)) - set(pieces(built))
    assert new_pieces == set(pieces(next_version, "app"))

    host.folder, host.breaks = next_version, lambda path: path in new_pieces
    assert page.evaluate(UPDATE) == "old"
    host.breaks = lambda path: False
    assert page.evaluate(UPDATE) == "old"
    assert new_pieces <= {path for path, _size in host.sent}

    # Nor does it slip in when the phone has closed the app between two hands.
    phone.page = page.context.new_page()
    page.close()
    pocket.stop_worker(page := phone.page)
    phone.go("/sheet")
    page.goto(f"{host.url}/?")
    expect(page.get_by_text("Carry on")).to_be_visible()
    expect(page.get_by_text("Migrated")).to_have_count(0)
    phone.go().hand("Anna", "525")
    expect(page.locator("h1")).to_have_text("Anna wins.")

    pocket.wait_for_opening_pages(page)
    # The first may join an install that began during the game.
    assert "new" in (page.evaluate(UPDATE), page.evaluate(UPDATE))
    host.stop()
    page.goto(f"{host.url}/")
    expect(page.get_by_text("Migrated").first).to_be_visible()
    expect(phone.go().page.locator("h1")).to_have_text("Anna wins.")
    assert page.locator(".final tbody td:last-child").all_inner_texts() == ["0", "37"]
    kept = (
        "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(r => r.url)"
    )
    packs = {url.removeprefix(f"{host.url}/") for url in page.evaluate(kept) if ".bin" in url}
    assert packs == set(pieces(next_version))
