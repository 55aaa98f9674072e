"""Sets and runs, as far as both games agree on them, and what is wrong with cards that are not."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from scorekeeper.rules.cards.card import ACE, JOKER, KING, SUITS, Card, Cards
from scorekeeper.rules.cards.notation import suitless
from scorekeeper.rules.reasons import Phrase, Reason

SHORTEST_RUN = 3
HIGH_ACE = KING + 1

IS_RUN = Phrase("meld.run", "A run: three or more in sequence, in one suit.", "runs")
SHORT_RUN = Phrase("meld.short_run", "A run needs at least three cards.", "runs")
LONG_RUN = Phrase("meld.long_run", "A run has thirteen cards at most.", "runs")
RANK_TWICE = Phrase("meld.rank_twice", "A run cannot hold %(cards)s twice.", "runs")
GAP = Phrase("meld.gap", "The run has a gap: it lacks %(cards)s.", "runs")
FEW_JOKERS = Phrase(
    "meld.few_jokers", "The run lacks %(cards)s, and has too few jokers to fill the gaps.", "runs"
)
ACE_IS_LOW = Phrase("meld.ace_low", "The ace is low, and cannot follow the king.", "ace-in-runs")
WRAPS = Phrase("meld.wraps", "A run cannot go round from king to ace to two.", "ace-in-runs")
ODD_RANK = Phrase(
    "meld.odd_rank", "A set is all of one rank, so %(cards)s cannot be in it.", "sets"
)
ODD_SUIT = Phrase(
    "meld.odd_suit", "A run is all of one suit, so %(cards)s cannot be in it.", "runs"
)
NEITHER = Phrase(
    "meld.neither", "These are neither of one rank, for a set, nor of one suit, for a run.", "sets"
)
NO_SUITS_HELP = Phrase("meld.no_suits_help", "No suits would make these a set or a run.", "sets")
IF_SUITS = {
    "run": Phrase("meld.run_if", "They are a run if they are all of one suit.", "runs"),
    "set": Phrase("meld.set_if", "They are a set if their suits all differ.", "sets"),
}
_THEY_ARE = {
    "run": Phrase("meld.they_are_run", "They are a run.", "runs"),
    "set": Phrase("meld.they_are_set", "They are a set.", "sets"),
}
OTHER_KIND = {
    "run": Phrase("meld.is_run", "They are not a set, but they are a legal run.", "runs"),
    "set": Phrase("meld.is_set", "They are not a run, but they are a legal set.", "sets"),
}


@dataclass(frozen=True, slots=True)
class Meld:
    """Cards put down together. `kind` is None where they may not be.

    A legal run has its `cards` in sequence. `stands_for` has a card for each wild joker, in order.
    `faults` are places in `cards`. With `if_suits` it is of that kind only if the suits that were
    left out are the right ones.
    """

    kind: str | None
    cards: Cards
    reason: Reason
    stands_for: Cards = ()
    faults: frozenset[int] = frozenset()
    if_suits: bool = False

    def facts(self) -> dict[str, object]:
        """Return its rule, its faulty cards and its jokers, for the command's JSON."""
        at_fault = [self.cards[place] for place in sorted(self.faults)]
        return {"rule": self.reason.rule, "at_fault": at_fault, "jokers": self.stands_for}


def real_cards(cards: Iterable[Card]) -> list[Card]:
    """Return the cards that are not jokers."""
    return [card for card in cards if card.rank]


def is_one_rank(cards: Iterable[Card]) -> bool:
    """Are the cards of one rank, jokers aside?"""
    return len({card.rank for card in real_cards(cards)}) <= 1


