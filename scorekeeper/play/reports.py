"""A player's own figure for the open hand, sent from their own phone. A full set makes the hand."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from scorekeeper.play.conflicts import Figures, differing, figures_of
from scorekeeper.play.saving import Accepted, Submission, save
from scorekeeper.play.typed_hand import PLAYER_FIELDS, TypedHand
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.cards.notation import LONGEST_TEXT
from scorekeeper.rules.deals import played_since
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Reason, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import NO_FIGURE, Hand, attributed_to
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.text import clean_text
from scorekeeper.store import ConflictError, Store, StoredGame
from scorekeeper.store.reports import NOTHING, Report, Sent


class Disagreement(NamedTuple):
    """A player's figure, for a deal that is over with another figure or with a false call."""

    name: str
    line: Line
    sent: TypedHand  # the saved hand, with that figure in it
    saved: Figures
    theirs: Figures


class OpenHand(NamedTuple):
    """What has been sent for the hand that is being played, and what has been sent for no hand."""

    typed: TypedHand
    sent: dict[str, Sent]  # by sender
    reported: list[str]  # whose figure is in
    out: list[str]  # who sent a figure, and is no longer in
    endings: list[Sent]  # who is said to have ended it, and how. More than one is a dispute.
    all_in: bool
    refused: Reason | None  # why a complete set is no hand
    set_aside: list[Report]  # for a later hand than this, and shown to their senders alone
    disagreements: list[Disagreement]  # with the hand just saved


def send_report(
    store: Store, visit: GameVisit, seat: str, typed: TypedHand, seen: int, *, settles: bool
) -> Disagreement | None:
    """Keep a figure for the hand that was open at `seen`. A blank takes an earlier one back.

    `settles` says that the sender has seen the phones differ on who ended the hand, and answers.
    A late figure that agrees with the saved hand is no news. Raises `Refusal`.
    """
    game, sent = visit.game, _sent_by(seat, typed)
    # A hand that is over may have ended the game, or put this player out.
    if not played_since(game, seen).ended_by:
        others = open_hand(game, store.reports.of_game(visit.id)).sent
        earlier = others.pop(seat, None)
        settles = settles and sent.ended_by is not None
        is_echo = typed.ended_by != seat and _ending(sent) in map(_ending, others.values())
        if is_echo and not settles:
            sent = sent._replace(ended_by=None, finish="")  # the form only showed their word
        if sent != NOTHING:
            game.state.require_running()
            game.state.require_in(seat)
            typed.check_figure(seat)
        elif not earlier:
            raise Unreadable(NO_FIGURE(name=seat), player=seat)
    try:
        store.reports.put(visit.id, seat, sent, seen=seen, settles=settles)
    except ConflictError as late:
        found = late.stored.game.locate(late.number)
        return _disagreement(late.stored.game, found[1], seat, sent) if found else None
    return None


def open_hand(game: Game, reports: list[Report]) -> OpenHand:
    state = game.state
    sent, out, set_aside, disagreements = {}, [], [], []
    for report in reports:
        since = None if report.seen is None else played_since(game, report.seen)
        if since and (line := since.ended_by):
            if not since.taken_back:
                disagreements.append(_disagreement(game, line, report.name, report.sent))
        elif not since or since.taken_back:
            set_aside.append(report)
        elif state.is_in(report.name):
            sent[report.name] = report.sent
        elif report.sent.has_figure:
            out.append(report.name)
    endings = sorted({_ending(each) for each in sent.values() if each.ended_by is not None})
    values = {key: text for name in sent for key, text in fields(game, name, sent[name]).items()}
    typed = TypedHand(game, state, values | ({"lead": "", "way": ""} if len(endings) > 1 else {}))
    reported = [name for name in state.players_in if _is_reported(typed, name, sent)]
    all_in, refused = not state.over and reported == state.players_in, None
    try:
        if all_in:
            game.add(typed.entry())
    except Refusal as refusal:
        refused = refusal.reason
    differ = [each for each in disagreements if each]
    return OpenHand(typed, sent, reported, out, endings, all_in, refused, set_aside, differ)


def record_complete_set(store: Store, visit: GameVisit) -> StoredGame:
    """Save the open hand if everyone has sent their figure, and give the game as it then is."""
    stored = store.games.get(visit.id) or visit.stored
    hand, version = open_hand(stored.game, store.reports.of_game(visit.id)), stored.game.version
    if not hand.all_in or hand.refused:
        return stored
    everyone = replace(visit, stored=stored, seat=None)
    with suppress(Refusal):  # another phone has changed the game in this very moment
        once = Submission(version, f"reports at {version}")
        if isinstance(outcome := save(store, everyone, hand.typed.entry(), once), Accepted):
            return outcome.stored
    return store.games.get(visit.id) or stored


def fields(game: Game, name: str, sent: Sent) -> dict[str, str]:
    """A player's report, as the fields of the hand's form."""
    number, typed = game.names.index(name), (sent.total, sent.cards, sent.absence)
    values = {}
    # A blank figure says nothing, unless the player's own finish leaves them none.
    if sent.has_figure or (sent.finish and sent.ended_by == number):
        values = {f"{key}{number}": text for key, text in zip(PLAYER_FIELDS, typed, strict=True)}
    if sent.ended_by is not None:
        values |= {"lead": str(sent.ended_by), "way": sent.finish}
    return values


def _sent_by(name: str, typed: TypedHand) -> Sent:
    """The part of a form that one player may report."""
    with attributed_to(name):
        total, cards, absence = (clean_text(text, LONGEST_TEXT) for text in typed.fields_of(name))
    sent = Sent(total, cards, absence if absence in typed.hand.ABSENCES else "")
    if typed.ended_by not in typed.game.names:
        return sent
    finish = typed.values.get("way", "")
    played = finish in typed.hand.finish_choices(typed.state.rules)
    return sent._replace(
        ended_by=typed.game.names.index(typed.ended_by), finish=finish if played else ""
    )


def _ending(sent: Sent) -> Sent:
    return Sent(ended_by=sent.ended_by, finish=sent.finish)


def _is_reported(typed: TypedHand, name: str, sent: dict[str, Sent]) -> bool:
    """Has the player sent a figure, or ended the hand in a way that leaves none?"""
    if name in sent and sent[name].has_figure:
        return True
    most = typed.hand.highest_ending_total(typed.state.rules, finish := typed.values.get("way"))
    return name == typed.ended_by and bool(finish) and most is None


def _disagreement(game: Game, line: Line, name: str, sent: Sent) -> Disagreement | None:
    if sent == NOTHING:
        return None
    own = fields(game, name, sent)
    if not isinstance(line.move, Hand):
        return Disagreement(name, line, TypedHand(game, line.before, own), {}, {})
    saved, rules = TypedHand.filled(game, line.before, line.move), line.before.rules
    theirs = TypedHand(game, line.before, saved.values | own)
    before, after = figures_of(line.move, rules), {}
    with suppress(Refusal):
        after = figures_of(game.read_move(theirs.entry()), rules)
    return Disagreement(name, line, theirs, before, after) if differing(before, after) else None
