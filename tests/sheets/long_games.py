"""Games for sheets: long ones, and one of each kind with every type of entry."""

import random
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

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


def sample(kind):
    return read_file((SAMPLES / f"{kind}-format-1.json").read_bytes()).game


def exported(game, to, language="en"):
    return write_file(Sheet.of(game, STARTED), to, words_in(language))


def long_game(kind, players, hands, **rules):
    """It runs to this many hands, unless it ends first. Whoever may come back does."""
    rng = random.Random(players)
    game = Game.start(kind, NAMES[:players], rules)
    while game.score.hands < hands and not game.score.over:
        leader, hand = rng.choice(game.score.players_in), game.kind.hand
        totals = {name: rng.randint(2, 25) for name in game.score.players_in}
        entry = {"type": "hand", hand.LEADER: leader, "totals": totals | {leader: 3}}
        if hand.WAY:
            entry[hand.WAY] = rng.choice(["knock", "rummy", "rummy", "piccolo"])
            if entry[hand.WAY] != "knock":
                del entry["totals"][leader]
        game = game.add(entry)
        for offer in game.score.offers():
            with suppress(Refusal):
                game = game.add(offer.entry)
    return game
