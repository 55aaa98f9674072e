import pytest

from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Missing, Role
from tests.store.playing import at_once, join, play, rename, start


def games_by_name(store, game):
    return {person.name: person.games for person in store.people(game.table_id)}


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
    store.take_seat("keeper", game.table_id, "Anna")
    store.report(second.id, "Anna", "7", seen=0)
    assert play(store, second.id, rename("Anna", "Panni")).people["Panni"] == anna
    assert games_by_name(store, game) == {"Panni": 2, "Béla": 2, "נועה": 2}
    assert store.reports(second.id) == {"Panni": "7"}
    access = store.access("keeper", game.table_id)
    assert (access.seat, store.game(game.id).name_of(access.person)) == ("Panni", "Anna")
    assert start(store, game.table_id, ["Panni", "Béla"]).people["Panni"] == anna

    play(store, second.id, {"type": "undo", "entry": 1})
    assert store.access("keeper", game.table_id).seat == "Anna"


def test_mending_a_typo_gives_the_game_to_the_person_meant(store, game):
    second = start(store, game.table_id, ["Ana", "Béla"])
    store.take_seat("keeper", game.table_id, "Ana")
    assert play(store, second.id, rename("Ana", "Anna")).people["Anna"] == game.people["Anna"]
    assert games_by_name(store, game) == {"Anna": 2, "Béla": 2, "נועה": 1}
    assert store.access("keeper", game.table_id).seat == "Anna"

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
    store.take_seat("keeper", game.table_id, "Csaba")
    store.delete_game(second.id)
    store.delete_game(second.id)
    assert games_by_name(store, game) == {"Anna": 1, "Béla": 1, "נועה": 1}
    assert row_counts()["person"] == 3
    assert store.access("keeper", game.table_id).seat is None


def test_a_seat_is_reclaimed_on_another_phone(store, game):
    table = game.table_id
    for phone in ("old", "new"):
        join(store, table, Role.PLAYER, phone)
        store.take_seat(phone, table, "Béla")
    store.take_seat("new", table, "Béla")
    assert [store.access(phone, table).seat for phone in ("old", "new")] == [None, "Béla"]
    store.take_seat("new", table, "Anna")
    assert [person.name for person in store.people(table) if person.seated] == ["Anna"]
    store.take_seat("new", table, None)
    assert store.access("new", table).seat is None


def test_phones_that_grab_one_seat_leave_it_with_one(store, game):
    for n in range(4):
        join(store, game.table_id, Role.PLAYER, str(n))
    assert at_once(4, lambda n: store.take_seat(str(n), game.table_id, "Anna")) == [None] * 4
    assert [store.access(str(n), game.table_id).seat for n in range(4)].count("Anna") == 1


def test_a_seat_is_taken_by_its_name_in_an_older_game(store, game):
    play(store, start(store, game.table_id).id, rename("Anna", "Panni"))
    store.take_seat("keeper", game.table_id, "Anna", game.id)
    assert store.access("keeper", game.table_id).seat == "Panni"


def test_a_seat_needs_a_grant_and_a_known_name(store, game):
    store.take_seat("keeper", game.table_id, "Anna")
    with pytest.raises(Missing):
        store.take_seat("stranger", game.table_id, "Anna")
    with pytest.raises(Refusal):
        store.take_seat("keeper", game.table_id, "Nobody")
    assert store.access("keeper", game.table_id).seat == "Anna"
