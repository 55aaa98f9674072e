"""What any earlier release stored still opens, and still scores the same."""

import json
import shutil

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.log.amending import AMENDMENTS
from scorekeeper.store import Store, sqlite_url
from scorekeeper.store.schema import revisions
from tests.store.make_sample import SAMPLES, contents
from tests.store.playing import play

every_schema = pytest.mark.parametrize("revision", revisions())


def expected(revision):
    return json.loads((SAMPLES / f"{revision}.json").read_text(encoding="utf-8"))


def assert_holds(found, kept):
    """A later release may add fields to a summary or a game file, and change none."""
    if isinstance(kept, dict) and kept:
        for key, value in kept.items():
            assert_holds(found[key], value)
    else:
        assert found == kept


@every_schema
def test_a_sample_database_opens_and_plays_on(revision, tmp_path):
    kept = expected(revision)
    file = shutil.copy(SAMPLES / f"{revision}.db", tmp_path / "scorekeeper.db")
    with Store.open(sqlite_url(file)) as store:
        assert_holds(contents(store), kept)
        buli = kept["games"]["buli"]
        # A phone that was offline during the upgrade sends an entry again.
        assert store.append(buli["id"], buli["file"]["entries"][2], seen=2, key="key 3").repeated
        assert play(store, buli["id"], {"type": "end"}).game.score.over


@every_schema
def test_a_sample_backup_is_restored(revision, store):
    store.restore(SAMPLES / f"{revision}.db", keep_in=None)
    assert_holds(contents(store), expected(revision))


@every_schema
def test_a_sample_game_file_scores_as_it_did(revision):
    for game in expected(revision)["games"].values():
        assert_holds(Game.from_json(game["file"]).summary(), game["summary"])


def test_the_samples_hold_every_type_of_entry():
    files = [game["file"] for each in revisions() for game in expected(each)["games"].values()]
    sampled = {entry["type"] for file in files for entry in file["entries"]}
    assert sampled == {*AMENDMENTS, *(move for kind in KINDS.values() for move in kind.moves)}
