import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.store import ConflictError, Missing
from scorekeeper.store.reports import SentFigure
from tests.store.playing import PLAYERS, at_once, hand, note, play, reported

ROOT = Path(__file__).parents[2]


@pytest.fixture
def stores(store, open_store):
    return [store, open_store()]


def kinds(results):
    return Counter(type(result).__name__ for result in results)


def test_of_eight_phones_saving_one_hand_one_wins(stores, game):
    for seen in range(3):
        results = at_once(
            8,
            lambda n, v=seen: stores[n % 2].entries.append(
                game.id, hand(n + 1), seen=v, key=f"{v}"
            ),
        )
        assert kinds(results) == {"Saved": 1, "ConflictError": 7}
        assert {result.number for result in results} == {seen + 1}


def test_one_request_sent_eight_times_at_once_is_saved_once(stores, game):
    results = at_once(8, lambda n: stores[n % 2].entries.append(game.id, hand(), seen=0, key="k"))
    assert Counter((r.number, r.repeated) for r in results) == {(1, False): 1, (1, True): 7}


def test_one_new_game_sent_eight_times_at_once_makes_one_table(stores, row_counts):
    new = Game.start("buli", PLAYERS)
    ids = at_once(8, lambda n: stores[n % 2].games.create(None, new, device="phone", key="k").id)
    assert len(set(ids)) == row_counts()["table"] == row_counts()["game"] == 1


def test_a_report_that_races_the_hand_never_outlives_it(stores, game):
    for seen in range(5):

        def race(n, seen=seen):
            if n == 3:
                return play(stores[0], game.id, hand())
            return stores[1].reports.put(game.id, PLAYERS[n], SentFigure("5"), seen=seen)

        assert set(kinds(at_once(4, race))) <= {"StoredGame", "NoneType", ConflictError.__name__}
        assert reported(stores[0], game.id) == {}


def test_writes_that_race_a_deletion_are_saved_or_told(stores, game, row_counts):
    def race(n):
        if n == 0:
            return stores[0].tables.delete(game.table_id)
        return stores[1].entries.append(game.id, note(str(n)), seen=99, key="k")

    assert set(kinds(at_once(6, race))) <= {"NoneType", "Saved", Missing.__name__}
    assert sum(row_counts().values()) == row_counts()["setting"]


WRITER = """
import sys
from scorekeeper.rules.game import Game
from scorekeeper.store import Store
from tests.store.playing import PLAYERS, at_once, note
import alembic.command

print("ready", flush=True)
sys.stdin.readline()
store = Store.open(sys.argv[1])
new = Game.start("yaniv", PLAYERS, {"limit": None})
game = store.games.create(None, new, device="phone", key="k")

def write(thread):
    return [
        (f"{thread}-{n}", store.entries.append(game.id, note(f"{thread}-{n}"), seen=999, key="k"))
        for n in range(10)
    ]

for thread in at_once(4, write):
    for text, saved in thread:
        print(store.secret(), game.id, text, saved.number, saved.repeated)
"""


def test_two_processes_migrate_at_once_and_send_the_same_entries(database_url, open_store):
    command = [sys.executable, "-c", WRITER, database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    with ExitStack() as running:
        writers = [running.enter_context(subprocess.Popen(command, **pipes)) for _ in range(2)]
        for writer in writers:
            running.callback(writer.kill)
            assert writer.stdout.readline() == "ready\n"
        said = at_once(2, lambda n: writers[n].communicate("go\n", timeout=90)[0])
    assert [writer.returncode for writer in writers] == [0, 0]

    rows = [line.split() for line in "".join(said).splitlines()]
    ((secret, game_id),) = {(row[0], row[1]) for row in rows}
    store = open_store()
    entries = store.games.get(game_id).game.entries
    assert (store.secret(), len(entries)) == (secret, 40)
    assert all(entries[int(number) - 1]["reason"] == text for _, _, text, number, _ in rows)
    assert Counter(row[4] for row in rows) == {"False": 40, "True": 40}
