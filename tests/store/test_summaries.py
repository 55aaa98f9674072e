import shutil
from dataclasses import asdict

import pytest

from scorekeeper.ledger.summary import summarize
from scorekeeper.rules.game import Game
from scorekeeper.store import Store, sqlite_url
from tests.evenings import evening
from tests.store.make_sample import SAMPLES
from tests.store.playing import hand, play


@pytest.fixture
def replays(monkeypatch):
    """The games that are replayed from now on."""

    def watch():
        replayed, replay = [], Game.from_json
        monkeypatch.setattr(Game, "from_json", lambda data: replayed.append(data) or replay(data))
        return replayed

    return watch


def test_after_a_restart_nothing_is_replayed_and_nothing_differs(store, game, open_store, replays):
    stored = [play(store, game.id, hand(), hand())]
    for seed in range(12):
        stored.insert(0, store.games.create(game.table_id, evening(seed), device="", key=str(seed)))
    expected = [summarize(each.game, each.id, each.started, each.people) for each in stored]
    replayed, restarted = replays(), open_store()
    assert restarted.summaries.of_table(game.table_id) == expected
    for listed, summary in zip(restarted.games.of_table(game.table_id), expected, strict=True):
        assert asdict(summary).items() <= asdict(listed).items()
    assert not replayed


@pytest.mark.parametrize("spoilt", ["''", "'0' || summary", "summary || '}'"])
def test_one_that_is_missing_old_or_damaged_is_made_again_once(
    store, game, open_store, database, replays, spoilt
):
    play(store, game.id, hand())
    fresh = open_store()
    with database.connect() as connection:
        connection.exec_driver_sql(f"UPDATE game SET summary = {spoilt}")
    replayed = replays()
    for _ in range(2):
        assert fresh.summaries.of_table(game.table_id)[0].hands == 1
    assert len(replayed) == 1


def test_the_first_releases_games_are_summed_up_once_when_first_read(tmp_path, replays):
    url = sqlite_url(shutil.copy(SAMPLES / "0001.db", tmp_path / "scorekeeper.db"))

    def read_all():
        with Store.open(url) as store:
            return [store.summaries.of_table(table.id) for table in store.tables.all()]

    first = read_all()
    replayed = replays()
    assert all(first) and read_all() == first
    assert not replayed
