"""An import that has something to ask, as a thumb goes through it."""

import re
from contextlib import suppress

from playwright.sync_api import Error, expect

from scorekeeper.store import Store
from scorekeeper.web.device import COOKIE
from tests.browser.playing import Phone, as_read_aloud
from tests.browser.sample_table import PAID_FILE, sample_table


def test_a_question_follows_the_table_and_neither_a_double_tap_nor_back_adds_more(
    server, new_page, tmp_path
):
    phone = Phone(page := new_page(), server)
    page.goto(f"{server.url}/import")
    [device] = (cookie["value"] for cookie in page.context.cookies() if cookie["name"] == COOKIE)
    with Store.open(server.database_url) as store:
        table = sample_table(store, device)

    def payments():
        with Store.open(server.database_url) as store:
            assert [each.id for each in store.tables.of_device(device)] == [table]
            return sorted((p.coins, bool(p.undone)) for p in store.payments.of_table(table, 99))

    before, questions = payments(), page.locator(".question")
    (file := tmp_path / "table.json").write_bytes(PAID_FILE)
    page.set_input_files("#file", file)
    phone.tap("Show what it holds")
    expect(questions).to_have_count(2)
    phone.tap("A new table")
    expect(page.get_by_text("It becomes a new table")).to_be_visible()
    expect(questions).to_have_count(0)
    phone.tap("Fridays")
    expect(questions).to_have_count(2)

    expect(questions.locator(":checked")).to_have_count(0)
    phone.tap("Import")
    expect(questions.locator("input").first).to_be_focused()
    assert payments() == before

    phone.tap(page.get_by_label("Yes, count it once"))
    phone.tap(page.get_by_label("Yes, as the other copy has it"))
    promised = questions.locator("label:has([value=theirs]) .hint").all_inner_texts()
    phone.double_tap("Import")
    expect(page.get_by_text("The backup is imported.")).to_be_visible()
    assert page.url == f"{server.url}/t/{table}"
    after = payments()
    assert after == [(15, False), (15, True), (20, True), (20, True), (25, False)]

    # The preview answered a POST, so a browser that has not kept it offers to send the file again.
    with page.expect_event("load"), suppress(Error):
        page.go_back()
    page.reload()
    expect(page.get_by_text("The table already has everything in it.")).to_be_visible()
    phone.tap("Import")
    expect(page.get_by_text("Nothing new was added.")).to_be_visible()
    assert payments() == after

    page.goto(f"{server.url}/t/{table}/money")
    billed = as_read_aloud(page, ".transfers li")
    assert [line.split() for line in billed] == [line.replace("·", "").split() for line in promised]
    assert billed


def test_taps_change_how_a_sheet_is_read_and_the_standings_follow(server, new_page, tmp_path):
    phone = Phone(page := new_page(viewport={"width": 390, "height": 664}), server)
    sheet = "Anna,Ben,Where,Note,Remark,Pot\n5,9,Eilat,a long note,another,1\n"
    sheet += "8,3,,,,2\n13,12,,,,3\n20,Y,,,,9"
    (file := tmp_path / "old.csv").write_text(sheet)
    page.goto(f"{server.url}/import")
    page.set_input_files("#file", file)
    phone.tap("Show what it holds")
    read, cells = page.locator("#understood"), page.locator(".cells")
    expect(read).to_contain_text("2 finished games")
    expect(cells.locator("del", has_text="Pot")).to_have_count(1)

    phone.tap(pot := page.get_by_label("Count column F"))
    expect(read).to_contain_text("Pot")
    assert cells.evaluate("(cells) => cells.scrollLeft") > 0
    expect(pot).to_be_in_viewport()
    # The second tap comes before the first one's answer.
    page.evaluate(
        "() => ['s1.across.r5.starts', 's1.game-buli'].map((id) => "
        "document.getElementById(id).click())"
    )
    expect(read).to_contain_text("Buli · 1 finished game")
    phone.tap(page.get_by_label("Leave out row 2"))
    expect(cells.locator("del", has_text=re.compile("^5$"))).to_have_count(1)
    phone.tap(page.get_by_label("Leave out row 2"))
    expect(cells.locator("del", has_text=re.compile("^5$"))).to_have_count(0)
    expect(read).to_contain_text("Buli · 1 finished game")
    phone.double_tap("Import")
    expect(page.get_by_text("1 result is added.")).to_be_visible()
    with Store.open(server.database_url) as store:
        (result,) = store.past_results.of_table(store.tables.all()[0].id)
    assert (result.game_type, list(result.totals.values())) == ("buli", [33, 12, 12])

    file.write_text("Anna,Ben\n5,9\n8,4")
    page.goto(f"{server.url}/import")
    page.set_input_files("#file", file)
    phone.tap("Show what it holds")
    phone.tap("Yes, that table")
    phone.tap(page.get_by_label("Yes, it replaces"))
    expect(page.locator(".difference del")).to_contain_text("33")
    phone.tap("Import")
    expect(page.get_by_text("The sheet has replaced its earlier version.")).to_be_visible()
