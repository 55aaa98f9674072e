"""What any earlier release stored still opens, and still scores the same."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from scorekeeper.play.reports import open_hand
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.log.game_log import AMENDMENTS
from scorekeeper.store import Store, sqlite_url
from scorekeeper.store.reports import SentFigure
from scorekeeper.store.schema import revisions
from tests.store.make_sample import SAMPLES, contents
from tests.store.playing import play

# A release may bring several migrations, and only its last schema is on anybody's disk.
RELEASED = sorted(file.stem for file in SAMPLES.glob("????.json"))
every_schema = pytest.mark.parametrize("revision", RELEASED)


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
        assert store.entries.append(
            buli["id"], buli["file"]["entries"][2], seen=2, key="key 3"
        ).repeated
        assert play(store, buli["id"], {"type": "end"}).game.state.over


@every_schema
def test_a_sample_backup_is_restored(revision, store):
    store.restore(SAMPLES / f"{revision}.db", keep_in=None)
    assert_holds(contents(store), expected(revision))


@every_schema
def test_a_sample_game_file_scores_as_it_did(revision):
    for game in expected(revision)["games"].values():
        assert_holds(Game.from_json(game["file"]).summary(), game["summary"])


def test_the_first_schema_and_the_present_one_have_samples():
    assert (RELEASED[0], RELEASED[-1]) == (revisions()[0], revisions()[-1])


def test_a_game_that_cannot_be_read_does_not_stop_an_upgrade(tmp_path):
    kept = expected("0001")["games"]
    file = shutil.copy(SAMPLES / "0001.db", tmp_path / "scorekeeper.db")
    with closing(sqlite3.connect(file)) as old, old:
        old.execute(
            "UPDATE entry SET data = '{}' WHERE number = 1 AND game_id = ?", [kept["buli"]["id"]]
        )
    with Store.open(sqlite_url(file)) as store:
        assert_holds(store.games.get(kept["yaniv"]["id"]).game.summary(), kept["yaniv"]["summary"])


def test_the_samples_hold_every_type_of_entry():
    files = [game["file"] for each in RELEASED for game in expected(each)["games"].values()]
    sampled = {entry["type"] for file in files for entry in file["entries"]}
    assert sampled == {
        *AMENDMENTS,
        *(move for game_type in GAME_TYPES.values() for move in game_type.moves),
    }


def test_figures_that_were_sent_ahead_are_kept_for_their_sender(tmp_path):
    buli = expected("0004")["games"]["buli"]
    version = len(buli["file"]["entries"])
    sent = [
        [1, 0, '{"t2": "30"}'],  # its hand has been saved
        [version, 1, '{"t2": "2", "lead": "2", "way": "knock"}'],
        [version, 0, '{"t2": "K 5\\u0000"}'],
        [version, 2, '{"s2": "thrown_in"}'],
    ]
    file = shutil.copy(SAMPLES / "0004.db", tmp_path / "scorekeeper.db")
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE report SET text = ?", [json.dumps(sent)])
    with Store.open(sqlite_url(file)) as store:
        hand = open_hand(store.games.get(buli["id"]).game, store.reports.of_game(buli["id"]))
        assert hand.sent == {"נועה": SentFigure("K 5")}
        kept = [SentFigure("2", ended_by=2, finish="knock"), SentFigure(absence="thrown_in")]
        assert [report.sent for report in hand.set_aside] == kept
        play(store, buli["id"], {"type": "end"})
        assert [each.sent for each in store.reports.of_game(buli["id"]) if each.number] == kept
