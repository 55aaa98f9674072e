"""Tells a card from a count or an article that is spelt the same: `2 joker`, `a 4`, `egy ász`.

Where the neighbours do not settle it, the text has two readings, and the player is asked.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto

from scorekeeper.rules.cards.card import ACE, KING, QUEEN, Card
from scorekeeper.rules.sentences.meanings import GRAMMAR, VERBS, Meaning, meanings
from scorekeeper.rules.sentences.pieces import Piece
from scorekeeper.rules.text import APOSTROPHES, word_key

_MOST_OF_A_RANK = 4
_SPADE_OR_PLURAL = re.compile("([2-9]|10|[ajqk])s")
_NOUNS = meanings(
    "set run meld legal knock rummy special flush suit_flush figure_flush royal_flush piccolo"
)
_BREAKS = meanings("and stop")
_NOTHING = Piece("", (0, 0))


class _Is(Enum):
    CARD = auto()
    WORD = auto()
    UNKNOWN = auto()
    COUNT = auto()
    CARD_OR_WORD = auto()
    CARD_OR_COUNT = auto()


def readings(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Settle each piece as a word or a card, and write out cards that are counted.

    Where that is in doubt there are two readings, and the one with every card as typed is second.
    """
    settled = [_settle(at, pieces) for at in range(len(pieces))]
    for at in range(len(pieces) - 3):
        # "1 king 2 joker" is no row of four, though each count has a rank on either side.
        if all(_may_count(*pieces[first : first + 2]) for first in (at, at + 2)):
            settled[at] = settled[at + 2] = _Is.CARD_OR_COUNT
    in_doubt = {_Is.CARD_OR_WORD, _Is.CARD_OR_COUNT} & set(settled)
    spoken = _read(pieces, settled, {_Is.CARD_OR_WORD: _Is.WORD, _Is.CARD_OR_COUNT: _Is.COUNT})
    return [spoken, _read(pieces, settled, dict.fromkeys(in_doubt, _Is.CARD))][: 1 + bool(in_doubt)]


def _read(pieces: Sequence[Piece], settled: Sequence[_Is], chosen: dict[_Is, _Is]) -> list[Piece]:
    read: list[Piece] = []
    count = 0
    for piece, found in zip(pieces, settled, strict=True):
        found = chosen.get(found, found)
        if count:
            cards = " + ".join([str(Card(_rank(piece) or 0))] * count)
            span = (read.pop().span[0], piece.span[1])
            read.append(Piece(piece.typed, span, card=f"+ {cards} +", count=count))
            count = 0
        elif found is _Is.COUNT:
            count = _count(piece)
            read.append(piece)
        elif found is _Is.UNKNOWN:
            read.append(Piece(piece.typed, piece.span))
        else:
            read.append(piece.as_card() if found is _Is.CARD else piece.as_word())
    return read


def _settle(at: int, pieces: Sequence[Piece]) -> _Is:
    """Decide from its neighbours whether a piece is a card, a word or a count."""
    before, piece, after, later = (
        pieces[n] if 0 <= n < len(pieces) else _NOTHING for n in range(at - 1, at + 3)
    )
    if counted := _as_count(before, piece, after, later):
        return counted
    # In "is 2s 3s as a run" there is no verb for an "as" to follow.
    has_verb = any(other.meanings & (VERBS | meanings("worth")) for other in pieces)
    if before.card and word_key(piece.typed).startswith("as ") and not has_verb:
        return _Is.UNKNOWN
    if not piece.card or piece.plural:
        return _Is.WORD
    if _is_no_card(before, piece, after):
        return _Is.UNKNOWN
    if not piece.meanings:
        goes_on = after is not _NOTHING and not (after.card or after.meanings & _BREAKS)
        # "5h 5s as well" may hold the ace of spades, as "5h 5s as may I call" does.
        return _Is.CARD_OR_WORD if piece.typed == "as" and before.card and goes_on else _Is.CARD
    if Meaning.ARTICLE in piece.meanings:
        has_words = any(p.is_unknown or (p.meanings - GRAMMAR and not p.card) for p in pieces)
        return _as_article(pieces[:at], piece, pieces[at + 1 :], has_words)
    if Meaning.SET in piece.meanings:
        # Hungarian "hármas" is a three, and three cards too: "pikk 10 bubi dáma hármas".
        is_next_up = before.is_rank and _rank(before) == _count(piece) - 1
        ends_a_row = before.card and not (before.is_suit or is_next_up)
        return _Is.CARD_OR_WORD if ends_a_row else _Is.CARD
    # Hungarian "ha" (if) is the ace of hearts among cards that have their suits first.
    suit_first = any(len(p.parts) > 1 and p.parts[0].rank is None for p in (before, after))
    return _Is.CARD if suit_first or piece.typed.isupper() else _Is.WORD


def _rank(piece: Piece) -> int | None:
    return piece.parts[0].rank if piece.parts else None


def _count(piece: Piece) -> int:
    return piece.count or ((_rank(piece) or 0) if piece.is_number else 0)


