from datetime import UTC, date, datetime
from uuid import uuid4

import pytest

from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, QuestionKind
from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play import importing
from scorekeeper.play.importing import Import
from scorekeeper.play.league import League
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Missing, Role
from tests.games import call, entry, undo, yaniv
from tests.store.playing import add_results, as_keeper, at_once, hand, join, play, rename, start

DAY = date(2020, 1, 3)


def result(day=DAY, **totals):
    return past_result("yaniv", totals, day)


def add(store, table_id, *results, alike=ONCE):
    """As from a sheet that has just been chosen, so that its ids are new."""
    key, visit = uuid4().hex, as_keeper(store, table_id)
    adding = Import(store, visit, results_as_table(results, key), lambda _: alike, device="keeper")
    adding.save()
    return adding.combined


def asked(combined):
    return [
        question.kind for question in combined.questions if question.kind != QuestionKind.PERSON
    ]


def people(store, table_id):
    return {person.name: person for person in store.people.of_table(table_id)}


def games_and_points(store, table_id):
    shown = League.load(store, table_id).standings("yaniv", "all")
    return {shown.names[row.player]: (row.games, row.points) for row in shown.rows}


def won(store, table_id, winner, loser):
    call = {"type": "hand", "caller": loser, "totals": {loser: 5, winner: 1}}
    return play(store, start(store, table_id, [winner, loser]).id, call, entry("end"))


def merge_people(store, table_id, kept, gone):
    known = people(store, table_id)
    merge_ids(store, table_id, known[kept].id, known[gone].id)


def merge_ids(store, table_id, kept, gone):
    importing.merge_people(store, as_keeper(store, table_id), kept, gone, "keeper")


def merge_tables(store, kept, gone, **answers):
    """People are paired as suggested. Gives the kinds of question that were asked."""
    merge = Import(
        store, as_keeper(store, kept), gone, lambda q: answers.get(q.kind), device="keeper"
    )
    assert merge.save()
    return asked(merge.combined)


def test_a_sheet_imported_again_is_asked_about_and_adds_only_its_new_rows(store):
    sheet = [result(Anna=1, Ben=2), result(Anna=1, Ben=2), result(None, Anna=1, Ben=2)]
    table_id = add_results(store, None, sheet).table_id
    assert store.tables.get(table_id).name == "Anna, Ben"
    longer = [result(ben=2, ANNA=1), *sheet]
    assert add(store, table_id, *longer, alike=None).open_questions
    assert len(store.past_results.of_table(table_id)) == 3
    assert not add(store, table_id, *sheet).has_changes
    assert len(add(store, table_id, *longer).results.added) == 1
    assert games_and_points(store, table_id) == {"Anna": (4, 4), "Ben": (4, 0)}


def test_a_result_that_only_looks_like_another_is_added(store, game):
    for _ in range(3):
        add(store, game.table_id, result(Anna=1, Ben=2), alike=BOTH)
    assert games_and_points(store, game.table_id) == {"Anna": (3, 3), "Ben": (3, 0)}


def test_two_phones_that_import_one_sheet_store_it_once(store, game):
    added = at_once(4, lambda _: add(store, game.table_id, result(Anna=1, Ben=2), alike=None))
    assert sorted(map(asked, added)) == [
        [],
        [QuestionKind.ALIKE],
        [QuestionKind.ALIKE],
        [QuestionKind.ALIKE],
    ]
    assert games_and_points(store, game.table_id) == {"Anna": (1, 1), "Ben": (1, 0)}


def test_an_old_sheet_is_recognised_after_a_rename(store, game):
    add(store, game.table_id, result(Anna=1, Ben=2))
    play(store, game.id, rename("Anna", "Ann"))
    add(store, game.table_id, result(Anna=1, Ben=2), result(Anna=3, Ben=4))
    assert games_and_points(store, game.table_id) == {"Ann": (2, 2), "Ben": (2, 0)}


def test_a_person_lasts_as_long_as_a_game_or_a_result_of_theirs(store, game):
    add(store, game.table_id, result(Anna=1, Ben=2))
    ids = [each.id for each in store.past_results.of_table(game.table_id)]
    store.games.delete(game.id)
    assert set(people(store, game.table_id)) == {"Anna", "Ben"}
    for _ in range(2):
        store.past_results.delete(game.table_id, ids)
    assert not people(store, game.table_id)


