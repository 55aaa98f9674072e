"""Short ways to write a game in a test."""

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal

PLAYERS = ("Anna", "Béla", "Csaba", "Dana")


def yaniv(*entries, players=PLAYERS[:3], **rules):
    return Game.start("yaniv", players, rules).extend(entries)


def buli(*entries, players=PLAYERS[:3], **rules):
    return Game.start("buli", players, rules).extend(entries)


def call(caller, *totals, **more):
    """A Yaniv hand, with the totals in the order of PLAYERS. None leaves a player out."""
    return {"type": "hand", "caller": caller, "totals": by_name(*totals), **more}


def finish(finisher, how, *totals, **more):
    return {"type": "hand", "finisher": finisher, "finish": how, "totals": by_name(*totals), **more}


def paper(*totals, **more):
    return {"type": "paper", "totals": by_name(*totals), **more}


def by_name(*figures):
    return {name: n for name, n in zip(PLAYERS, figures, strict=False) if n is not None}


def entry(entry_type, player=None, **fields):
    return {"type": entry_type, **({"player": player} if player else {}), **fields}


def adjust(player, points):
    return entry("adjust", player, points=points, reason="misdeal")


def correct(number, replacement):
    return {"type": "correct", "entry": number, "with": replacement}


def void(number):
    return {"type": "void", "entry": number}


def undo(number):
    return {"type": "undo", "entry": number}


def change_rules(since, **rules):
    return {"type": "rules", "from": since, "rules": rules}


def totals(game):
    return list(game.summary()["totals"].values())


def money(game):
    return list(game.summary()["money"].values())


def refusal(game, refused):
    with pytest.raises(Refusal) as caught:
        game.add(refused)
    return caught.value
