"""An import is one thing: it is listed, taken back whole, or replaced by its later version."""

import pytest

from scorekeeper.ledger import sizes
from scorekeeper.store import Role
from tests.games import call, yaniv
from tests.sheets.long_games import exported
from tests.store.playing import play
from tests.web.copies import Side, keep, questions
from tests.web.forms import form_of, submit
from tests.web.money_pages import text
from tests.web.test_import import preview
from tests.web.test_past import EVENINGS, HANDS, results, review

DATED = b"Date,Al,Bo\n2024-04-23,80,20\n2024-04-30,70,120\n2024-05-07,1,2\n"


def totals(store, table_id=None):
    return [list(result.totals.values()) for result in results(store, table_id)]


def replacing(page, key):
    return questions(page)[key][0]


def test_an_import_is_listed_and_taken_back_whole(store, client, phone, kept):
    table, before = f"/t/{kept.table_id}", store.people.of_table(kept.table_id)
    keep(client, preview(client, EVENINGS, "<b>old</b>.csv", table=kept.table_id))
    keep(
        client, preview(client, exported(yaniv(call("Anna", 1, 2, 3)), "json"), table=kept.table_id)
    )
    assert "&lt;b&gt;old" in client.get(table).text
    assert "Take back" not in phone().join(kept.table_id, Role.PLAYER).get(table).text
    for listed in store.imports.of_table(kept.table_id):
        asked = client.get(f"{table}/imports/{listed.file.id}/delete")
        assert [submit(client, asked).location for _ in range(2)] == [table] * 2
    assert results(store) == store.imports.of_table(kept.table_id) == []
    assert [game.id for game in store.games.of_table(kept.table_id)] == [kept.id]
    assert store.people.of_table(kept.table_id) == before
    assert keep(client, preview(client, EVENINGS, table=kept.table_id))[1] == []


@pytest.mark.parametrize(
    ("later", "expected", "shown"),
    [
        (DATED, [[80, 20], [70, 120], [1, 2]], "already has everything"),
        (DATED.replace(b"120", b"121"), [[80, 20], [70, 121], [1, 2]], "Bo 120"),
        (DATED.replace(b"04-30", b"05-01"), [[80, 20], [70, 120], [1, 2]], "Apr 30"),
        (DATED + b"2024-05-14,9,8", [[80, 20], [70, 120], [1, 2], [9, 8]], "Added"),
        (DATED.replace(b"2024-04-23,80,20\n", b""), [[70, 120], [1, 2]], "Deleted"),
    ],
)
def test_a_later_version_shows_its_difference_and_replaces(store, client, later, expected, shown):
    keep(client, preview(client, DATED))
    ids = {result.id for result in results(store)}
    page = preview(client, later, "sheet" if shown == "Deleted" else "renamed (1).csv")
    assert shown in text(page.text.partition('id="outcome"')[2]) and len(results(store)) == 3
    for _ in range(2):  # a double tap
        assert review(client, page, keep="1").status_code == 303
    assert totals(store) == expected
    assert len(ids & {result.id for result in results(store)}) == min(3, len(expected))
    (table,) = store.tables.all()
    (listed,) = store.imports.of_table(table.id)
    assert len(listed.results) == len(expected)
    assert len(client.get(f"/t/{table.id}/table.json").data) <= sizes.of_table(
        store.table_copies.of(table.id)
    )


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (HANDS.replace(b"35,0,8", b"35,0,"), HANDS),
        (b"Date,Al,Bo\n2024-04-23,80,20", b"Date,Al,Bo,Ido\n2024-04-23,80,20,5"),
    ],
)
@pytest.mark.parametrize(("answer", "count"), [(replacing, 1), ("another", 2)])
def test_where_little_is_the_same_it_asks(store, client, first, later, answer, count):
    keep(client, preview(client, first))
    page = preview(client, later)
    (key,) = questions(page)
    assert key not in form_of(page, "/import")[1]
    # The difference is seen before it is kept.
    assert review(client, page, keep="1", **{key: replacing(page, key)}).status_code == 422
    assert keep(client, page, version=answer)[1] == ["version"]
    assert len(results(store)) == count


def test_a_later_version_is_of_the_same_game_as_before(store, client):
    keep(client, review(client, preview(client, EVENINGS), **{"s1.game": "buli"}))
    table_id = store.tables.all()[0].id
    page = review(client, preview(client, HANDS, table=table_id), **{"s1.game": "yaniv"})
    keep(client, page, version="another")
    assert "already has everything" in preview(client, EVENINGS, table=table_id).text
    assert [result.game_type for result in results(store)] == ["buli"] * 4 + ["yaniv"]


def test_a_player_may_add_to_a_sheet_and_only_the_scorekeeper_changes_it(store, client, phone):
    keep(client, preview(client, DATED))
    player = phone().join(store.tables.all()[0].id, Role.PLAYER)
    for later in (DATED.replace(b"120", b"121"), DATED.replace(b"2024-04-23,80,20\n", b"")):
        assert "only its scorekeeper" in review(player, preview(player, later), keep="1").text
    keep(player, preview(player, DATED + b"2024-05-14,9,8"))
    assert totals(store) == [[80, 20], [70, 120], [1, 2], [9, 8]]


