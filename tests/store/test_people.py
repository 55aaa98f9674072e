import pytest

from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Missing, Role
from scorekeeper.store.reports import SentFigure
from tests.store.playing import at_once, join, play, rename, reported, start


def games_by_name(store, game):
    return {person.name: person.games for person in store.people.of_table(game.table_id)}


def test_a_table_knows_its_people_again_however_they_are_typed(store, game):
    second = start(store, game.table_id, ["ANNA", "Csaba"])
    assert second.people["ANNA"] == game.people["Anna"]
    assert list(games_by_name(store, game).items()) == [
        ("Anna", 2),
        ("Béla", 1),
        ("Csaba", 1),
        ("נועה", 1),
    ]
    assert start(store).people["Anna"] != game.people["Anna"]


def test_games_started_at_once_share_their_newcomer(store, game):
    games = at_once(4, lambda _: start(store, game.table_id, ["Anna", "Dan"]))
    assert len({each.people["Dan"] for each in games}) == 1
    assert games_by_name(store, game)["Dan"] == 4


def test_whoever_joins_is_one_of_the_tables_people(store, game):
    second = start(store, game.table_id, ["Anna", "Csaba"])
    joins = [{"type": "join", "player": name} for name in ("Béla", "Dan")]
    second = play(store, second.id, *joins)
    assert second.people["Béla"] == game.people["Béla"]
    assert games_by_name(store, game)["Dan"] == 1


def test_a_renamed_person_keeps_their_games_seat_and_report(store, game):
    anna = game.people["Anna"]
    second = start(store, game.table_id)
    store.people.take_seat("keeper", game.table_id, "Anna")
    store.reports.put(second.id, "Anna", SentFigure("7"), seen=0)
    assert play(store, second.id, rename("Anna", "Panni")).people["Panni"] == anna
    assert games_by_name(store, game) == {"Panni": 2, "Béla": 2, "נועה": 2}
    assert reported(store, second.id) == {"Panni": "7"}
    access = store.links.access("keeper", game.table_id)
    assert (access.seat, store.games.get(game.id).name_of(access.person)) == ("Panni", "Anna")
    assert start(store, game.table_id, ["Panni", "Béla"]).people["Panni"] == anna

    play(store, second.id, {"type": "undo", "entry": 1})
    assert store.links.access("keeper", game.table_id).seat == "Anna"


def test_mending_a_typo_gives_the_game_to_the_person_meant(store, game):
    second = start(store, game.table_id, ["Ana", "Béla"])
    store.people.take_seat("keeper", game.table_id, "Ana")
    assert play(store, second.id, rename("Ana", "Anna")).people["Anna"] == game.people["Anna"]
    assert games_by_name(store, game) == {"Anna": 2, "Béla": 2, "נועה": 1}
    assert store.links.access("keeper", game.table_id).seat == "Anna"

    assert play(store, second.id, {"type": "undo", "entry": 1}).people == second.people
    assert games_by_name(store, game) == {"Anna": 1, "Ana": 1, "Béla": 2, "נועה": 1}


def test_a_regular_may_take_the_name_of_a_mended_typo(store, game):
    second = start(store, game.table_id, ["Ana", "Béla"])
    play(store, second.id, rename("Ana", "Anna"))
    play(store, game.id, rename("Anna", "Ana"))
    assert games_by_name(store, game) == {"Ana": 2, "Béla": 2, "נועה": 1}


def test_one_person_never_holds_two_seats(store, game):
    play(store, start(store, game.table_id).id, rename("Anna", "Panni"))
    renamed = play(store, game.id, rename("Béla", "Panni"))
    assert list(renamed.people.values()) == list(game.people.values())
    joined = play(store, game.id, rename("Panni", "Béla"), {"type": "join", "player": "Panni"})
    assert len(set(joined.people.values())) == 4


def test_deleting_a_game_forgets_only_those_who_played_no_other(store, game, row_counts):
    second = start(store, game.table_id, ["Anna", "Csaba"])
    store.people.take_seat("keeper", game.table_id, "Csaba")
    store.games.delete(second.id)
    store.games.delete(second.id)
    assert games_by_name(store, game) == {"Anna": 1, "Béla": 1, "נועה": 1}
    assert row_counts()["person"] == 3
    assert store.links.access("keeper", game.table_id).seat is None


