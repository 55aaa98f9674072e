"""Games for sheets: long ones, and one of each kind with every type of entry."""

import random
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from scorekeeper.ledger.table_copy import GameIds, PersonCopy
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets.files import read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in

SAMPLES = Path(__file__).parent / "samples"
STARTED = datetime(2026, 3, 1, 19, 30, tzinfo=UTC)
NAMES = (
    *("Ődön", "נועה", "Szűcs Erzsébet Zsuzsanna", "אברהם בן־דוד", "Anna", "李明 🎉"),
    *("Béla", "יעל", "Gergő", "O'Neil", "Dana", "Tünde"),
)


def sample(game_type):
    return read_file((SAMPLES / f"{game_type}-format-1.json").read_bytes()).game


def exported(game, to, language="en", ids=None):
    return write_file(Sheet.of(game, STARTED, ids), to, words_in(language))


def ids_for(game, own="1e5"):
    """As a table would give them, after merges. A spreadsheet could take each for a number."""
    people = {name: PersonCopy(f"00{n}", name) for n, name in enumerate(game.names)}
    merged = {"12": own.partition("-")[0], "3": "2026", "4": "2026", "1e3": "000"}
    return GameIds(own, "2026", people, merged)


def long_game(game_type, players, hands, **rules):
    """It runs to this many hands, unless it ends first. Whoever may come back does."""
    rng = random.Random(players)
    game = Game.start(game_type, NAMES[:players], rules)
    while game.state.hands < hands and not game.state.over:
        ended_by, hand = rng.choice(game.state.players_in), game.game_type.hand
        totals = {name: rng.randint(2, 25) for name in game.state.players_in}
        entry = {"type": "hand", hand.ENDED_BY_FIELD: ended_by, "totals": totals | {ended_by: 3}}
        if hand.FINISH_FIELD:
            entry[hand.FINISH_FIELD] = rng.choice(["knock", "rummy", "rummy", "piccolo"])
            if entry[hand.FINISH_FIELD] != "knock":
                del entry["totals"][ended_by]
        game = game.add(entry)
        for offer in game.state.offers():
            with suppress(Refusal):
                game = game.add(offer.entry)
    return game
