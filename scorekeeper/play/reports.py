"""A player's own figure, sent from their own phone. A complete set makes a hand."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from scorekeeper.play.conflicts import read_move
from scorekeeper.play.figures import Figures, differing, figures_of
from scorekeeper.play.saving import Accepted, Submission, save
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.deals import deals_since, last_deal
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Phrase, Reason, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import NO_FIGURE, Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.store import ConflictError, Store, StoredGame
from scorekeeper.store.reports import Report

MOST_AHEAD = 50

TOO_FAR = Phrase("report.too_far", "Too many hands are waiting. Ask the scorekeeper to save them.")


class Disagreement(NamedTuple):
    """A player's figure, for a deal that is over with another figure or with a false call."""

    name: str
    line: Line
    sent: TypedHand  # the saved hand, with that figure in it
    saved: Figures
    theirs: Figures


class ReportedHands(NamedTuple):
    """What has been sent for the hands that are not saved yet."""

    typed: TypedHand
    sent: dict[str, dict[str, str]]  # each player's fields, for the coming hand
    out: list[str]  # who sent a figure for it, and is no longer in
    claims: list[str]  # who says that they ended it
    all_in: bool
    refused: Reason | None  # why a complete set is no hand
    later: dict[str, list[int]]  # who has sent figures for later hands, and how far ahead
    disagreements: list[Disagreement]  # with the hand just saved

    def first_unsent(self, name: str | None) -> int:
        """How far ahead the next figure from this player is."""
        sent = [0, *self.later.get(name, [])] if name in self.sent else []
        return next(ahead for ahead in range(len(sent) + 1) if ahead not in sent)


def send_report(
    store: Store, visit: GameVisit, seat: str, typed: TypedHand, seen: int, ahead: int
) -> Disagreement | None:
    """A blank takes an earlier figure back. A late one that agrees is no news. Raises `Refusal`."""
    own = typed.own(seat)
    if ahead > MOST_AHEAD:
        raise Unreadable(TOO_FAR())
    if not own and all(report.name != seat for report in store.reports.of_game(visit.id)):
        raise Unreadable(NO_FIGURE(name=seat), player=seat)
    try:
        # The deal may be over, and may have ended the game or put this player out.
        if deals_since(visit.game, seen).ahead_now(ahead) >= 0:
            typed.check_own(seat)
        text = json.dumps(own, ensure_ascii=False) if own else None
        store.reports.put(visit.id, seat, text, seen=seen, ahead=ahead)
    except ConflictError as late:
        found = late.stored.game.locate(late.number)
        return _disagreement(late.stored.game, found[1], seat, own) if found and own else None
    return None


def reported_hands(game: Game, reports: list[Report]) -> ReportedHands:
    sent, later, disagreements = {}, dict[str, list[int]](), []
    for report in reports:
        if report.ahead == 0 and game.state.is_in(report.name):
            sent[report.name] = json.loads(report.text)
        elif report.ahead > 0:
            later.setdefault(report.name, []).append(report.ahead)
        elif report.ahead == -1 and (line := last_deal(game)) and line.hand:
            disagreements.append(_disagreement(game, line, report.name, json.loads(report.text)))
    out = [each.name for each in reports if each.ahead == 0 and each.name not in sent]
    claims = [name for name in game.state.seats if "lead" in sent.get(name, {})]
    # Where two players both claim the hand, whoever saves it must say who ended it.
    disputed = ("lead", "way") if len(claims) > 1 else ()
    values = {
        key: text for own in sent.values() for key, text in own.items() if key not in disputed
    }
    typed = TypedHand(game, game.state, values)
    all_in, refused = not game.state.over and len(sent) == len(game.state.players_in), None
    try:
        if all_in:
            game.add(typed.entry())
    except Refusal as refusal:
        refused = refusal.reason
    return ReportedHands(
        typed, sent, out, claims, all_in, refused, later, [*filter(None, disagreements)]
    )


def record_complete_sets(store: Store, visit: GameVisit, most: int = MOST_AHEAD) -> StoredGame:
    """Save the hands that everyone has sent, and give the game as it then is.

    A person must look first where a figure has waited through an Undo, and may be for another
    hand, or was sent before someone went out, who may have played on or bought back.
    """
    stored = store.games.get(visit.id) or visit.stored
    for _ in range(most):
        reports = store.reports.of_game(visit.id)
        coming = reported_hands(stored.game, reports)
        if not coming.all_in or coming.refused or any(r.doubtful and not r.ahead for r in reports):
            break
        version, outcome = stored.game.version, None
        everyone = replace(visit, stored=stored, seat=None)
        with suppress(Refusal):  # another phone has changed the game in this very moment
            sent = Submission(version, f"reports at {version}")
            outcome = save(store, everyone, coming.typed.entry(), sent)
        if not isinstance(outcome, Accepted):
            return store.games.get(visit.id) or stored
        stored = outcome.stored
    return stored


def _disagreement(game: Game, line: Line, name: str, own: Mapping[str, str]) -> Disagreement | None:
    if not isinstance(line.move, Hand):
        return Disagreement(name, line, TypedHand(game, line.before, own), {}, {})
    saved, rules = TypedHand.filled(game, line.before, line.move), line.before.rules
    # A player who does not say that they ended the hand does not deny it.
    values = {k: v for k, v in saved.values.items() if k[1:] != str(game.names.index(name))}
    sent = TypedHand(game, line.before, values | dict(own))
    before, after = figures_of(line.move, rules), {}
    with suppress(Refusal):
        hand = read_move(game, sent.entry())
        after = figures_of(hand, rules) if isinstance(hand, Hand) else {}
    return Disagreement(name, line, sent, before, after) if differing(before, after) else None
