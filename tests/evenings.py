"""Seeded games with house rules, comings and goings, and corrections."""

import random
from contextlib import suppress

from scorekeeper.rules.game import Game
from scorekeeper.rules.house import Choice
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Refusal

NAMES = ["Anna", "Béla", "נועה", "Ődön", "O'Neil <b>", "=1+1", "Dana", "李"]


def evening(seed, kind=None, tries=40):
    rng = random.Random(seed)
    kind = KINDS[kind or rng.choice(list(KINDS))]
    rules = {"limit": rng.choice([50, 100])} | _rules(rng, kind, 4)
    game = Game.start(kind.key, rng.sample(NAMES, rng.randint(2, 5)), rules)
    for _ in range(tries):
        with suppress(Refusal):
            game = game.add(_entry(rng, game))
    return game


def _rules(rng, kind, count):
    choices = {
        k: r.values for k, r in kind.rules.declared().items() if isinstance(r.values, Choice)
    }
    return {key: rng.choice(list(choices[key].labels)) for key in rng.sample(list(choices), count)}


def _entry(rng, game):
    if len(game.lines) == 1 or rng.random() < 0.75:
        return _move(rng, game, game.score)
    line = rng.choice(game.lines[1:])
    return rng.choice(
        [
            {"type": "correct", "entry": line.number, "with": _move(rng, game, line.before)},
            {"type": "insert", "before": line.number, "with": _move(rng, game, line.before)},
            {"type": "void", "entry": line.number},
            {"type": "undo", "entry": rng.randint(1, game.version)},
            {"type": "rename", "player": rng.choice(game.names), "to": rng.choice(NAMES)},
        ]
    )


def _move(rng, game, score):
    if score.offers() and rng.random() < 0.6:
        return dict(rng.choice(score.offers()).entry)
    if rng.random() < 0.75:
        return _hand(rng, game, score)
    name, seats = rng.choice(score.seats), rng.sample(score.seats, len(score.seats))
    return rng.choice(
        [
            {"type": "join", "player": rng.choice(NAMES)},
            {"type": "leave", "player": name},
            {"type": "adjust", "player": name, "points": rng.randint(-20, 40), "reason": "misdeal"},
            {"type": "seats", "order": seats, "next": name},
            {
                "type": "rules",
                "from": rng.choice(["next", "start"]),
                "rules": _rules(rng, game.kind, 1),
            },
            {"type": "end"} if rng.random() < 0.2 else {"type": "leave", "player": name},
        ]
    )


def _hand(rng, game, score):
    hand, leader = game.kind.hand, rng.choice(score.players_in)
    way = rng.choice([*hand.ways(score.rules)] or [None])
    entry = {"type": "hand", hand.LEADER: leader, "totals": {}}
    if way:
        entry[hand.WAY] = way
    if hand.highest_for_leader(score.rules, way):
        entry["totals"][leader] = rng.randint(2, 3)
    for name in score.players_in:
        if name != leader and rng.random() < 0.1:
            entry.setdefault(rng.choice(list(hand.ABSENCES)), []).append(name)
        elif name != leader:
            entry["totals"][name] = rng.choice([2, 3, 5, 10, 15, 20, 25, rng.randint(2, 40)])
    return entry
