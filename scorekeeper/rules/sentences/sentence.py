"""Reads a text once, into its cards, whose they are, and what each other word means."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from scorekeeper.rules.cards.card import Cards
from scorekeeper.rules.cards.notation import LONGEST_TEXT, read_shown
from scorekeeper.rules.cards.spellings import fold
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.sentences.counts import readings
from scorekeeper.rules.sentences.meanings import (
    GRAMMAR,
    PEOPLE,
    VERBS,
    Meaning,
    Meanings,
    meanings,
)
from scorekeeper.rules.sentences.pieces import BETWEEN_CARDS, Piece, cut

ME, SOMEONE = "me", "someone"

_LINKS = meanings("and with of")
_WITHIN_CARDS = _LINKS | meanings("article object")
# Alone among words these are words, though they spell a card: "as", "ah", "I'd".
_LOOKS_LIKE_A_WORD = re.compile("[a-z]|[abdt][shdc]|[shdc][abdt]")


@dataclass(frozen=True, slots=True)
class Mention:
    """Cards that are named together, or a figure.

    `parts` are its stretches between commas and links. `whose` is `ME`, `SOMEONE`, a name, or
    empty where nobody is named. `verbs` are what its clause says is done.
    """

    text: str
    span: tuple[int, int]
    parts: tuple[str, ...] = ()
    counted: bool = False
    whose: str = ""
    verbs: Meanings = frozenset()

    @property
    def cards(self) -> Cards:
        """Empty where they cannot be read. A ruling on `text` then says why."""
        try:
            return read_shown(self.text).cards
        except Refusal:
            return ()

    @property
    def figure(self) -> int | None:
        number = self.text.replace("−", "-")
        return int(number) if re.fullmatch("-?[0-9]+", number) else None

    @property
    def has_suit(self) -> bool:
        return any(card.suit for card in self.cards)


@dataclass
class Clause:
    """`subject` is the person that it names itself, and `who` that or else the last one named."""

    subject: str = ""
    who: str = ""
    verbs: set[Meaning] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    mentions: tuple[Mention, ...]
    words: tuple[Piece, ...]  # all that is not in a mention
    clauses: tuple[Clause, ...]

    @property
    def meanings(self) -> Meanings:
        return frozenset().union(*(word.meanings for word in self.words))

    def says(self, names: str) -> bool:
        """Has it a word with any of these meanings?"""
        return bool(self.meanings & meanings(names))

    def left_over(self, accounted_for: Meanings) -> list[str]:
        """The words that are unknown, or that mean something more than this."""
        known = GRAMMAR | PEOPLE | accounted_for
        left = (word.typed for word in self.words if not word.meanings or word.meanings - known)
        return list(dict.fromkeys(left))

    @property
    def unknown(self) -> list[str]:
        return self.left_over(frozenset(Meaning))

    @property
    def cards(self) -> Cards:
        return tuple(card for mention in self.mentions for card in mention.cards)

    def named(self, players: Iterable[str]) -> list[str]:
        return [name for name in players if any(word.name == fold(name) for word in self.words)]

    @property
    def is_just_cards(self) -> bool:
        return not self.left_over(frozenset())

    @property
    def holds_cards(self) -> bool:
        """A rank that is only talked about, as in "a joker in a pair", is no card on the table."""
        is_alone = all(word.meanings & meanings("article and stop") for word in self.words)
        if is_alone and len(self.mentions) == 1:
            (only,) = self.mentions
            is_a_word = len(only.text) > len("JK") and only.text.isalpha() and not only.has_suit
            return not is_a_word and (only.figure is None or bool(only.cards))
        return any(
            mention.has_suit
            or len([card for card in mention.cards if card.rank or not mention.counted]) > 1
            or (not mention.cards and mention.figure is None and len(mention.text.split()) > 2)
            for mention in self.mentions
        )

    @property
    def one_mention(self) -> Mention | None:
        """Its cards, where it speaks of one lot of them and of one person at most."""
        people = {clause.who == ME for clause in self.clauses if clause.who}
        return self.mentions[0] if len(self.mentions) == 1 and len(people) < 2 else None

    def doing(self, verbs: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.verbs & meanings(verbs)]

    @property
    def topic(self) -> str:
        """The text without its suited cards, which say nothing of the rule that is meant."""
        return self._with((each.span, "") for each in self.mentions if each.has_suit)

    @property
    def without_cards(self) -> str:
        return self._with((each.span, "") for each in self.mentions if each.cards)

    @property
    def written_out(self) -> str:
        """The text with each card as its code, which can be read in only this way."""
        plain = [each for each in self.mentions if each.cards and "/" not in each.text]
        cards = [(each.span, "+".join(map(str, each.cards))) for each in plain]
        starts = {each.span[0] for each in plain}
        articles = [
            (word.span, "")
            for word in self.words
            if Meaning.ARTICLE in word.meanings and word.span[1] + 1 in starts
        ]
        return self._with(cards + articles)

    def _with(self, replaced: Iterable[tuple[tuple[int, int], str]]) -> str:
        text = self.text
        for (start, end), new in sorted(replaced, reverse=True):
            text = f"{text[:start]} {new} {text[end:]}"
        return " ".join(text.split())


def read_sentence(text: str, names: Collection[str] = ()) -> list[Sentence]:
    """Its reading, or two where a word could also be a card. `names` are the players'."""
    text = text[: LONGEST_TEXT + 1]
    return [sentence_of(text, pieces) for pieces in readings(cut(text, names))]


