"""Rules on buli cards of which some were typed without a suit, as in `KH KS KD 5`."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import combinations

from scorekeeper.rules.buli.finishes import KNOCK_RANKS, Finish, finishes, judge_special, layout_of
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.solver import Layout, best_layout
from scorekeeper.rules.cards.card import SUITS, Card, Cards
from scorekeeper.rules.cards.notation import ShownCards, require_suits, suitless

# Trying every suit for more cards than this would keep the table waiting.
_MOST_TRIED = 4
_BY_RANK_ALONE = ("figure_flush", "piccolo")


def might_meld(cards: Cards, rules: BuliRules) -> bool:
    """Would some choice of suits make these a meld?"""
    ranks = tuple(card._replace(suit="") for card in cards)
    return bool(judge_meld(ranks, rules.changed({"repeated_suits": True})).kind)


@lru_cache(maxsize=1024)
def settled_layout(cards: Cards, rules: BuliRules) -> Layout | None:
    """Return the best layout, or None where the missing suits would change its deadwood.

    Whoever names no suit at all is giving loose cards, so `5 6 7` is taken for no run.
    """
    bare = tuple(sorted(suitless(cards)))
    known = tuple(card for card in cards if card not in bare)
    scattered = tuple(Card(card.rank, SUITS[n % len(SUITS)]) for n, card in enumerate(bare))
    layout = best_layout(known + scattered, rules)
    if layout.melds or any(card.suit for card in known):
        trios = [trio for trio in combinations(cards, SMALLEST_MELD) if might_meld(trio, rules)]
        open_cards = tuple(card for card in bare if any(card in trio for trio in trios))
        rest = known + tuple(card for card in scattered if Card(card.rank) not in open_cards)
        for suited in _with_suits(open_cards, {card.suit for card in known if card.suit}):
            if best_layout(rest + suited, rules).deadwood != layout.deadwood:
                return None
    given = list(scattered)

    def as_typed(card: Card) -> Card:
        return Card(given.pop(given.index(card)).rank) if card in given else card

    loose = tuple(map(as_typed, layout.loose))
    return Layout(
        tuple(tuple(map(as_typed, meld)) for meld in layout.melds), loose, layout.deadwood
    )


def settled_finishes(
    shown: ShownCards, wanted: Collection[str], rules: BuliRules
) -> dict[str, Finish]:
    """Return the finishes that ten cards allow. Refuses them if missing suits could matter."""
    bare = suitless(shown.cards)
    if not bare:
        return finishes(shown, rules)
    if len(bare) <= _MOST_TRIED:
        named = {card.suit for card in shown.cards if card.suit}
        tries = [shown, *(_suited(shown, suited) for suited in _with_suits(bare, named))]
        outcomes = {(*finishes(one, rules), layout_of(one, rules).deadwood) for one in tries}
        if len(outcomes) == 1:
            return finishes(shown, rules)
    wholes = {key: judge_special(key, shown.cards, rules) for key in _BY_RANK_ALONE}
    allowed = {key: Finish(key, w.reason, whole=w) for key, w in wholes.items() if w.kind}
    if not set(wanted) & set(allowed) and not set(wanted) <= set(_BY_RANK_ALONE):
        require_suits(shown.cards)
    return allowed


def unmeldable_cards(cards: Cards, finish: str, rules: BuliRules) -> Cards:
    """Among cards that lack suits, those that bar a knock or a rummy whatever the suits are."""
    if not suitless(cards):
        return ()
    melded = {
        card
        for trio in combinations(cards, SMALLEST_MELD)
        if might_meld(trio, rules)
        for card in trio
    }
    stray = tuple(card for card in cards if card not in melded)
    may_knock = finish == "knock" and len(stray) == 1 and stray[0].rank in KNOCK_RANKS
    return () if may_knock else stray


def _suited(shown: ShownCards, suited: Cards) -> ShownCards:
    """The cards, with `suited` in the places of those that lack a suit."""
    fresh = iter(suited)
    groups = tuple(
        tuple(next(fresh) if suitless([card]) else card for card in group)
        for group in shown.groups or (shown.cards,)
    )
    return ShownCards(sum(groups, ()), groups if shown.groups else ())


def _with_suits(bare: Cards, named: set[str]) -> Iterator[Cards]:
    """Every choice of suits. Those that no card has yet are all alike, so one stands for them."""
    if not bare:
        yield ()
        return
    for suit in [*named, *[suit for suit in SUITS if suit not in named][:1]]:
        for rest in _with_suits(bare[1:], named | {suit}):
            yield (Card(bare[0].rank, suit), *rest)
