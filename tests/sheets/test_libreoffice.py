"""Sheets that a real spreadsheet program has opened and saved again."""

import shutil
import subprocess

import pytest

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.sheets.files import read_file
from scorekeeper.words import LANGUAGES
from tests.missing import cannot_run
from tests.sheets.long_games import STARTED, exported, ids_for, sample
from tests.sheets.test_homemade import CASES, HOME_SHEETS, totals
from tests.sheets.test_round_trip import outcome

pytestmark = pytest.mark.slow

COMMA, SEMICOLON, TAB, QUOTE = map(ord, ',;\t"')
UTF_8, UTF_16, WINDOWS_1250 = 76, 65535, 33


def options(separator, encoding=UTF_8):
    return f"{separator},{QUOTE},{encoding},1"


def csv_with(*how):
    return f"csv:Text - txt - csv (StarCalc):{options(*how)}"


@pytest.fixture(scope="module")
def resave(tmp_path_factory):
    """Takes files by name, and gives what LibreOffice saves, by the same names."""
    if not (office := shutil.which("soffice")):
        missing = "LibreOffice Calc is not installed"
        cannot_run(missing)
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def convert(files, to, opened_with=None):
        folder = tmp_path_factory.mktemp("sheets")
        for name, data in files.items():
            (folder / name).write_bytes(data)
        command = [office, f"-env:UserInstallation={profile}", "--headless"]
        command += [f"--infilter=CSV:{opened_with}"] if opened_with else []
        command += ["--convert-to", to, "--outdir", "saved", *files]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
        ending = "." + to.split(":")[0]
        return {name: (folder / "saved" / name).with_suffix(ending).read_bytes() for name in files}

    return convert


def ours(to, languages=LANGUAGES):
    return {
        f"{game}-{language}.{to}": exported(sample(game), to, language, ids_for(sample(game)))
        for game in GAME_TYPES
        for language in languages
    }


def assert_unchanged(saved):
    for name, data in saved.items():
        imported, game = read_file(data), sample(name.split("-")[0])
        assert outcome(imported.game) == outcome(game), name
        assert imported.ids == ids_for(game), name
        assert imported.started.date() == STARTED.date()
        assert imported.warnings == ()


@pytest.mark.parametrize(
    "to", ["xlsx", csv_with(COMMA), csv_with(SEMICOLON), csv_with(TAB, UTF_16)]
)
def test_a_workbook_saved_again(resave, to):
    assert_unchanged(resave(ours("xlsx"), to))


@pytest.mark.parametrize("separator", [COMMA, SEMICOLON])
@pytest.mark.parametrize("as_workbook", [False, True])
def test_a_csv_opened_with_either_separator_and_saved_again(resave, separator, as_workbook):
    """With the wrong one, each line lands in one column."""
    to = "xlsx" if as_workbook else csv_with(separator)
    assert_unchanged(resave(ours("csv"), to, options(separator)))


@pytest.mark.parametrize(
    ("name", "opened_with"),
    [
        ("evenings", options(COMMA)),
        ("evenings", options(SEMICOLON)),
        ("hands", options(SEMICOLON, WINDOWS_1250)),
        ("totals", options(COMMA)),
    ],
)
def test_a_home_made_sheet_as_a_workbook(resave, name, opened_with):
    files = {f"{name}.csv": (HOME_SHEETS / f"{name}.csv").read_bytes()}
    [saved] = resave(files, "xlsx", opened_with).values()
    assert totals(saved) == CASES[name]