def is_nearly_a_meld(cards: Cards) -> bool:
    """Do they look meant as a meld: in sequence, or of one rank or suit but for one card?"""
    real = real_cards(cards)
    ranks, suits = [card.rank for card in real], [card.suit for card in real if card.suit]
    alike = max([*map(ranks.count, ranks), *map(suits.count, suits)], default=0)
    if len(cards) > 1 and alike >= max(len(real) - 1, min(len(real), 2)):
        return True
    one_suit = tuple(Card(card.rank) for card in cards)
    return len(cards) > 2 and bool(make_run(one_suit, range(ACE, HIGH_ACE), IS_RUN()))


def what_they_make(meld: Meld) -> tuple[Reason, ...]:
    """Say that counted cards are a set or a run, or why not where they look like one."""
    if meld.kind in _THEY_ARE and not meld.if_suits:
        return (_THEY_ARE[meld.kind or ""](),)
    looks_like_one = len(meld.cards) >= SHORTEST_RUN and is_nearly_a_meld(meld.cards)
    return (meld.reason,) if meld.if_suits or looks_like_one else ()


def illegal_meld(
    cards: Cards, reason: Reason, at_fault: Callable[[Card], bool] = lambda _: True
) -> Meld:
    """Return the cards as no meld, with those for which `at_fault` holds marked."""
    return Meld(
        None, cards, reason, faults=frozenset(i for i, c in enumerate(cards) if at_fault(c))
    )


def repeated_card(cards: Cards, phrase: Phrase) -> Meld | None:
    """Fault the second copy of each card that is here twice, if any is."""
    again = [i for i, card in enumerate(cards) if card.rank and card in cards[:i]]
    if not again:
        return None
    return Meld(None, cards, phrase(cards=[cards[i] for i in again]), faults=frozenset(again))


def make_set(cards: Cards, reason: Reason) -> Meld:
    """A legal set, whose jokers stand for the suits that it lacks."""
    real = real_cards(cards)
    if not real:
        return Meld("set", cards, reason)
    lacking = [suit for suit in SUITS if all(card.suit != suit for card in real)]
    suits = [*lacking, *SUITS][: len(cards) - len(real)]
    known = all(card.suit for card in real)
    return Meld("set", cards, reason, tuple(Card(real[0].rank, s if known else "") for s in suits))


def run_starts(length: int, ace_in_runs: str) -> range:
    """The ranks at which a run of this length can start."""
    top = HIGH_ACE if ace_in_runs == "low_or_high" else KING
    return range(ACE, top - length + 2)


def make_run(cards: Cards, starts: Iterable[int], reason: Reason) -> Meld | None:
    """The cards as a run from one of `starts`, if they make one.

    Jokers keep the places they were typed in where they can. Otherwise spare ones go on top.
    """
    real = real_cards(cards)
    if not real or len(set(real)) < len(real) or len(cards) > KING:
        return None
    spans = [_span(start, len(cards), real[0].suit) for start in starts]
    fitting = [span for span in spans if all(card in span for card in real)]
    if not fitting:
        return None
    as_typed = (
        span
        for typed in (cards, cards[::-1])
        for span in fitting
        if all(card in (JOKER, place) for card, place in zip(typed, span, strict=True))
    )
    span = next(as_typed, fitting[-1])
    laid = tuple(card if card in real else JOKER for card in span)
    return Meld("run", laid, reason, tuple(card for card in span if card not in real))


def judge_run(cards: Cards, ace_in_runs: str) -> Meld:
    """Judge cards that are not a set: return the run, or what keeps them from being a meld."""
    real = real_cards(cards)
    if len({card.suit for card in real}) > 1:
        return _mixed(cards, real)
    if len(cards) < SHORTEST_RUN:
        return illegal_meld(cards, SHORT_RUN())
    if len(cards) > KING:
        return illegal_meld(cards, LONG_RUN())
    run = make_run(cards, run_starts(len(cards), ace_in_runs), IS_RUN())
    return run or repeated_card(cards, RANK_TWICE) or _broken(cards, real, ace_in_runs)