def _is_no_card(before: Piece, piece: Piece, after: Piece) -> bool:
    """A count of cards that are not named, as in "may I take two", or a plural such as "4's"."""
    if _SPADE_OR_PLURAL.fullmatch(piece.card):
        return not _count(before) and any(mark in piece.typed for mark in APOSTROPHES)
    ties = meanings("and with of to article")
    is_alone = not any(each.card or each.meanings & ties for each in (before, after))
    return bool(piece.count) and not piece.meanings and is_alone


def _may_count(number: Piece, rank: Piece) -> bool:
    is_few = number.card.isdigit() and 0 < _count(number) <= _MOST_OF_A_RANK
    return is_few and rank.is_rank and len(rank.card) > 2


def _as_count(before: Piece, piece: Piece, after: Piece, later: Piece) -> _Is | None:
    """Whether it says how many there are of the rank after it."""
    if not 0 < _count(piece) <= _MOST_OF_A_RANK or Meaning.ARTICLE in piece.meanings:
        return None
    if piece.card and Meaning.SET in piece.meanings:
        return None
    if after.plural:
        return _Is.COUNT
    if (before.is_rank and not before.meanings) or before.is_suit:
        return None  # one of a row: "ace two king", "kőr 2 király"
    if _SPADE_OR_PLURAL.fullmatch(after.card) and _count(piece) > ACE:
        if piece.count:
            return None if len(later.parts) > 1 else _Is.COUNT  # "pair 7s 7h"
        # "2 4S" is how a hand is written out.
        return None if after.typed.endswith("S") else _Is.CARD_OR_COUNT
    # A number is a rank's name only as "7-es" or "hetes" is, and "2 K" is a list.
    is_figure = after.is_number and not after.card.endswith("s")
    is_named = after.is_rank and not is_figure and not after.meanings - {Meaning.SET}
    if not is_named or not (piece.count or len(after.card) > 2):
        return None
    if not piece.card:
        return None if later.is_suit else _Is.COUNT
    if later.is_rank and not later.meanings:
        return None  # the start of a row: "4 joker 6"
    if later.is_suit or Meaning.OF in later.meanings:
        return None  # "2 joker of hearts"
    return _Is.COUNT if piece.count and not later.card else _Is.CARD_OR_COUNT


def _as_article(
    earlier: Sequence[Piece], piece: Piece, rest: Sequence[Piece], has_words: bool
) -> _Is:
    """Whether "a", "one" or "egy" is an ace."""
    before, after = earlier[-1] if earlier else _NOTHING, rest[0] if rest else _NOTHING
    is_first = not earlier or Meaning.STOP in before.meanings
    is_capital = piece.typed == "A"
    if word_key(piece.typed) == "a" and piece.typed != "a" and not (is_capital and is_first):
        return _Is.CARD  # "Á", or a capital in the middle of a sentence
    in_a_row = before.is_suit or (before.is_rank and not before.meanings)
    if not after.card:
        return _at_the_end(earlier, piece, after, in_a_row)
    row: list[Piece] = []
    for following in rest:
        if not following.card:
            break
        row.append(following)
    ranks = [_rank(following) if following.is_rank else None for following in row]
    if in_a_row:
        return _Is.CARD_OR_WORD if after.is_suit else _Is.CARD
    if ranks[:2] in ([2, 3], [KING, QUEEN]) or (ranks[0] == ACE and len(after.card) == 1):
        return _Is.CARD
    is_bare = after.is_rank and (len(after.card) <= 2 or after.is_number)
    if after.is_suit:
        return _Is.WORD
    if not has_words:
        if is_capital or (is_bare and row[1:]):
            return _Is.CARD if is_bare or len(after.parts) > 1 or row[1:] else _Is.CARD_OR_WORD
        return _Is.CARD_OR_WORD if is_bare or len(after.parts) > 1 else _Is.WORD
    if None in ranks or (not row[1:] and not (is_capital and is_bare)):
        return _Is.WORD
    ends_in_a_suit = rest[len(row) :] and Meaning.OF in rest[len(row)].meanings
    if is_capital and row[1:] and is_bare:
        return _Is.CARD
    return _Is.WORD if ends_in_a_suit else _Is.CARD_OR_WORD


def _at_the_end(earlier: Sequence[Piece], piece: Piece, after: Piece, in_a_row: bool) -> _Is:
    """Decide whether an article with no card after it is an ace."""
    if word_key(piece.typed) != "a":
        # "joker אחד" is one joker, and "kőr egy" an ace.
        before = earlier[-1] if earlier else _NOTHING
        if before.is_suit or (Meaning.ARTICLE in before.meanings and not after.meanings & _NOUNS):
            return _Is.CARD
        # "A five, a two and one" ends with an ace, or with one more card.
        return _Is.UNKNOWN if before.meanings & meanings("and with") else _Is.WORD
    if after is _NOTHING or after.meanings & {*_BREAKS, Meaning.OF}:
        return _Is.CARD
    if not in_a_row:
        return _Is.WORD
    row = [_rank(before) for before in earlier[-3:] if before.is_rank]
    if row == [QUEEN, KING]:
        return _Is.CARD  # nobody asks whether two cards are "a run"
    return _Is.WORD if after.meanings & _NOUNS or after.is_unknown else _Is.CARD_OR_WORD