def test_a_seat_is_reclaimed_on_another_phone(store, game):
    table = game.table_id
    for phone in ("old", "new"):
        join(store, table, Role.PLAYER, phone)
        store.people.take_seat(phone, table, "Béla")
    store.people.take_seat("new", table, "Béla")
    assert [store.links.access(phone, table).seat for phone in ("old", "new")] == [None, "Béla"]
    store.people.take_seat("new", table, "Anna")
    assert [person.name for person in store.people.of_table(table) if person.seated] == ["Anna"]
    store.people.take_seat("new", table, None)
    assert store.links.access("new", table).seat is None


def test_phones_that_grab_one_seat_leave_it_with_one(store, game):
    for n in range(4):
        join(store, game.table_id, Role.PLAYER, str(n))
    assert at_once(4, lambda n: store.people.take_seat(str(n), game.table_id, "Anna")) == [None] * 4
    assert [store.links.access(str(n), game.table_id).seat for n in range(4)].count("Anna") == 1


def test_a_seat_is_taken_by_its_name_in_an_older_game(store, game):
    play(store, start(store, game.table_id).id, rename("Anna", "Panni"))
    store.people.take_seat("keeper", game.table_id, "Anna", game.id)
    assert store.links.access("keeper", game.table_id).seat == "Panni"


def test_a_seat_needs_a_grant_and_a_known_name(store, game):
    store.people.take_seat("keeper", game.table_id, "Anna")
    with pytest.raises(Missing):
        store.people.take_seat("stranger", game.table_id, "Anna")
    with pytest.raises(Refusal):
        store.people.take_seat("keeper", game.table_id, "Nobody")
    assert store.links.access("keeper", game.table_id).seat == "Anna"


JOIN_DAN, UNDO = {"type": "join", "player": "Dan"}, {"type": "undo", "entry": 1}


def test_an_undone_join_leaves_nobody_behind_until_it_is_restored(store, game):
    play(store, game.id, JOIN_DAN, UNDO)
    assert "Dan" not in games_by_name(store, game)
    play(store, game.id, {"type": "undo", "entry": 2})
    assert games_by_name(store, game)["Dan"] == 1


@pytest.mark.parametrize("taker", [rename("Béla", "dan"), {"type": "join", "player": "dan"}])
def test_an_undone_join_does_not_reserve_its_name(store, open_store, game, taker):
    stored = play(store, game.id, JOIN_DAN, UNDO, taker)
    assert "dan" in stored.game.state.seats
    assert sorted(games_by_name(store, game)) == sorted(stored.game.state.seats)
    assert open_store().games.get(game.id).game.names == tuple(stored.people)
    if taker["type"] == "rename":
        assert stored.people["dan"] == game.people["Béla"]


def test_a_regular_whose_join_was_undone_keeps_their_name_and_their_games(store, game):
    other = start(store, game.table_id, ["Dan", "Anna"])
    play(store, game.id, JOIN_DAN, UNDO)
    assert games_by_name(store, game)["Dan"] == 1
    assert play(store, game.id, rename("Béla", "Dan")).people["Dan"] == other.people["Dan"]
    assert games_by_name(store, game) == {"Anna": 2, "Dan": 2, "נועה": 1}


def test_a_game_outlives_the_only_game_of_someone_whom_it_struck_out(store, game):
    play(store, game.id, JOIN_DAN, UNDO)
    store.games.delete(start(store, game.table_id, ["Dan", "Anna"]).id)
    play(store, game.id, {"type": "undo", "entry": 2})
    assert games_by_name(store, game)["Dan"] == 1


@pytest.mark.parametrize(("one", "other"), [("O'Neil", "O’Neil"), ("ג'ני", "ג׳ני")])
def test_an_apostrophe_does_not_make_a_second_person(store, one, other):
    first = start(store, players=[one, "Anna"])
    assert start(store, first.table_id, [other, "Anna"]).people[other] == first.people[one]
