"""The one place where reasons, money, dates and cards become words in a reader's language."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_currency, format_decimal
from babel.support import Translations
from markupsafe import Markup, escape

from scorekeeper.rules.cards.card import ACE, JACK, KING, QUEEN, RANK_CODES, SUIT_SIGNS, SUITS, Card
from scorekeeper.rules.money import Money, coin_digits
from scorekeeper.rules.reasons import N_, Continued, Label, Reason, Sum

TRANSLATIONS = Path(__file__).parent / "translations"
# Each language under its own name, as the switch shows it.
LANGUAGES = {"en": "English", "he": "עברית", "hu": "Magyar"}

# Unicode isolates: first-strong, left-to-right, and the end of either.
FSI, LRI, PDI = "\u2068", "\u2066", "\u2069"
MINUS = "−"

RANK_NAMES = {ACE: N_("ace"), JACK: N_("jack"), QUEEN: N_("queen"), KING: N_("king")}
SUIT_NAMES = dict(
    zip(SUITS, (N_("spades"), N_("hearts"), N_("diamonds"), N_("clubs")), strict=True)
)


class Words:
    """Says things in one language: as plain text, as isolated text, or as HTML."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.locale = Locale.parse(language)
        self.rtl = self.locale.text_direction == "rtl"
        self._catalogue = Translations.load(TRANSLATIONS, [language])

    def gettext(self, text: str) -> str:
        return self._catalogue.gettext(text)

    def ngettext(self, text: str, plural: str, count: int) -> str:
        return self._catalogue.ngettext(text, plural, count)

    def say(self, fact: object) -> str:
        """A reason, or any fact of one, as text with no invisible marks."""
        return self._render(fact, _Plain(self))

    def isolated(self, fact: object) -> str:
        """As `say`, with direction isolates, for text that may mix scripts (PDF, chat)."""
        return self._render(fact, _Isolated(self))

    def html(self, fact: object) -> Markup:
        """As `say`, escaped, with names in `<bdi>` and cards as faces."""
        return Markup(self._render(fact, _Html(self)))

    def number(self, number: int, *, signed: bool = False) -> str:
        """Write a whole number with a true minus sign, and a plus if `signed`."""
        sign = MINUS if number < 0 else "+" if signed and number else ""
        return f"{sign}{abs(number)}"

    def money(self, money: Money, *, signed: bool = False) -> str:
        """Write a sum as the locale does. Show it left to right, to keep its sign in front."""
        amount = abs(money.amount)
        if money.currency == "HUF":
            text = format_decimal(amount, locale=self.locale) + "\u00a0Ft"
        else:
            # The locale places the symbol, but the decimals are ours.
            decimals = ("." + "0" * coin_digits(money.currency)).rstrip(".")
            pattern = self.locale.currency_formats["standard"].pattern.replace(".00", decimals)
            text = format_currency(
                amount, money.currency, pattern, self.locale, currency_digits=False
            )
        sign = MINUS if money.coins < 0 else "+" if signed and money.coins else ""
        return sign + text.replace("\u200e", "").replace("\u200f", "")

    def date(self, day: date) -> str:
        return format_date(day, "medium", locale=self.locale)

    def rank_letter(self, rank: int) -> str:
        """What the corner of a card shows."""
        if rank == 0:
            return "★"
        # Translators: the corner letters of jack, queen, king and ace, in that order.
        letters = self.gettext("J Q K A").split()
        return dict(zip((JACK, QUEEN, KING, ACE), letters, strict=True)).get(rank, RANK_CODES[rank])

    def card_corner(self, card: Card) -> str:
        """The card in a letter, and its suit's sign if it has one."""
        return self.rank_letter(card.rank) + _suit_sign(card)

    def card_name(self, card: Card) -> str:
        """The card as it is read aloud."""
        if card.is_joker:
            return self.gettext("joker")
        rank = self.gettext(RANK_NAMES[card.rank]) if card.rank in RANK_NAMES else str(card.rank)
        if not card.suit:
            return rank
        suit = self.gettext(SUIT_NAMES[card.suit])
        return self.gettext("%(rank)s of %(suit)s") % {"rank": rank, "suit": suit}

    def _render(self, fact: object, style: "_Plain") -> str:
        match fact:
            case Reason():
                return self._filled(self._translated(fact), fact, style)
            case Continued(sentence):
                text = self._translated(sentence)
                return self._filled(text[:1].lower() + text[1:], sentence, style)
            case Label(text):
                return style.ours(self.gettext(text))
            case str():
                return style.theirs(fact)
            case int():
                return style.figure(self.number(fact)) if fact < 0 else str(fact)
            case Money():
                return style.figure(self.money(fact))
            case Sum(terms):
                rest = "".join(f" {MINUS if t < 0 else '+'} {abs(t)}" for t in terms[1:])
                return style.figure(f"{self.number(terms[0])}{rest} = {self.number(sum(terms))}")
            case Card():
                return style.cards([fact])
            case [Card(), *_]:
                return style.cards([card for card in fact if isinstance(card, Card)])
            case [*items]:
                return self._join(items, style)
        raise TypeError(f"Not a fact: {fact!r}")

    def _translated(self, reason: Reason) -> str:
        phrase, count = reason.phrase, reason.facts.get("count")
        if phrase.plural and isinstance(count, int):
            return self.ngettext(phrase.text, phrase.plural, count)
        return self.gettext(phrase.text)

    def _filled(self, text: str, reason: Reason, style: "_Plain") -> str:
        return style.ours(text) % {k: self._render(v, style) for k, v in reason.facts.items()}

    def _join(self, items: Sequence[object], style: "_Plain") -> str:
        said = [self._render(item, style) for item in items]
        # Hebrew's "and" is a prefix, which takes a hyphen before any other script or a figure.
        if self.language == "he" and len(items) > 1 and not "א" <= self.say(items[-1])[:1] <= "ת":
            said[-1] = "־" + said[-1]
        # Joined as a pair, or English would get a comma before its "and".
        return format_list(
            [", ".join(said[:-1]), *said[-1:]] if said[1:] else said, locale=self.locale
        )


