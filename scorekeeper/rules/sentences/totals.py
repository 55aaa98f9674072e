"""Reads what a player types for their hand: a total, a sum, or cards."""

import re
import unicodedata
from collections.abc import Iterable

from scorekeeper.rules.cards.notation import (
    LONGEST_TEXT,
    TERM,
    product_of,
    read_shown,
    tidy_arithmetic,
)
from scorekeeper.rules.reasons import Ambiguous, Phrase, Refusal, Unreadable
from scorekeeper.rules.sentences.meanings import LANGUAGES
from scorekeeper.rules.sentences.pieces import cut_in_language
from scorekeeper.rules.sentences.readings import readings
from scorekeeper.rules.sentences.sentence import sentence_of
from scorekeeper.rules.text import clean_text, printable, word_key

IS_A_NAME = Phrase("total.name", "%(name)s is a player. Type just a total, or cards.")
PRODUCT_AMONG_CARDS = Phrase(
    "total.product",
    "“%(text)s” could multiply, or be %(cards)s. Type only numbers, or JK for a joker.",
)
SPOKEN_OR_TYPED = Phrase(
    "cards.count_or_cards",
    "“%(text)s” could be %(one)s or %(other)s. Type each card, with commas between them.",
)

_SUM = re.compile(rf"({TERM}(?:\+{TERM})*)\+?")  # 5-6-7 is three cards
_PRODUCT = re.compile(r"\b[0-9]+ ?\* ?[0-9]+\b")


def read_total(text: str, players: Iterable[str] = ()) -> int | str | None:
    """Read a typed total or sum as a number. A blank gives None, and cards come back as typed."""
    plain = unicodedata.normalize("NFKC", clean_text(text, LONGEST_TEXT)).lower()
    if found := _SUM.fullmatch(tidy_arithmetic(plain)):
        return sum(map(product_of, found[1].split("+")))
    words = re.findall(r"[^\W\d]+", word_key(plain))
    for name in players:
        # A single letter, and JK, are cards whoever is playing.
        if len(called := word_key(name)) > 1 and called != "jk" and called in words:
            raise Unreadable(IS_A_NAME(name=name))
    if product := _PRODUCT.search(plain):
        cards = read_shown(text).cards
        if not any(card.suit for card in cards):
            raise Ambiguous(PRODUCT_AMONG_CARDS(text=printable(product[0]), cards=cards))
    if not plain:
        return None
    refuse_counts(text)
    return text


def refuse_counts(text: str) -> None:
    """Refuse cards that sound like other cards: "a 4" may hold no ace, and "2 joker" no two.

    This is for what is being typed. What was stored is read card by card, as it always was.
    """
    try:
        typed = read_shown(text)
    except Refusal:
        return  # whoever reads the cards says what is wrong
    if str(typed) == text:
        return
    for language in LANGUAGES:
        spoken = sentence_of(text, readings(cut_in_language(language, text))[0])
        cards = tuple(card for mention in spoken.mentions for card in mention.cards)
        differs = [card.rank for card in cards] != [card.rank for card in typed.cards]
        if cards and differs and spoken.is_just_cards:
            raise Ambiguous(SPOKEN_OR_TYPED(text=printable(text), one=cards, other=typed.cards))
