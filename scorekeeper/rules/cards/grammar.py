"""Decides which suit goes with which rank, and fills in ranges such as `9c-j`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from scorekeeper.rules.cards.card import ACE, JOKER, KING, Card, Cards
from scorekeeper.rules.cards.tokens import DASH, UNKNOWN_WORD, Token, tokens_of
from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable
from scorekeeper.rules.text import printable

NO_RANK = Phrase("cards.no_rank", "“%(word)s” has a suit with no rank. Add the rank, as in 10h.")
TWO_READINGS = Phrase(
    "cards.ambiguous",
    "“%(text)s” could be %(one)s or %(other)s. "
    "Write each rank and its suit together, with commas between the cards.",
)

# Over a letter for each token: r is a rank, s a suit that stands alone, j a joker.
_SUITS_LAST = re.compile(r"(?:[rj,-]*rj*s)+[j,]*")
_SUITS_FIRST = re.compile(r"[j,]*(?:sj*r[rj,-]*)+")

_Read = Card | Token  # a card, or the mark between two


def read_parts(text: str, suits: bool, *, at_dashes: bool = False) -> list[Cards]:
    """Read text into cards, with a part between each two commas.

    With `suits`, a D is diamonds wherever it can be. With `at_dashes`, cards that are joined by
    dashes are a part of their own.
    """
    read: list[_Read] = []
    pending: list[Token] = []
    # The text is cut wherever it is plain that a card ends.
    for _, chunk in groupby(tokens_of(text), lambda token: token.chunk):
        tokens = list(chunk)
        plain = _pair(*tokens) if len(tokens) == 2 else tokens[0] if tokens[0].mark == "+" else None
        if plain:
            read += [*_read_stretch(pending, suits), plain]
            pending = []
        else:
            pending += tokens
    read += _read_stretch(pending, suits)
    parts = groupby(read, lambda item: isinstance(item, Token) and item.mark == ",")
    chained = [_with_ranges(list(part)) for is_comma, part in parts if not is_comma]
    found = (each for part in chained for each in (part if at_dashes else [sum(part, ())]))
    return [cards for cards in found if cards]


def _read_stretch(tokens: Sequence[Token], suits: bool) -> list[_Read]:
    if shared := _with_shared_suits(tokens, suits):
        return shared
    read: list[_Read] = []
    for apart, group in groupby(tokens, lambda token: bool(token.mark) or token.rank == 0):
        if apart:
            read += [token if token.mark else JOKER for token in group]
        else:
            read += _read_tokens(list(group), suits)
    return read


def _with_shared_suits(tokens: Sequence[Token], suits: bool) -> list[_Read] | None:
    """Read ranks that share a suit, as in `kőr 5 6 7` or `5 6 7 of hearts`, or return None."""
    sizes = Counter(token.chunk for token in tokens)
    sure = [token for token in tokens if token.suit and not token.rank]
    if not (sure or suits) or any(sizes[t.chunk] > 1 for t in tokens if t.suit):
        return None
    d_is_suit = all(token.is_letter for token in sure)  # in `kőr B D K` it is the dáma
    shape = "".join(
        t.mark or ("j" if t.rank == 0 else "s" if t.suit and (d_is_suit or not t.rank) else "r")
        for t in tokens
    )
    # In `5 hearts - 7 hearts` the dash is between two whole cards.
    if "s-" in shape or "-s" in shape:
        return None
    if not (_SUITS_FIRST.fullmatch(shape) or _SUITS_LAST.fullmatch(shape)):
        return None
    step = 1 if _SUITS_FIRST.fullmatch(shape) else -1
    read: list[_Read] = []
    suit = ""
    for token, kind in list(zip(tokens, shape, strict=True))[::step]:
        if kind == "s":
            suit = token.suit
        elif token.mark:
            read.append(token._replace(suit=suit))  # a dash within one suit's ranks
        else:
            read.append(Card(token.rank, suit) if token.rank else JOKER)
    return read[::step]


def _with_ranges(read: Sequence[_Read]) -> list[Cards]:
    """Each chain of cards with dashes between them, and the cards between the chains."""
    chains: list[list[Card]] = []
    dashes: dict[int, Token] = {}
    joined = False
    for place, item in enumerate(read):
        if isinstance(item, Card):
            chains += [] if joined else [[]]
            chains[-1].append(item)
            joined = False
        elif joined := item.mark == DASH:
            beside = read[place - 1 : place + 2 : 2] if place else []
            if [type(each) for each in beside] != [Card, Card]:
                raise Unreadable(UNKNOWN_WORD(word=printable(item.typed)))
            dashes[len(chains) - 1] = item
    found: list[Cards] = [()]
    for number, chain in enumerate(chains):
        if number in dashes:
            found += [_dashed(chain, dashes[number]), ()]
        else:
            found[-1] += tuple(chain)
    return found


def _dashed(chain: Sequence[Card], dash: Token) -> Cards:
    """Read cards joined by dashes: two are the ends of a range, and more are a list.

    Where only one suit is named, it serves them all.
    """
    named = {card.suit for card in chain if card.suit}
    if len(named) > 1:
        return tuple(chain)
    suit = "".join(named)
    cards = tuple(Card(card.rank, suit) if card.rank else JOKER for card in chain)
    if len(cards) > 2 or JOKER in cards:
        return cards
    first, last = (card.rank for card in cards)
    if last == ACE and first > 2:
        last = KING + 1
    elif (first, last) == (ACE, KING):
        first = KING + 1
    step = 1 if last > first else -1
    run = tuple(Card(ACE if r > KING else r, suit) for r in range(first, last + step, step))
    if len(run) <= 2:
        return cards
    # With no suit it may be a subtraction, and with two typed it may be just those two cards.
    if not suit or (all(card.suit for card in chain) and not dash.suit):
        raise Ambiguous(TWO_READINGS(text=printable(dash.typed), one=cards, other=run))
    return run


def _pair(first: Token, second: Token) -> Card | None:
    """Make a card of a rank and a suit in either order, or return None."""
    if first.rank and second.suit:
        return Card(first.rank, second.suit)
    if first.suit and second.rank:
        return Card(second.rank, first.suit)
    return None


def _read_tokens(tokens: Sequence[Token], suits: bool) -> Cards:
    """Pair ranks with their suits, and refuse tokens that can be read in two ways.

    People give every suit or none, so those two readings come before any mixed one.
    """
    if not tokens:
        return ()
    pairs = [_pair(*tokens[i : i + 2]) for i in range(0, len(tokens) - 1, 2)]
    suited = tuple(filter(None, pairs))
    ranks = tuple(Card(token.rank) for token in tokens if token.rank)
    # Only a D that stands alone is a queen with no suit: KD is the king of diamonds.
    chunks = [token.chunk for token in tokens]
    all_ranks = len(ranks) == len(tokens) and all(
        chunks.count(token.chunk) == 1 for token in tokens if token.suit
    )
    if 2 * len(suited) == len(tokens):
        # "K D" may be a king and a queen, but nobody means three queens by "7 D 8 D 9 D".
        readings = [suited, ranks] if all_ranks and not suits and len(suited) < 3 else [suited]
    else:
        readings = [ranks] if all_ranks else _mixed_readings(tokens)
    if len(readings) > 1:
        typed = " ".join({token.chunk: token.typed for token in tokens}.values())
        raise Ambiguous(TWO_READINGS(text=printable(typed), one=readings[0], other=readings[1]))
    return readings[0]


def _mixed_readings(tokens: Sequence[Token]) -> list[Cards]:
    """One or two ways to read tokens of which only some ranks have a suit."""
    # upto[n] holds readings of the first n tokens. Two are enough to show a doubt.
    upto: list[list[Cards]] = [[()]]
    for n, token in enumerate(tokens):
        found = []
        if n and (card := _pair(tokens[n - 1], token)):
            found += [(*cards, card) for cards in upto[n - 1]]
        if token.rank:
            found += [(*cards, Card(token.rank)) for cards in upto[n]]
        if not found and not upto[n]:
            raise Unreadable(NO_RANK(word=printable(tokens[n - 1].typed)))
        upto.append(list(dict.fromkeys(found))[:2])
    if not upto[-1]:
        raise Unreadable(NO_RANK(word=printable(tokens[-1].typed)))
    return upto[-1]