def whatever_the_suits(cards: Cards, judge: Callable[[Cards], Meld]) -> Meld:
    """Judge cards that may lack suits, by trying those suits all alike and all different."""
    bare = suitless(cards)
    if not bare:
        return judge(cards)
    named = [card.suit for card in cards if card.suit]
    unnamed = [suit for suit in SUITS if suit not in named] or [*SUITS]

    def given(suits: Sequence[str]) -> Meld:
        fresh = cycle(suits)
        return judge(tuple(Card(c.rank, next(fresh)) if c in bare else c for c in cards))

    alike, different = given(named[:1] or SUITS[:1]), given(unnamed)
    if best := next((meld for meld in (different, alike) if meld.kind), None):
        if alike.kind and different.kind:
            return Meld(best.kind, cards, best.reason)
        return Meld(best.kind, cards, IF_SUITS[best.kind or ""](), if_suits=True)
    ranks = tuple(Card(card.rank) for card in cards)
    if len(set(real_cards(ranks))) == len(real_cards(ranks)) and not (why := judge(ranks)).kind:
        return replace(why, cards=cards)
    # A reason that names cards would name the suits that were only tried.
    is_general = is_one_rank(cards) and not different.reason.facts.get("cards")
    return replace(different, cards=cards) if is_general else illegal_meld(cards, NO_SUITS_HELP())


def as_kind(meld: Meld, kind: str, ace_in_runs: str) -> Meld:
    """Judge the claim that a meld is a "set" or a "run". One card and two jokers may be both."""
    if kind not in OTHER_KIND or meld.kind not in OTHER_KIND or meld.kind == kind:
        return meld
    may_be_both = kind == "run" and len(real_cards(meld.cards)) == 1
    if may_be_both and (run := judge_run(meld.cards, ace_in_runs)).kind:
        return run
    return Meld(None, meld.cards, OTHER_KIND[meld.kind]())


def _span(start: int, length: int, suit: str) -> Cards:
    """`length` cards upwards from `start`, going round from king to ace."""
    return tuple(Card((start + step - 1) % KING + 1, suit) for step in range(length))


def _mixed(cards: Cards, real: Sequence[Card]) -> Meld:
    """Fault the fewest cards: those outside the commonest rank, or the commonest suit."""
    rank, of_rank = Counter(card.rank for card in real).most_common(1)[0]
    suit, of_suit = Counter(card.suit for card in real).most_common(1)[0]
    if max(of_rank, of_suit) < 2:
        return illegal_meld(cards, NEITHER(), real.__contains__)
    if of_rank >= of_suit:
        phrase, odd = ODD_RANK, [card for card in real if card.rank != rank]
    else:
        phrase, odd = ODD_SUIT, [card for card in real if card.suit != suit]
    return illegal_meld(cards, phrase(cards=odd), odd.__contains__)


def _broken(cards: Cards, real: Sequence[Card], ace_in_runs: str) -> Meld:
    """Say why different cards of one suit are no run: a gap, a high ace or a wrap."""
    length, suit = len(cards), real[0].suit
    spans = [_span(start, length, suit) for start in run_starts(length, ace_in_runs)]
    nearest = max(spans, key=lambda span: sum(card in span for card in real))
    if make_run(cards, run_starts(length, "low_or_high"), IS_RUN()):
        return illegal_meld(cards, ACE_IS_LOW(), lambda card: card.rank == ACE)
    if make_run(cards, range(ACE, HIGH_ACE), IS_RUN()):
        reason = WRAPS()
    else:
        ways = [[card.rank for card in real]]
        if ace_in_runs == "low_or_high":
            ways.append([HIGH_ACE if rank == ACE else rank for rank in ways[0]])
        ranks = min(ways, key=lambda way: max(way) - min(way))
        lacking = [Card(rank, suit) for rank in range(min(ranks), max(ranks)) if rank not in ranks]
        reason = (FEW_JOKERS if JOKER in cards else GAP)(cards=lacking)
    return illegal_meld(cards, reason, lambda card: card in real and card not in nearest)
