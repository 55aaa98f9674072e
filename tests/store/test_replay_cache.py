import time

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.log.game_log import GameLog
from scorekeeper.store.replay_cache import ReplayCache
from tests.store.playing import PLAYERS, at_once, hand, note, play, start


@pytest.fixture
def played(monkeypatch):
    """Every entry that the rules are asked to play."""
    entries, write = [], GameLog.write
    monkeypatch.setattr(GameLog, "write", lambda book, e: (entries.append(e), write(book, e)))
    return entries


def test_only_new_entries_are_replayed(store, open_store, game, played):
    other = open_store()
    play(other, game.id, hand(), hand())
    assert store.games.get(game.id).game is store.games.get(game.id).game
    assert len(played) == 4  # each store, each hand
    play(other, game.id, note("new"))
    played.clear()
    assert store.games.get(game.id).game.version == 3
    play(store, game.id, hand(7))
    assert played == [note("new"), hand(7)]


@pytest.mark.parametrize("more", [0, 1, 2, 3])
def test_a_restore_elsewhere_is_noticed_whatever_is_played_after_it(
    store, open_store, game, tmp_path, more
):
    other = open_store()
    play(store, game.id, hand(1))
    store.back_up(tmp_path / "backup.db")
    play(store, game.id, hand(2))
    store.entries.append(game.id, hand(3), seen=2, key="queued")

    other.restore(tmp_path / "backup.db", keep_in=None)
    # The third entry is the very same request, at the same number, after a different second.
    after = [hand(40), hand(3), hand(5)][:more]
    for seen, entry in enumerate(after, 1):
        other.entries.append(game.id, entry, seen=seen, key="queued")
    assert store.games.get(game.id).game.entries == [hand(1), *after]


def test_the_least_recently_used_games_make_room():
    game = Game.start("yaniv", PLAYERS).extend([hand()] * 5)
    replays = ReplayCache(most_cells=90)
    for name in "abc":
        replays.put(name, game, "tag")
    replays.get("a", "tag")
    replays.put("d", game, "tag")
    assert [name for name in "abcd" if replays.get(name, "tag")] == ["a", "c", "d"]


def test_threads_get_right_answers_from_a_cache_that_is_far_too_small(store):
    store._replays.__init__(most_cells=60)
    games = [start(store) for _ in range(6)]

    def work(n):
        for turn in range(6):
            play(store, games[n].id, hand(n + 1))
            assert store.games.get(games[n].id).game.state.totals["Béla"] == (turn + 1) * (n + 1)
            neighbour = store.games.get(games[n - 1].id).game
            assert neighbour.state.totals["Béla"] == neighbour.version * (n or 6)

    assert at_once(6, work) == [None] * 6
    assert 0 < store._replays.cells <= 60


def test_a_game_larger_than_the_cache_is_kept_beside_others():
    small = Game.start("yaniv", PLAYERS).extend([hand()] * 5)
    replays = ReplayCache(most_cells=90)
    replays.put("small", small, "tag")
    replays.put("large", Game.start("yaniv", PLAYERS, {"limit": None}).extend([hand()] * 30), "tag")
    assert replays.get("small", "tag") and replays.get("large", "tag")


def test_phones_that_open_a_game_together_share_one_replay(store, game, open_store, monkeypatch):
    play(store, game.id, hand())
    cold, replayed, real = open_store(), [], Game.from_json

    def slowly(data):
        replayed.append(data)
        time.sleep(0.1)
        return real(data)

    monkeypatch.setattr(Game, "from_json", slowly)
    assert at_once(6, lambda _: cold.games.get(game.id).game.version) == [1] * 6
    assert len(replayed) == 1
