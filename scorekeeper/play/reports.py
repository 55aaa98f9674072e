"""Takes each player's own figure from their phone, and saves the hand once all are in."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from scorekeeper.play.conflicts import Figures, differing_players, figures_of
from scorekeeper.play.saving import Accepted, Submission, save_entry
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
from scorekeeper.store.reports import NOTHING_SENT, Report, SentFigure


class Disagreement(NamedTuple):
    """A player's report differs from the hand that was saved, or a false call ended its deal."""

    name: str
    line: Line
    sent: TypedHand  # the saved hand, with that figure in it
    saved: Figures
    theirs: Figures


class OpenHand(NamedTuple):
    """The reports for the hand that is being played, and those that belong to no open hand."""

    typed: TypedHand  # the reports, as one form
    sent: dict[str, SentFigure]  # by sender
    reported: list[str]  # whose figure is in
    out: list[str]  # who sent a figure, and is no longer in
    endings: list[SentFigure]  # who is said to have ended it, and how. More than one is a dispute.
    all_in: bool  # everyone who plays has reported
    refused: Reason | None  # why a complete set is no hand
    set_aside: list[Report]  # for a later hand than this, and shown to their senders alone
    disagreements: list[Disagreement]  # with the hand just saved


def send_report(
    store: Store, visit: GameVisit, seat: str, typed: TypedHand, seen: int, *, settles: bool
) -> Disagreement | None:
    """Store a player's figure for the hand that was open at `seen`. A blank takes theirs back.

    If that hand has been saved meanwhile nothing is stored, and any `Disagreement` with it is
    returned. `settles` means that the phones differed on who ended the hand, and this is the
    answer. Raises `Refusal`.
    """
    game, sent = visit.game, _own_part(seat, typed)
    # A hand that is over may have ended the game, or put this player out.
    if not played_since(game, seen).end_of_deal:
        others = open_hand(game, store.reports.of_game(visit.id)).sent
        earlier = others.pop(seat, None)
        settles = settles and sent.ended_by is not None
        is_echo = typed.ended_by != seat and _ending(sent) in map(_ending, others.values())
        if is_echo and not settles:
            sent = sent._replace(ended_by=None, finish="")  # the form only repeated another's
        if sent != NOTHING_SENT:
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
    """Gather a game's reports into the hand that is being played."""
    state = game.state
    sent, out, set_aside, disagreements = {}, [], [], []
    for report in reports:
        since = None if report.seen is None else played_since(game, report.seen)
        if since and since.end_of_deal:  # its hand has been saved meanwhile
            if since.taken_back:
                continue
            if disagreement := _disagreement(game, since.end_of_deal, report.name, report.sent):
                disagreements.append(disagreement)
        elif not since or since.taken_back:  # it was sent for a later hand than the open one
            set_aside.append(report)
        elif state.is_in(report.name):
            sent[report.name] = report.sent
        elif report.sent.has_figure:
            out.append(report.name)

    endings = sorted({_ending(each) for each in sent.values() if each.ended_by is not None})
    values: dict[str, str] = {}
    for name, figure in sent.items():
        values |= report_fields(game, name, figure)
    if len(endings) > 1:
        values |= {"lead": "", "way": ""}  # the phones differ, so nobody is shown as ending it
    typed = TypedHand(game, state, values)

    reported = [name for name in state.players_in if _is_reported(typed, name, sent)]
    all_in = not state.over and reported == state.players_in
    refused = None
    if all_in:
        try:
            game.add(typed.entry())
        except Refusal as refusal:
            refused = refusal.reason
    return OpenHand(typed, sent, reported, out, endings, all_in, refused, set_aside, disagreements)


def save_if_all_reported(store: Store, visit: GameVisit) -> StoredGame:
    """Save the open hand if everyone has reported, and return the game as it then is."""
    stored = store.games.get(visit.id) or visit.stored
    version = stored.game.version
    hand = open_hand(stored.game, store.reports.of_game(visit.id))
    if not hand.all_in or hand.refused:
        return stored
    nobody = replace(visit, stored=stored, seat=None)  # so that it is stamped with no one's name
    with suppress(Refusal):  # another phone has changed the game in this very moment
        submission = Submission(version, f"reports at {version}")
        if isinstance(
            outcome := save_entry(store, nobody, hand.typed.entry(), submission), Accepted
        ):
            return outcome.stored
    return store.games.get(visit.id) or stored


def report_fields(game: Game, name: str, sent: SentFigure) -> dict[str, str]:
    """Return a player's report as the fields of the hand's form."""
    number, typed = game.names.index(name), (sent.total, sent.cards, sent.absence)
    values = {}
    # A blank figure says nothing, unless the player's own finish leaves them none.
    if sent.has_figure or (sent.finish and sent.ended_by == number):
        values = {f"{key}{number}": text for key, text in zip(PLAYER_FIELDS, typed, strict=True)}
    if sent.ended_by is not None:
        values |= {"lead": str(sent.ended_by), "way": sent.finish}
    return values


def _own_part(name: str, typed: TypedHand) -> SentFigure:
    """Return the part of a hand's form that this player may report."""
    with attributed_to(name):
        total, cards, absence = (clean_text(text, LONGEST_TEXT) for text in typed.fields_of(name))
    sent = SentFigure(total, cards, absence if absence in typed.hand.ABSENCES else "")
    if typed.ended_by not in typed.game.names:
        return sent
    finish = typed.values.get("way", "")
    played = finish in typed.hand.finish_choices(typed.state.rules)
    return sent._replace(
        ended_by=typed.game.names.index(typed.ended_by), finish=finish if played else ""
    )


def _ending(sent: SentFigure) -> SentFigure:
    """Return only what a report says of who ended the hand, and how."""
    return SentFigure(ended_by=sent.ended_by, finish=sent.finish)


def _is_reported(typed: TypedHand, name: str, sent: dict[str, SentFigure]) -> bool:
    """Return whether the player has sent a figure, or ended the hand in a way that needs none."""
    if name in sent and sent[name].has_figure:
        return True
    finish = typed.values.get("way")
    most = typed.hand.highest_ending_total(typed.state.rules, finish)
    return name == typed.ended_by and bool(finish) and most is None


def _disagreement(game: Game, line: Line, name: str, sent: SentFigure) -> Disagreement | None:
    """Compare a report with the deal that was saved as `line`. Returns None if they agree."""
    if sent == NOTHING_SENT:
        return None
    own = report_fields(game, name, sent)
    if not isinstance(line.move, Hand):
        return Disagreement(name, line, TypedHand(game, line.before, own), {}, {})
    saved, rules = TypedHand.from_hand(game, line.before, line.move), line.before.rules
    theirs = TypedHand(game, line.before, saved.values | own)
    before, after = figures_of(line.move, rules), {}
    with suppress(Refusal):
        after = figures_of(game.read_move(theirs.entry()), rules)
    return (
        Disagreement(name, line, theirs, before, after)
        if differing_players(before, after)
        else None
    )