def test_a_result_that_names_someone_twice_stores_nothing(store):
    with pytest.raises(Refusal):
        add_results(store, None, [result(Anna=1, Ben=2), result(Anna=1, anna=2)])
    assert not store.tables.all()


def test_a_struck_out_name_stays_out_of_the_lists_when_its_person_is_merged(store):
    first = start(store, players=["Anna", "Bo"])
    play(store, first.id, entry("join", "Annna"), undo(1))
    start(store, first.table_id, ["Annna", "Bo"])
    kept, gone = (people(store, first.table_id)[name].id for name in ("Anna", "Annna"))
    merge_ids(store, first.table_id, kept, gone)
    listed = {game.id: game.players for game in store.games.of_table(first.table_id)}
    assert listed[first.id] == ("Anna", "Bo")


def test_merged_people_share_games_results_the_seat_and_both_names(store):
    table_id = won(store, None, "Anna", "Béla").table_id
    typo = won(store, table_id, "Bela", "Anna")
    sheet = [result(Anna=1, Bela=2), result(Anna=1, Béla=2), result(Anna=9, Bela=2)]
    add_results(store, table_id, sheet)
    store.people.take_seat("keeper", table_id, "Bela")
    kept, gone = (people(store, table_id)[name].id for name in ("Béla", "Bela"))
    merge_ids(store, table_id, kept, gone)
    with pytest.raises(Missing):
        merge_ids(store, table_id, kept, gone)
    # Two of the results now look alike, and both stay.
    assert games_and_points(store, table_id) == {"Anna": (5, 3), "Béla": (5, 2)}
    assert people(store, table_id)["Béla"].games == 5
    assert store.links.access("keeper", table_id).seat == "Béla"
    assert store.summaries.of_table(table_id)[0].tallies[kept].assafs_given == {
        typo.people["Anna"]: 1
    }
    assert not add(store, table_id, result(Anna=9, Bela=2)).has_changes
    assert start(store, table_id, ["Bela", "Anna"]).people["Bela"] == kept
    assert start(store, table_id, ["Bela", "Béla"]).people["Béla"] == kept


def test_of_two_seats_the_kept_persons_stays(store, game):
    start(store, game.table_id, ["Ann", "Dov"])
    join(store, game.table_id, Role.PLAYER, "phone")
    store.people.take_seat("keeper", game.table_id, "Anna")
    store.people.take_seat("phone", game.table_id, "Ann")
    merge_people(store, game.table_id, "Anna", "Ann")
    assert [store.links.access(d, game.table_id).seat for d in ("keeper", "phone")] == [
        "Anna",
        None,
    ]


def test_two_who_played_together_are_not_merged(store, game):
    start(store, game.table_id, ["Dov", "Eli"])
    add(store, game.table_id, result(Anna=1, Dov=2))
    before = store.summaries.of_table(game.table_id), people(store, game.table_id)
    for other in ("Béla", "Dov"):
        with pytest.raises(Refusal, match="played_together"):
            merge_people(store, game.table_id, "Anna", other)
    assert (store.summaries.of_table(game.table_id), people(store, game.table_id)) == before


def test_a_join_that_was_undone_is_not_playing_together(store, game):
    start(store, game.table_id, ["Ann", "Dov"])
    play(store, game.id, entry("join", "Ann"), undo(1))
    merge_people(store, game.table_id, "Ann", "Anna")
    ann = people(store, game.table_id)["Ann"]
    assert (play(store, game.id, hand()).name_of(ann.id), ann.games) == ("Anna", 2)


def test_people_of_another_table_are_out_of_reach(store, game):
    with pytest.raises(Missing):
        merge_ids(store, game.table_id, game.people["Anna"], start(store).people["Anna"])


