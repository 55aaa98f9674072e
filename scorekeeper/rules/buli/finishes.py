"""Which finishes ten buli cards allow, which of them counts, and why the others fail."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.buli.melds import judge_meld
from scorekeeper.rules.buli.solver import Layout, best_layout, card_value
from scorekeeper.rules.cards.card import ACE, JACK, JOKER, KING, QUEEN, SUITS, Card, Cards
from scorekeeper.rules.cards.melds import Meld, illegal_meld, make_run, real_cards, run_starts
from scorekeeper.rules.cards.notation import ShownCards
from scorekeeper.rules.reasons import Label, Phrase, Reason

DECKS = 2
HAND_SIZE = 10
KNOCK_RANKS = (2, 3)
PICCOLO_LIMIT = 25
FLUSHES = ("suit_flush", "figure_flush", "royal_flush")

IS_KNOCK = Phrase("buli.is_knock", "A knock: nine cards are melded, and %(card)s is left.", "knock")
IS_RUMMY = Phrase("buli.is_rummy", "A rummy: all ten cards are melded.", "rummy")
IS_SUIT_FLUSH = Phrase("buli.is_suit_flush", "A suit flush: ten cards of one suit.", "suit_flush")
IS_FIGURE_FLUSH = Phrase(
    "buli.is_figure_flush", "A figure flush: only aces, kings, queens and jacks.", "figure_flush"
)
IS_PICCOLO = Phrase(
    "buli.is_piccolo",
    "A piccolo: the ten cards count %(total)s, with ace 1 and joker 0.",
    "piccolo",
)
IS_ROYAL = Phrase("buli.is_royal", "A royal flush: a run of ten cards.", "royal_flush")
NO_KNOCK = Phrase(
    "buli.no_knock",
    "A knock leaves just one card, a real 2 or 3. This hand leaves %(cards)s.",
    "knock",
)
NOTHING_LEFT = Phrase(
    "buli.nothing_left",
    "A knock leaves a real 2 or 3. This hand leaves none: it is a rummy.",
    "knock",
)
NO_RUMMY = Phrase(
    "buli.no_rummy", "A rummy melds all ten cards. This hand leaves %(cards)s.", "rummy"
)
OFF_SUIT = Phrase(
    "buli.off_suit", "A suit flush is all of one suit, so it cannot hold %(cards)s.", "suit_flush"
)
NO_FIGURE = Phrase(
    "buli.no_figure",
    "A figure flush is all aces, kings, queens and jacks, so it cannot hold %(cards)s.",
    "figure_flush",
)
HEAVY = Phrase(
    "buli.heavy",
    "A piccolo counts %(most)s or less, with ace 1 and joker 0. These cards count %(total)s.",
    "piccolo",
)
NO_ROYAL = Phrase("buli.no_royal", "A royal flush is one run of all ten cards.", "royal_flush")
MIDDLE_RUN = Phrase(
    "buli.middle_run",
    "At this table a royal flush runs from the ace or up to the king.",
    "royal_flush",
)
JOKER_IN_FLUSH = Phrase(
    "buli.joker_in_flush", "At this table a joker may not stand in a flush.", "special-hands"
)
NOT_PLAYED = Phrase(
    "buli.finish_not_played", "This table does not play this hand: %(finish)s.", "special-hands"
)


class Finish(NamedTuple):
    """A finish that a hand allows. A knock or a rummy has a `layout`; the others a `whole`."""

    key: str
    reason: Reason
    layout: Layout | None = None
    whole: Meld | None = None

    @property
    def total(self) -> int:
        """A knock's 2 or 3."""
        return self.layout.deadwood if self.layout else 0

    def worth(self, rules: BuliRules) -> int:
        """Return how many points it takes off the finisher's total. A knock's is negative."""
        return rules.bonus(self.key) - self.total


def as_declared(groups: Iterable[Cards], rules: BuliRules) -> Layout:
    """Lay cards out as declared: the legal groups are melds, and every other card is loose."""
    melds: list[Cards] = []
    loose: list[Card] = []
    for group in groups:
        if judge_meld(group, rules).kind:
            melds.append(group)
        else:
            loose.extend(group)
    return Layout(tuple(melds), tuple(loose), sum(card_value(card, rules) for card in loose))


def layout_of(shown: ShownCards, rules: BuliRules) -> Layout:
    """Lay cards out as declared, or at their best where no melds are declared."""
    return as_declared(shown.groups, rules) if shown.groups else best_layout(shown.cards, rules)


