"""Short ways to fill a store."""

import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from scorekeeper.ledger.combining.questions import BOTH, SOMEONE_NEW, QuestionKind
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import
from scorekeeper.play.reports import open_hand
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.game import Game
from scorekeeper.store import Role

PLAYERS = ("Anna", "Béla", "נועה")


def start(store, table_id=None, players=PLAYERS, device="keeper", **options):
    game = Game.start("yaniv", players, {"limit": None})
    return store.games.create(table_id, game, device=device, key=uuid4().hex, **options)


def hand(points=12):
    return {"type": "hand", "caller": "Anna", "totals": {"Anna": 0, "Béla": points, "נועה": 9}}


def note(text):
    """An entry that can be told from every other, and is always legal."""
    return {"type": "adjust", "player": "Anna", "points": 1, "reason": text}


def rename(old, new):
    return {"type": "rename", "player": old, "to": new}


def play(store, game_id, *entries):
    """Add entries as a phone that is up to date. Gives the game as stored."""
    for entry in entries:
        seen = store.games.get(game_id).game.version
        saved = store.entries.append(game_id, entry, seen=seen, key=uuid4().hex)
    return saved.stored


def join(store, table_id, role, device):
    return store.links.open(store.links.of_table(table_id, role)[role], device)


def as_keeper(store, table_id):
    return TableVisit(store.tables.get(table_id), Role.KEEPER, None, None)


def add_results(store, table_id, results, device="keeper"):
    """Add past results by name, even if they look like the table's. Gives the kept `Import`.

    With no table they get their own, kept by `device`.
    """

    def answer(question):
        if question.kind == QuestionKind.PERSON:
            return question.suggested if question.sure else SOMEONE_NEW
        return BOTH

    key, visit = uuid4().hex, as_keeper(store, table_id) if table_id else None
    adding = Import(store, visit, results_as_table(results, key), answer, device=device, key=key)
    assert adding.save()
    return adding


def at_once(count, work):
    """`work(0)`, `work(1)`... on threads that set off together. Gives each result or error."""
    start_line = threading.Barrier(count)

    def run(index):
        start_line.wait()
        return work(index)

    with ThreadPoolExecutor(count) as threads:
        runs = [threads.submit(run, index) for index in range(count)]
    return [run.exception() or run.result() for run in runs]


def reported(store, game_id):
    """Each player's figure for the open hand."""
    hand = open_hand(store.games.get(game_id).game, store.reports.of_game(game_id))
    return {name: sent.total for name, sent in hand.sent.items()}