def test_merged_tables_have_one_league_and_every_phone(store):
    first, second = won(store, None, "Anna", "Ben"), won(store, None, "Dov", "Anna")
    kept, gone = first.table_id, second.table_id
    for table_id in (kept, gone):
        add(store, table_id, result(Anna=1, Ben=2))
    store.seasons.start(gone, "Spring", datetime.now(UTC), key="k")
    join(store, kept, Role.WATCH, "anna")
    for device, name in (("anna", "Anna"), ("dov", "Dov")):
        join(store, gone, Role.PLAYER, device)
        store.people.take_seat(device, gone, name)
    old_link, seen = (
        store.links.of_table(gone, Role.PLAYER),
        store.games.get(second.id).change_count,
    )
    annas = [
        store.table_copies.ids_of_games(g.table_id, g.id)[g.id].people["Anna"]
        for g in (first, second)
    ]
    assert merge_tables(store, kept, gone, alike=ONCE) == [QuestionKind.ALIKE]

    assert games_and_points(store, kept) == {"Anna": (3, 2), "Dov": (1, 1), "Ben": (2, 0)}
    assert [season.name for season in store.seasons.of_table(kept)] == ["", "Spring"]
    access = [store.links.access(device, kept) for device in ("anna", "dov")]
    assert [(a.role, a.seat) for a in access] == [(Role.PLAYER, "Anna"), (Role.PLAYER, "Dov")]
    assert store.links.change_count("dov", second.id) > seen
    assert not store.tables.get(gone) and not store.links.open(old_link[Role.PLAYER], "late")
    assert [store.table_copies.merged_into(gone, device) for device in ("dov", "late")] == [
        kept,
        None,
    ]
    assert store.table_copies.of(kept).all_ids(annas[0].id) == [anna.id for anna in annas]


def test_what_the_other_table_deleted_is_still_known_to_be_deleted(store, game):
    deleted = start(store)
    [own] = store.table_copies.of(deleted.table_id).games
    store.games.delete(deleted.id)
    merge_tables(store, game.table_id, deleted.table_id)
    assert own in store.table_copies.of(game.table_id).deleted


def test_a_merge_keeps_both_tables_seasons(store, game):
    gone = start(store).table_id
    for table_id, name, month in ((game.table_id, "Spring", 3), (gone, "Cup", 2)):
        store.seasons.start(table_id, name, datetime(2020, month, 1, tzinfo=UTC), key="k")
    merge_tables(store, game.table_id, gone)
    assert [each.name for each in store.seasons.of_table(game.table_id)] == ["", "Cup", "Spring"]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        (None, [(1, True)]),
        (OURS, [(2, False)]),
        (THEIRS, [(1, True)]),
        (BOTH, [(1, True), (2, False)]),
    ],
)
def test_a_game_that_both_tables_hold_is_kept_once_unless_it_went_two_ways(store, answer, left):
    kept = store.games.create(None, yaniv(call("Anna", 5, 9, 30)), device="keeper", key="a")
    copy = Import(
        store, None, store.table_copies.of(kept.table_id), lambda _: None, device="keeper"
    )
    assert copy.save()
    play(store, copy.game_id(), entry("end"))
    if answer:
        play(store, kept.id, call("Anna", 1, 2, 3))
    questions = merge_tables(store, kept.table_id, copy.table_id, parted=answer)
    assert questions == ([QuestionKind.PARTED] if answer else [])
    assert sorted((g.hands, g.over) for g in store.summaries.of_table(kept.table_id)) == left
    assert people(store, kept.table_id)["Anna"].games == len(left)


def test_a_merge_that_is_refused_changes_nothing(store, game, row_counts):
    other = start(store)
    anna = store.table_copies.ids_of_games(game.table_id, game.id)[game.id].people["Anna"].id
    before = row_counts()
    with pytest.raises(Refusal, match="played_together"):
        merge_tables(store, game.table_id, other.table_id, person=anna)
    assert row_counts() == before and store.games.get(other.id).table_id == other.table_id


def test_a_merge_leaves_no_hidden_table_behind(store, game, row_counts):
    merge_tables(store, game.table_id, start(store).table_id)
    assert [row_counts()[name] for name in ("table", "game", "person")] == [1, 2, 3]


def test_hands_saved_during_a_merge_are_kept(store, game):
    other = start(store)

    def work(index):
        if index:
            return [play(store, other.id, hand(n + 1)) for n in range(8)][-1].game.version
        try:
            return merge_tables(store, game.table_id, other.table_id)
        except Refusal as refusal:
            return refusal.reason.code

    merged, version = at_once(2, work)
    if merged == "import.too_busy":
        merged = work(0)
    assert (merged, version) == ([], 8)
    assert store.games.of_table(game.table_id)[0].hands == 8


@pytest.mark.parametrize("side", [0, 1], ids=["kept", "gone"])
def test_a_hand_saved_after_a_merge_was_worked_out_is_kept(store, game, side):
    games = game, start(store)
    visit = as_keeper(store, game.table_id)
    merge = Import(store, visit, games[1].table_id, lambda _: None, device="keeper")
    play(store, games[side].id, hand())
    assert merge.save()
    hands = {each.id: each.hands for each in store.summaries.of_table(game.table_id)}
    assert hands == {games[side].id: 1, games[1 - side].id: 0}