@pytest.mark.parametrize("played_on", [False, True])
def test_a_game_that_went_on_here_gives_way_only_if_it_has_no_hand(store, client, played_on):
    went, _ = keep(client, review(client, preview(client, HANDS), unfinished="y"))
    if played_on:
        hand = {"type": "hand", "caller": "Ben", "totals": {"Anna": 9, "Ben": 1, "Cili": 9}}
        play(store, went.location.removeprefix("/g/"), hand)
    keep(client, preview(client, HANDS + b"4,0,40,2"), version=replacing)
    assert len(store.games.of_table(store.tables.all()[0].id)) == played_on
    assert totals(store) == [[41, 52, 52]]


def test_imports_travel_in_a_backup_and_so_does_a_later_version(store, phone):
    ours, theirs = Side(store, phone()), Side(store, phone())
    ours.read(DATED)
    theirs.read(ours.file)
    assert theirs.read(DATED.replace(b"120", b"121")) == ours.read(theirs.file) == []
    assert totals(store, ours.id) == totals(store, theirs.id) == [[80, 20], [70, 121], [1, 2]]
    (listed,) = store.imports.of_table(ours.id)
    store.imports.take_back(ours.id, listed.file.id)
    assert theirs.read(ours.file, deleted_there="theirs") == ["deleted_there"]
    assert store.table_copies.of(theirs.id).imported == {}


def test_a_long_sheet_folds_and_keeps_the_changes_that_it_does_not_draw(store, client):
    rows = [f"2024-04-23,{n % 9},7" for n in range(1, 400)]
    rows[250] = "Games won,1,1"
    page = preview(client, "\n".join(["Date,Al,Bo", *rows]).encode())
    assert "Games won" in page.text and 'name="s1.across.r150"' not in page.text
    page = review(client, page, **{"s1.across.rows1": "yes", "s1.rows": "hands"})
    page = review(client, page, **{"s1.across.r150.starts": "yes"})
    assert 'name="s1.across.r150"' in page.text
    page = review(client, page, **{"s1.across.rows1": "", "s1.across.r2": "no"})
    keep(client, page)
    assert totals(store)[0] == [sum(n % 9 for n in range(2, 149)), 7 * 147]


def test_a_later_version_is_read_as_the_earlier_one_was(store, client):
    sheet = b"Al,Bo,Luck\n45,120,1\n9,9,9\n60,150,2\n"
    taps = {"s1.rows": "games", "s1.game": "buli", "s1.across.r3": "no", "s1.across.r1.c3": "no"}
    keep(client, review(client, preview(client, sheet), **taps))
    assert keep(client, preview(client, b"Our games\n" + sheet + b"88,170,3"))[1] == []
    assert totals(store) == [[45, 120], [60, 150], [88, 170]]
    assert {result.game_type for result in results(store)} == {"buli"}


def test_a_result_that_two_sheets_have_goes_only_with_the_last_of_them(store, client):
    keep(client, preview(client, DATED))
    keep(
        client,
        preview(client, b"Date,Al,Bo\n2024-05-07,1,2\n2024-06-01,7,8"),
        version="another",
        alike="once",
    )
    (table,) = store.tables.all()
    first, second = sorted(store.imports.of_table(table.id), key=lambda each: -len(each.results))
    for listed, left in ((first, [[1, 2], [7, 8]]), (second, [])):
        store.imports.take_back(table.id, listed.file.id)
        assert totals(store) == left
    keep(client, preview(client, DATED))
    assert store.tables.all()[0].id == table.id and len(store.tables.all()) == 1


def test_an_overlapping_sheet_of_another_name_is_asked_about(store, client):
    keep(client, preview(client, DATED, "mum.csv"))
    later = DATED.replace(b"2024-04-23,80,20\n", b"") + b"2024-05-14,9,8"
    assert keep(client, preview(client, later, "dad.csv"), version="another", alike="once")[1] == [
        "version",
        "alike",
    ]
    assert len(results(store)) == 4


@pytest.mark.parametrize("kept_before", [False, True], ids=["second phone", "Back"])
def test_a_preview_that_is_out_of_date_deletes_nothing_unseen(store, client, kept_before):
    keep(client, preview(client, DATED))
    ours = DATED + b"2024-05-14,9,8\n"
    page = preview(client, ours)
    if kept_before:
        keep(client, page)
    keep(client, preview(client, (ours if kept_before else DATED) + b"2024-05-21,6,7"))
    again = review(client, page, keep="1")
    assert again.status_code == 422 and "Deleted" in again.text and [6, 7] in totals(store)
    assert review(client, again, keep="1").status_code == 303
    assert totals(store) == [[80, 20], [70, 120], [1, 2], [9, 8]]
