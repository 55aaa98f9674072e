import io
import json

import pytest

from scorekeeper.sheets.limits import LARGEST_FILE
from scorekeeper.store import Role
from scorekeeper.web.uploads import carry
from scorekeeper.words import LANGUAGES
from tests.games import call, yaniv
from tests.sheets.long_games import STARTED, exported, sample
from tests.store.playing import play, rename
from tests.web.copies import keep, questions, who_is_who
from tests.web.forms import form_of, same_table


def preview(client, data, name="sheet", **fields):
    """At the table that knows its people, if there is one."""
    page = client.post("/import", data={"file": (io.BytesIO(data), name), **fields})
    return same_table(client, page)


def import_it(client, page, **changes):
    """Tap Import once."""
    return client.post("/import", data=form_of(page, "/import")[1] | {"keep": "1"} | changes)


def test_a_preview_stores_nothing_and_keeping_it_twice_stores_it_once(store, client):
    page = preview(client, exported(sample("buli"), "json"))
    assert "Buli, Mar 1, 2026" in page.text
    assert store.tables.all() == []
    first, second = (import_it(client, page) for _ in range(2))
    assert first.status_code == 303
    assert first.location == second.location
    stored = store.games.get(first.location.removeprefix("/g/"))
    assert stored.game.to_json() == sample("buli").to_json()
    assert stored.started == STARTED
    assert store.links.access(client.device, stored.table_id).role == Role.KEEPER


def test_a_game_with_no_date_gets_the_phones_day(store, client):
    page = preview(client, json.dumps(yaniv().to_json()).encode())
    kept = import_it(client, page, utc_offset="120")
    assert store.games.get(kept.location.removeprefix("/g/")).started.strftime("%z") == "+0200"


def test_a_sheet_goes_to_one_of_this_phone_s_tables(store, client, kept):
    page = preview(client, exported(sample("yaniv"), "xlsx"), table=kept.table_id)
    assert f'value="{kept.table_id}" checked' in page.text
    import_it(client, page)
    assert len(store.games.of_table(kept.table_id)) == 2
    assert len(store.tables.all()) == 1


def test_only_those_who_may_save_import_to_a_table(store, phone, kept):
    store.tables.change(kept.table_id, players_may_save=False)
    for role, status in ((None, 404), (Role.WATCH, 403), (Role.PLAYER, 403)):
        other = phone().join(kept.table_id, role) if role is not None else phone()
        page = preview(other, exported(sample("yaniv"), "csv"), table=kept.table_id)
        assert kept.table_id not in page.text
        posted = import_it(other, page, table=kept.table_id)
        assert posted.status_code == status
    assert len(store.games.of_table(kept.table_id)) == 1


def test_the_preview_says_where_the_totals_disagree(client):
    page = preview(client, exported(sample("yaniv"), "csv").replace(b"177", b"7"))
    assert "but the reported figures give 177." in page.text


def test_a_bad_file_is_refused_beside_the_field(store, client):
    bad_row = exported(sample("yaniv"), "csv").replace(b"Hand,Anna,5", b"Hand,Anna,9")
    for page, message in (
        (preview(client, bad_row), "Row 6, <bdi>Anna</bdi>: A call needs 7 or less"),
        (preview(client, bytes(LARGEST_FILE + 1)), "the limit is 5 MB"),
        (client.post("/import"), "Choose a file first."),
        (
            client.post("/import", data={"key": "k", "data": carry(b"{"), "keep": "1"}),
            "not valid JSON",
        ),
    ):
        assert page.status_code == 422
        assert message in page.text
        assert 'aria-describedby="file-error' in page.text
    assert store.tables.all() == []


def test_a_limit_is_named_only_once_it_is_passed(client):
    assert " MB" not in client.get("/import").text
    large = {"file": (io.BytesIO(b"Anna,Ben\n" + b"1,2\n" * (LARGEST_FILE // 4)), "old.csv")}
    assert "the limit is 5 MB" in client.post("/import", data=large).text


def edited_sheet(client, kept):
    return client.get(f"/g/{kept.id}/sheet.csv").data.replace(b"23,23,23", b"24,24,24")


def totals(store, table_id):
    games = (store.games.get(listed.id).game for listed in store.games.of_table(table_id))
    return sorted(game.state.totals["נועה"] for game in games)


@pytest.mark.parametrize(("answer", "left"), [("ours", [23]), ("theirs", [24]), ("both", [23, 24])])
def test_an_edited_sheet_finds_its_game_and_nothing_is_chosen(store, client, kept, answer, left):
    page = preview(client, edited_sheet(client, kept))
    chosen = form_of(page, "/import")[1]
    assert chosen["table"] == kept.table_id and not questions(page).keys() & chosen.keys()
    assert (import_it(client, page).status_code, totals(store, kept.table_id)) == (422, [23])
    assert keep(client, page, parted=answer)[1] == ["parted"]
    assert totals(store, kept.table_id) == left


def test_only_the_scorekeeper_replaces_a_game(store, phone, kept):
    player = phone().join(kept.table_id, Role.PLAYER)
    page = preview(player, edited_sheet(player, kept))
    refused = import_it(player, page, **dict.fromkeys(questions(page), "theirs"))
    assert refused.status_code == 422 and "only its scorekeeper" in refused.text
    assert totals(store, kept.table_id) == [23]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("to", ["json", "csv", "xlsx"])
def test_an_export_is_known_by_its_ids_after_a_rename_and_more_play(
    store, client, kept, to, language
):
    data = client.get(f"/g/{kept.id}/sheet.{to}", headers={"Accept-Language": language}).data
    play(store, kept.id, call("Anna", 1, 2, sat_out=["נועה"]), rename("Béla", "Bill"))
    before = store.table_copies.of(kept.table_id).people, store.games.get(kept.id).game.entries
    page = preview(client, data)
    assert "already has everything" in page.text and not questions(page) and not who_is_who(page)
    assert import_it(client, page).location == f"/g/{kept.id}"
    assert len(store.games.of_table(kept.table_id)) == len(store.tables.all()) == 1
    after = store.table_copies.of(kept.table_id).people, store.games.get(kept.id).game.entries
    assert after == before


@pytest.mark.parametrize(("game_type", "for_money"), [("buli", True), ("yaniv", False)])
def test_taking_back_a_game_for_money_warns_that_its_payments_stay(
    store, client, game_type, for_money
):
    import_it(client, preview(client, exported(sample(game_type), "json")))
    [table] = store.tables.all()
    [listed] = store.imports.of_table(table.id)
    page = client.get(f"/t/{table.id}/imports/{listed.file.id}/delete")
    assert page.status_code == 200
    assert ("What was paid for it stays paid" in page.text) == for_money