def sentence_of(text: str, pieces: Sequence[Piece]) -> Sentence:
    items = list(_mentions(pieces))
    clauses = _clauses(items)
    mentions = [
        replace(mention, whose=clause.who, verbs=frozenset(clause.verbs))
        for clause in clauses
        for mention in clause.mentions
    ]
    words = [item for item in items if isinstance(item, Piece)]
    return Sentence(text, tuple(mentions), tuple(words), tuple(clauses))


def _mentions(pieces: Sequence[Piece]) -> Iterator[Mention | Piece]:
    """Gather the cards that belong together, and pass the words through."""
    stretches = [list(group) for _, group in groupby(_figures_apart(pieces), _is_card)]
    gathered: list[list[Piece]] = []  # cards, and the words between them, in turn
    for at, stretch in enumerate(stretches):
        if _is_card(stretch[0]) or (
            gathered and stretches[at + 1 :] and _joins(*stretches[at - 1 : at + 3])
        ):
            gathered.append(stretch)
        else:
            yield from _mention(gathered, pieces)
            gathered = []
            for piece in stretch:
                yield Mention(piece.card, piece.span) if piece.card else piece
    yield from _mention(gathered, pieces)


def _is_card(piece: Piece) -> bool:
    return bool(piece.card) and not piece.meanings


