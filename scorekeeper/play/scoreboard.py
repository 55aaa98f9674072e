"""What the scoreboard, the big screen and the sheet say of each player."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.scoring.lines import Line, why_out
from scorekeeper.rules.scoring.moves import REASON_LABELS, Adjust
from scorekeeper.rules.scoring.outcome import Effect
from scorekeeper.rules.scoring.state import IS_OUT, GameState, Offer

HAND = Phrase("board.hand", "%(game)s, hand %(number)s")
HAND_OF = Phrase("board.hand_of", "%(game)s, hand %(number)s of %(last)s")
# Translators: the arrow points the way that the language reads.
JUMP = Phrase("board.jump", "%(total)s → %(to)s")
# Translators: read aloud. A figure before a full stop may be read as an ordinal.
HAS_POINTS = plural_phrase(
    "aloud.total", "%(name)s, %(count)s point.", "%(name)s, %(count)s points."
)
BELOW_ZERO = plural_phrase(
    "aloud.minus", "%(name)s, minus %(count)s point.", "%(name)s, minus %(count)s points."
)


class Stamp(NamedTuple):
    """An event as its player's row shows it: by its `label`, or as a `jump` of their total."""

    label: str
    effect: Effect
    jump: Reason | None


class PlayerScore(NamedTuple):
    """One player's row. Beside the total and the last hand it shows one more figure at most."""

    total: int
    leads: bool
    last_points: int | None  # None where a stamp shows the jump instead
    stamps: list[Stamp]
    offer: Offer | None
    out: Reason | None  # when they went out
    hint: Reason | None  # how near the limit or a landing they are
    balance: Money | None


def player_scores(game: Game, state: GameState) -> dict[str, PlayerScore]:
    """Return each player's row as of `state`, which is the game's own or an earlier one."""
    lines = game.lines
    if state is not game.state:
        lines = list(takewhile(lambda line: line.before is not state, lines))
    latest = _latest_lines(lines)
    money, players_in = state.money(), state.players_in
    lowest = state.lowest(players_in)
    offers = {offer.player: offer for offer in state.offers()}

    def score(name: str) -> PlayerScore:
        line, offer = latest.get(name), offers.get(name)
        stamps = list(_stamps(line, name)) if line else []
        jumped = any(stamp.jump for stamp in stamps)
        hint = state.distance_hint(name) if state.is_in(name) and not state.over else None
        balance = Money(money[name], state.currency) if state.currency and money[name] else None
        return PlayerScore(
            state.totals[name],
            name in lowest and (state.over or len(lowest) < len(players_in)),
            line.cells[name].points if line and not jumped else None,
            stamps,
            offer,
            why_out(name, state, lines),
            None if jumped else hint,
            None if hint or offer or jumped else balance,
        )

    return {name: score(name) for name in state.seats}


def _latest_lines(lines: Sequence[Line]) -> dict[str, Line]:
    """Return each player's latest line: the last hand, or a later change to their score."""
    latest: dict[str, Line] = {}
    for line in reversed(lines):
        for name, cell in line.cells.items():
            if cell.points is not None or any(event.player == name for event in line.events):
                latest.setdefault(name, line)
        if line.hand:
            break
    return latest


def _stamps(line: Line, name: str) -> Iterator[Stamp]:
    """Yield what a line did to this player, such as an Assaf or a reset."""
    if isinstance(line.move, Adjust):
        yield Stamp(REASON_LABELS.get(line.move.reason, line.move.LABEL), "", None)
    reached = line.before.totals.get(name, 0) + (line.cells[name].points or 0)
    for event in line.events:
        if event.player == name:
            jumps = event.effect in ("drop", "return") and name in line.before.totals
            jump = JUMP(total=reached, to=line.after.totals[name]) if jumps else None
            yield Stamp(event.label, event.effect, jump)


def read_aloud(state: GameState) -> list[Reason]:
    """Return the score as one would call it across the table, the best first."""
    said = [result] if (result := state.result()) else []
    for name in sorted(state.seats, key=state.places().__getitem__):
        total = state.totals[name]
        if state.is_in(name) or state.over:
            said.append((BELOW_ZERO if total < 0 else HAS_POINTS)(name=name, count=abs(total)))
        else:
            said.append(IS_OUT(name=name))
    return said


def coming_hand(game: Game) -> Reason:
    """Return the heading of the hand that is being played, such as "Yaniv, hand 4"."""
    phrase = HAND_OF if (last := game.state.last_hand_number) else HAND
    return phrase(game=Label(game.game_type.label), number=game.state.hands + 1, last=last or 0)
