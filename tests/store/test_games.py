from datetime import UTC, datetime, timedelta, timezone

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import ConflictError, Missing, Role
from scorekeeper.store.reports import NOTHING_SENT, SentFigure
from tests.store.playing import PLAYERS, hand, join, note, play, reported, start


def test_a_game_comes_back_as_it_was_played(store, open_store, game):
    correction = {"type": "correct", "entry": 1, "with": hand(30)}
    played = play(store, game.id, hand(), note("<b>'\"%s\\ 🃏"), correction)
    again = open_store().games.get(game.id)
    assert again.game.to_json() == played.game.to_json()
    assert again.game.state.totals == {"Anna": 1, "Béla": 30, "נועה": 9}
    assert (again.started, again.change_count, again.people) == (
        game.started,
        played.change_count,
        game.people,
    )


def test_an_imported_game_keeps_its_entries_and_its_date(store, open_store):
    whole = Game.start("yaniv", PLAYERS).extend([hand(), hand(), {"type": "end"}])
    started = datetime(2020, 3, 1, 21, tzinfo=timezone(timedelta(hours=2)))
    stored = store.games.create(None, whole, device="keeper", key="k", started=started)
    again = open_store().games.get(stored.id)
    assert (again.game.to_json(), again.started) == (whole.to_json(), started)
    assert store.games.of_table(stored.table_id)[0].over


def test_a_double_tap_starts_one_game_but_other_names_start_another(store):
    def create(players, device="keeper"):
        return store.games.create(None, Game.start("buli", players), device=device, key="k").id

    assert create(PLAYERS) == create(PLAYERS)
    assert len({create(PLAYERS), create(PLAYERS[:2]), create(PLAYERS, "another phone")}) == 3
    assert len(store.tables.all()) == 3


def test_a_new_table_is_named_after_its_players(store, game):
    assert store.tables.get(game.table_id).name == "Anna, Béla, נועה"
    crowd = start(store, players=[letter * 40 for letter in "abc"])
    assert store.tables.get(crowd.table_id).name == "a" * 40 + "…"


def test_a_retry_is_saved_once_whatever_has_happened_since(store, game):
    first = store.entries.append(
        game.id, hand() | {"at": "2026-01-01T20:00:00+00:00"}, seen=0, key="k"
    )
    play(store, game.id, hand(20), {"type": "end"})
    stamps = {"at": "2026-01-01T20:05:00+00:00", "by": "Anna", "paid": True}
    retry = store.entries.append(game.id, hand() | stamps, seen=0, key="k")
    assert (first.number, first.repeated, retry.number, retry.repeated) == (1, False, 1, True)
    assert retry.stored.game.version == 3


def test_a_key_used_again_with_other_figures_is_not_swallowed(store, game):
    store.entries.append(game.id, hand(12), seen=0, key="k")
    with pytest.raises(ConflictError):
        store.entries.append(game.id, hand(13), seen=0, key="k")
    assert store.entries.append(game.id, hand(13), seen=1, key="k").number == 2


def test_the_second_report_of_a_hand_or_a_correction_conflicts(store, game):
    play(store, game.id, hand(), {"type": "correct", "entry": 1, "with": hand(20)})
    for entry, seen, rival in ((hand(), 0, 1), ({"type": "void", "entry": 1}, 1, 2)):
        with pytest.raises(ConflictError) as caught:
            store.entries.append(game.id, entry, seen=seen, key="other")
        assert (caught.value.number, caught.value.stored.game.version) == (rival, 2)


def test_an_unrelated_entry_since_is_no_conflict(store, game):
    play(store, game.id, note("misdeal"))
    assert store.entries.append(game.id, hand(), seen=0, key="k").number == 2


def test_a_refused_entry_changes_nothing(store, game, row_counts):
    store.reports.put(game.id, "Béla", SentFigure("12"), seen=0)
    before = row_counts(), store.links.change_count("keeper", game.id)
    with pytest.raises(Refusal):
        store.entries.append(game.id, hand(999), seen=0, key="k")
    assert (row_counts(), store.links.change_count("keeper", game.id)) == before


def test_a_deleted_game_is_gone_for_every_process(store, open_store, game):
    open_store().games.delete(game.id)
    assert store.games.get(game.id) is store.links.change_count("keeper", game.id) is None
    with pytest.raises(Missing):
        store.entries.append(game.id, hand(), seen=0, key="k")


def test_the_change_count_rises_with_whatever_a_page_shows(store, game):
    counts = [game.change_count]
    for change in (
        lambda: play(store, game.id, hand()),
        lambda: store.reports.put(game.id, "Anna", SentFigure("3"), seen=1),
        lambda: store.tables.change(game.table_id, players_may_save=False),
        lambda: store.people.take_seat("keeper", game.table_id, "Anna"),
        lambda: start(store, game.table_id),
    ):
        change()
        counts.append(store.links.change_count("keeper", game.id))
        assert counts[-2] < counts[-1] == store.games.get(game.id).change_count
    play(store, store.games.of_table(game.table_id)[0].id, hand())
    assert store.links.change_count("keeper", game.id) == counts[-1]
    assert store.links.change_count("stranger", game.id) is None


def test_reports_last_until_the_hand_is_saved(store, game):
    store.reports.put(game.id, "Anna", SentFigure("4"), seen=0)
    store.reports.put(game.id, "Anna", SentFigure("7H 8H 9H"), seen=0)
    store.reports.put(game.id, "Béla", SentFigure("0"), seen=0)
    store.reports.put(game.id, "נועה", SentFigure("9"), seen=0)
    store.reports.put(game.id, "נועה", NOTHING_SENT, seen=0)
    play(store, game.id, note("misdeal"))
    assert reported(store, game.id) == {"Anna": "7H 8H 9H", "Béla": "0"}
    play(store, game.id, hand())
    assert reported(store, game.id) == {}


def test_a_late_report_is_not_taken_for_the_next_hand(store, game):
    play(store, game.id, hand(), note("misdeal"))
    with pytest.raises(ConflictError) as caught:
        store.reports.put(game.id, "Béla", SentFigure("12"), seen=0)
    assert caught.value.number == 1
    store.reports.put(game.id, "Béla", SentFigure("5"), seen=1)
    with pytest.raises(Refusal):
        store.reports.put(game.id, "Nobody", SentFigure("5"), seen=2)
    assert reported(store, game.id) == {"Béla": "5"}


def test_a_table_lists_its_games_by_date(store, game):
    old = start(store, game.table_id, started=datetime(2020, 1, 1, tzinfo=UTC))
    new = start(store, game.table_id, ["Dan", "Eli"])
    play(store, game.id, {"type": "end"})
    listed = store.games.of_table(game.table_id)
    assert [(row.id, row.over) for row in listed] == [
        (new.id, False),
        (game.id, True),
        (old.id, False),
    ]
    assert (listed[0].game_type, listed[0].players) == ("yaniv", ("Dan", "Eli"))
    assert store.games.of_table(game.table_id, 1) == listed[:1]
    play(store, game.id, {"type": "undo", "entry": 1})
    assert not store.games.of_table(game.table_id)[1].over


def test_recent_games_are_this_devices_as_last_played(store, game):
    visited = start(store, device="friend")
    join(store, visited.table_id, Role.WATCH, "keeper")
    second, third = start(store, game.table_id), start(store)
    start(store, device="stranger")
    play(store, game.id, hand())
    order = [game.id, third.id, second.id, visited.id]
    for limit in range(6):
        assert [row.id for row in store.games.recent("keeper", limit)] == order[:limit]