def _figures_apart(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Mark the number of "5 points", so that it joins no cards. That of "kőr 5 6 7 lappal" does."""
    for at, piece in enumerate(pieces):
        has_unit = any(Meaning.UNIT in after.meanings for after in pieces[at + 1 : at + 2])
        in_a_row = at > 0 and (pieces[at - 1].is_rank or pieces[at - 1].is_suit)
        if has_unit and not in_a_row and piece.is_rank and piece.parts[0].is_number:
            yield replace(piece, card=str(piece.parts[0].rank), meanings=meanings("unit"))
        else:
            yield piece


def _joins(
    left: Sequence[Piece],
    between: Sequence[Piece],
    right: Sequence[Piece],
    after: Sequence[Piece] = (),
) -> bool:
    if any(piece.card or not piece.meanings for piece in between):
        return False
    if after and Meaning.TOP in after[0].meanings:
        return False  # "8d 8s with the 8s on top"
    meant = frozenset().union(*(piece.meanings for piece in between))
    if Meaning.TO in meant:
        return len(between) == 1 and left[-1].is_rank and right[0].is_rank
    if not (left[-1].parts and right[0].parts) and not (left[-1].count or right[0].count):
        # A total stands among cards only as a hand of a showdown.
        return between[0].typed in ("/", ";", "\n")
    return meant <= _WITHIN_CARDS and bool(meant & _LINKS)


def _mention(
    gathered: Sequence[Sequence[Piece]], every: Sequence[Piece]
) -> Iterator[Mention | Piece]:
    if not gathered:
        return
    cards = [piece for stretch in gathered[::2] for piece in stretch]
    if _only_look_like_cards(cards, every):
        yield from (piece.as_word() for stretch in gathered for piece in stretch)
        return
    parts = [" ".join(piece.card for piece in stretch) for stretch in gathered[::2]]
    text = parts[0]
    for before, between, part in zip(gathered[::2], gathered[1::2], parts[1:], strict=False):
        text += f" {_mark(before, between)} {part}"
    span = (cards[0].span[0], cards[-1].span[1])
    yield Mention(text, span, tuple(parts), any(piece.count for piece in cards))


def _only_look_like_cards(cards: Sequence[Piece], every: Sequence[Piece]) -> bool:
    """Suits with no rank, "four clubs", or an "as" in a text that holds no other card."""
    if all(piece.is_suit for piece in cards):
        return True
    if len(cards) == len(every) or len(cards) > 2:
        return False
    if any(part.suit for piece in every if piece not in cards for part in piece.parts):
        return False
    if len(cards) == 1:
        return len(cards[0].card) <= 2 and bool(_LOOKS_LIKE_A_WORD.fullmatch(cards[0].typed))
    number, suit = cards
    is_linked = every.index(suit) > every.index(number) + 1
    return (
        number.is_rank
        and number.parts[0].is_number
        and suit.is_suit
        and not is_linked
        and (
            (number.parts[0].is_spelled_out and suit.card.isascii())
            or suit.card.endswith(("s", "ים", "ות"))
        )
        and len(suit.card) > 1
    )


def _mark(before: Sequence[Piece], between: Sequence[Piece]) -> str:
    """What stands for the words between two stretches of cards, for `read_shown`."""
    meant = frozenset().union(*(piece.meanings for piece in between))
    marks = [piece.typed for piece in between if BETWEEN_CARDS.fullmatch(piece.typed)]
    if Meaning.TO in meant:
        return "-"
    # In "5 6 of hearts and a king" the king has no part in the suit.
    has_suit = any(part.suit for piece in before for part in piece.parts)
    apart = Meaning.WITH in meant or (Meaning.ARTICLE in meant and has_suit)
    return " ".join([*marks[:1], *["+"] * apart])


def _clauses(items: Sequence[Mention | Piece]) -> list[Clause]:
    clauses = [Clause()]
    for item in items:
        clause = clauses[-1]
        if isinstance(item, Mention):
            clause.mentions.append(item)
            continue
        person, verbs = _person(item), item.meanings & VERBS
        is_begun = bool(clause.verbs or clause.mentions)
        is_whole = clause.verbs and clause.mentions
        another_person = person and (
            not _may_be_one(person, clause.subject) if clause.subject else is_whole
        )
        another_verb = verbs and is_whole
        ends = item.meanings & meanings("and stop")
        if is_begun and (ends or another_person or another_verb):
            clauses.append(clause := Clause(who=clause.who))
        if person and (person != SOMEONE or clause.subject in ("", ME)):
            clause.subject = clause.who = person
        clause.verbs |= verbs
    return clauses


def _person(word: Piece) -> str:
    if Meaning.ME in word.meanings:
        return ME
    return word.name or (SOMEONE if Meaning.OTHER in word.meanings else "")


def _may_be_one(one: str, other: str) -> bool:
    return one == other or (SOMEONE in (one, other) and ME not in (one, other))