def without(cards: Cards, card: Card) -> Cards:
    """Return the cards less one copy of this card."""
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def finishes(shown: ShownCards, rules: BuliRules) -> dict[str, Finish]:
    """Return the finishes that ten cards allow, the best first. Declared melds stand as laid."""
    found = []
    layout = layout_of(shown, rules)
    if knock := _knock(shown, layout, rules):
        found.append(Finish("knock", IS_KNOCK(card=knock.loose[0]), knock))
    if not layout.loose:
        found.append(Finish("rummy", IS_RUMMY(), layout))
    for key in SPECIAL_HANDS:
        if (whole := judge_special(key, shown.cards, rules)).kind:
            found.append(Finish(key, whole.reason, whole=whole))
    # The sort is stable, so the order above breaks a tie.
    return {finish.key: finish for finish in sorted(found, key=lambda f: -f.worth(rules))}


def best_finish(shown: ShownCards, rules: BuliRules) -> Finish | None:
    return next(iter(finishes(shown, rules).values()), None)


def why_not(key: str, shown: ShownCards, rules: BuliRules) -> Reason:
    """What keeps the cards from a finish that they do not allow."""
    if key in SPECIAL_HANDS:
        return judge_special(key, shown.cards, rules).reason
    loose = layout_of(shown, rules).loose
    if not loose:
        return NOTHING_LEFT()
    return (NO_KNOCK if key == "knock" else NO_RUMMY)(cards=loose)


def _knock(shown: ShownCards, layout: Layout, rules: BuliRules) -> Layout | None:
    if len(layout.loose) == 1 and layout.loose[0].rank in KNOCK_RANKS:
        return layout
    if shown.groups or layout.deadwood > max(KNOCK_RANKS):
        return None
    # A lower deadwood, such as a lone ace that counts 1, can hide a way to knock.
    for card in sorted({card for card in shown.cards if card.rank in KNOCK_RANKS}):
        nine = best_layout(without(shown.cards, card), rules)
        if not nine.loose:
            return Layout(nine.melds, (card,), card.rank)
    return None


def judge_special(key: str, cards: Cards, rules: BuliRules) -> Meld:
    """Judge ten cards as one special hand. These need no melds, so `max_jokers` does not apply."""
    if not rules.plays(key):
        return Meld(None, cards, NOT_PLAYED(finish=Label(FINISHES[key])))
    judge = {
        "suit_flush": _suit_flush,
        "figure_flush": _figure_flush,
        "piccolo": _piccolo,
        "royal_flush": _royal_flush,
    }[key]
    whole = judge(cards, rules)
    if whole.kind and key in FLUSHES and JOKER in cards and not rules.jokers_in_flush:
        return illegal_meld(cards, JOKER_IN_FLUSH(), lambda card: card.is_joker)
    return whole


def _off_suit(cards: Cards) -> list[Card]:
    real = real_cards(cards)
    suit = Counter(card.suit for card in real).most_common(1)[0][0]
    return [card for card in real if card.suit != suit]


def _suit_flush(cards: Cards, rules: BuliRules) -> Meld:
    if odd := _off_suit(cards):
        return illegal_meld(cards, OFF_SUIT(cards=odd), odd.__contains__)
    suit = max(cards).suit
    return _flush(cards, IS_SUIT_FLUSH(), (Card(rank, suit) for rank in range(KING, 0, -1)))


def _figure_flush(cards: Cards, rules: BuliRules) -> Meld:
    if odd := [card for card in cards if ACE < card.rank < JACK]:
        return illegal_meld(cards, NO_FIGURE(cards=odd), odd.__contains__)
    figures = (Card(rank, suit) for rank in (ACE, KING, QUEEN, JACK) for suit in SUITS)
    return _flush(cards, IS_FIGURE_FLUSH(), figures)


def _flush(cards: Cards, reason: Reason, fitting: Iterable[Card]) -> Meld:
    """Return the cards as a flush, with each joker standing for a card that the hand lacks."""
    lacking = tuple(card for card in fitting if card not in cards)
    return Meld("flush", cards, reason, lacking[: cards.count(JOKER)])


def _piccolo(cards: Cards, rules: BuliRules) -> Meld:
    total = sum(min(card.rank, 10) for card in cards)
    if total > PICCOLO_LIMIT:
        return Meld(None, cards, HEAVY(most=PICCOLO_LIMIT, total=total))
    return Meld("piccolo", cards, IS_PICCOLO(total=total))


def _royal_flush(cards: Cards, rules: BuliRules) -> Meld:
    starts = run_starts(HAND_SIZE, rules.ace_in_runs)
    if not (run := make_run(cards, starts, IS_ROYAL())):
        return illegal_meld(cards, NO_ROYAL(), _off_suit(cards).__contains__)
    if rules.royal == "any_ten":
        return run
    at_an_end = [start for start in starts if start == ACE or start + HAND_SIZE > KING]
    return make_run(cards, at_an_end, IS_ROYAL()) or Meld(None, cards, MIDDLE_RUN())
