"""Who wins a showdown. It is scored as a real hand, so the referee and the sheet cannot differ."""

import re
from dataclasses import replace

from scorekeeper.rules.cards.card import Card, Cards, check_pack
from scorekeeper.rules.cards.notation import ShownCards, read_hands
from scorekeeper.rules.reasons import N_, Ambiguous, Illegal, Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.referee import AnswerReader, CardRow, Ruling
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.text import printable
from scorekeeper.rules.yaniv.count import count_hand, hand_range
from scorekeeper.rules.yaniv.hand import IMPOSSIBLE, YanivHand
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.state import MOST_PLAYERS, YanivState

_NUMBERS = re.compile(r"\d+(?:[, ]+\d+)+")

HAND_OR_TOTALS = Phrase(
    "yaniv.showdown.ambiguous",
    "“%(text)s” could be one hand or several totals. Put / between totals, or + between cards.",
)
CALLER = Label(N_("The caller"))
PLAYER = Phrase("yaniv.showdown.player", "Player %(number)s")
ONE_CALLER = Phrase("yaniv.showdown.one_caller", "Give only the caller’s hand here.")
TOO_MANY_HANDS = Phrase("yaniv.showdown.too_many", "At most %(most)s can play.", "deal")
HOLDING = Phrase("yaniv.showdown.holding", "%(who)s holds %(total)s")
FALSE_CALL = Phrase(
    "yaniv.showdown.false_call",
    "There is no showdown: a call needs %(limit)s or less, and the caller holds %(total)s.",
    "call",
)
WHO_WINS = Phrase("yaniv.showdown.question", "Who wins this showdown?")
IS_ASSAF = Phrase("yaniv.showdown.is_assaf", "Is it an Assaf?")
HOLDS = Phrase("yaniv.showdown.holds", "The caller wins with %(total)s.", "call-holds")
ASSAF = plural_phrase(
    "yaniv.showdown.assaf",
    "%(who)s wins with %(total)s, by an Assaf.",
    "%(who)s share the hand with %(total)s, by an Assaf.",
    "assaf",
)
CALLER_SCORES = Phrase("yaniv.showdown.caller_scores", "The caller scores %(points)s.")
TIE = {
    True: Phrase("yaniv.showdown.tie", "A tie with the caller is an Assaf.", "assaf"),
    False: Phrase("yaniv.showdown.no_tie", "At this table a tie is no Assaf.", "assaf"),
}
STARTS = Phrase("yaniv.showdown.starts", "%(who)s starts the next hand.", "who-starts")


def rule_showdown(answers: AnswerReader, rules: YanivRules) -> Ruling:
    """Rule on who wins a showdown, by scoring it as the first hand of a game."""
    hands, totals = _read(answers, rules)
    who: list[Label | Reason] = [CALLER, *(PLAYER(number=n) for n in range(2, len(hands) + 1))]
    rows = [
        CardRow(HOLDING(who=title, total=total), cards)
        for title, cards, total in zip(who, hands, totals, strict=True)
    ]
    call, least = totals[0], min(totals[1:])
    if call > rules.call_limit:
        rows[0] = replace(rows[0], faults=frozenset(range(len(hands[0]))))
        return Ruling(WHO_WINS(), None, FALSE_CALL(limit=rules.call_limit, total=call), tuple(rows))

    seats = [str(seat) for seat in range(len(hands))]
    # Landings, limits and streaks need a game's totals, and do not decide a showdown.
    state = YanivState(replace(rules, limit=None, landing="none", streak_bonus=0), seats)
    outcome = Outcome(1)
    YanivHand(caller=seats[0], totals=dict(zip(seats, totals, strict=True))).play(state, outcome)
    cells = [outcome.cell(seat) for seat in seats]
    winners = [seat for seat, cell in enumerate(cells) if {"held", "gave_assaf"} & {*cell.marks}]
    for seat, cell in enumerate(cells):
        # A cell ends with what was scored, and then the running total.
        rows[seat] = replace(rows[seat], reason=cell.reasons[-2])
    notes = [TIE[rules.tie_is_assaf]()] if least == call else []
    notes.append(STARTS(who=who[int(state.next_up)]))
    if winners == [0]:
        why = HOLDS(total=call)
    else:
        why = ASSAF(who=[who[seat] for seat in winners], count=len(winners), total=least)
    scores = CALLER_SCORES(points=state.totals[seats[0]])
    return Ruling(WHO_WINS(), None, why, tuple(rows), tuple(notes), more=(scores,))


def rule_assaf(answers: AnswerReader, rules: YanivRules) -> Ruling:
    """Rule on whether a showdown is an Assaf. A false call gets neither a yes nor a no."""
    showdown = rule_showdown(answers, rules)
    lead = {ASSAF: True, HOLDS: False}.get(showdown.why.phrase)
    return replace(showdown, question=IS_ASSAF(), lead=lead)


def _read(answers: AnswerReader, rules: YanivRules) -> tuple[list[Cards], list[int]]:
    """Each hand's cards, where they are given, and its total. The caller's come first."""
    seated = answers.number("players")
    if _NUMBERS.fullmatch(others := answers.text("others")):
        raise Ambiguous(HAND_OR_TOTALS(text=printable(others)))
    given = {key: read_hands(answers.text(key)) for key in ("caller", "others")}
    players = 1 + len(given["others"])
    if players > MOST_PLAYERS:
        raise Illegal(TOO_MANY_HANDS(most=MOST_PLAYERS))
    least, most = hand_range(rules, max(players, seated))
    hands: list[Cards] = []
    totals: list[int] = []
    seen: list[Card] = []
    for key, typed in given.items():
        answers.last_read = key
        if key == "caller" and len(typed) > 1:
            raise Illegal(ONE_CALLER())
        for hand in typed:
            cards = () if isinstance(hand, int) else hand
            total = hand if isinstance(hand, int) else count_hand(ShownCards(hand), rules).total
            seen += cards
            check_pack(seen, rules.decks_for(max(players, seated)))
            if not least <= total <= most:
                raise Illegal(IMPOSSIBLE(total=total, least=least, most=most))
            hands.append(cards)
            totals.append(total)
    return hands, totals