class _Plain:
    """Sets each part of a sentence as plain text. `ours` is our wording, `theirs` a user's."""

    ours: Callable[[str], str] = staticmethod(str)

    def __init__(self, words: Words) -> None:
        self.words = words

    def theirs(self, text: str) -> str:
        return text

    def figure(self, text: str) -> str:
        return text

    def cards(self, cards: Sequence[Card]) -> str:
        faces = (
            "JK" if c.is_joker else self.words.rank_letter(c.rank) + SUIT_SIGNS.get(c.suit, "")
            for c in cards
        )
        return self.figure(" ".join(faces))


class _Isolated(_Plain):
    """Sets users' text and figures between direction isolates."""

    def theirs(self, text: str) -> str:
        return FSI + text + PDI

    def figure(self, text: str) -> str:
        return LRI + text + PDI


class _Html(_Plain):
    """Sets each part of a sentence as escaped HTML."""

    ours = staticmethod(lambda text: str(escape(text)))

    def theirs(self, text: str) -> str:
        return f"<bdi>{escape(text)}</bdi>"

    def figure(self, text: str) -> str:
        return f'<bdi dir="ltr" class="figure">{escape(text)}</bdi>'

    def cards(self, cards: Sequence[Card]) -> str:
        return f'<bdi dir="ltr" class="cards">{"".join(map(self._face, cards))}</bdi>'

    def _face(self, card: Card) -> str:
        colour = "joker" if card.is_joker else "red" if card.suit in ("H", "D") else "black"
        return (
            f'<span class="card {colour}" role="img" '
            f'aria-label="{escape(self.words.card_name(card))}">'
            f"<b>{self.words.rank_letter(card.rank)}</b><i>{_suit_sign(card)}</i></span>"
        )


def _suit_sign(card: Card) -> str:
    # U+FE0E keeps phones from drawing the suit as an emoji.
    return SUIT_SIGNS[card.suit] + "\ufe0e" if card.suit else ""


@cache
def words_in(language: str = "en") -> Words:
    """Return the `Words` for a language, loading its catalogue once."""
    return Words(language)
