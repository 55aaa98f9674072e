"""What a hand is in any game: who ended it, who reported what, and who sat it out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from scorekeeper.rules.cards.card import JOKER, KING, SUITS, Card, Cards, check_pack
from scorekeeper.rules.cards.notation import ShownCards, read_shown
from scorekeeper.rules.fields import NAMED_TWICE, FieldReader, within
from scorekeeper.rules.reasons import N_, Illegal, Phrase, Reason, Refusal
from scorekeeper.rules.scoring.moves import MOST_POINTS, Mismatch, Move, figures
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import IS_OUT, NOT_PLAYING, GameState

SITS_OUT = N_("Sits out")

NO_FIGURE = Phrase(
    "hand.no_report",
    "%(name)s has no total. Type it, even if it is 0, or choose “Sits out”.",
    "sitting-out",
)
NOW_IN = Phrase(
    "hand.now_in", "%(name)s has no score for this hand, so sits it out.", "corrections"
)
NOW_OUT = Phrase(
    "hand.now_out",
    "%(name)s was out by this hand. Their cards still decide it, but they score and pay nothing.",
    "corrections",
)
NEEDS_TWO = Phrase("hand.needs_two", "A hand needs two players.", "sitting-out")
SAT_OUT = Phrase("hand.sat_out", "%(name)s sits this hand out.", "sitting-out")
DISAGREE = Phrase("hand.disagree", "These cards count %(count)s, not %(total)s.", "values")


class LaidOut(NamedTuple):
    """One player's cards so far, in their best melds."""

    melds: list[Cards]
    loose: Cards
    total: int
    finish: str | None = None  # the best that they allow
    verdict: Reason | None = None  # on that, once the hand is whole


@dataclass(frozen=True, kw_only=True)
class Hand(Move):
    """One hand: who ended it, and each player's total or cards. Each game has a subclass.

    The class methods tell the forms what a player may report under some house rules.
    """

    TYPE = "hand"
    LABEL = N_("Hand")
    ENDED_BY_FIELD: ClassVar[str]  # the field that names who ended the hand
    ENDED_BY_LABEL: ClassVar[str]
    ASK_WHO_ENDED: ClassVar[str]
    FINISH_FIELD: ClassVar[str | None] = None  # the field that says how, if there is a choice
    HAS_MELDS: ClassVar[bool] = False  # then a whole hand is counted by `lay_out`
    # The fields that list players with no total, and the label of each.
    ABSENCES: ClassVar[Mapping[str, str]] = {"sat_out": SITS_OUT}
    ABSENT: ClassVar[Mapping[str, Phrase]] = {
        "sat_out": Phrase("hand.absent", "%(name)s (sat out)")
    }

    totals: Mapping[str, int]
    sat_out: tuple[str, ...] = ()
    cards: Mapping[str, str] = field(default_factory=dict)
    # Those who played it although a correction has since put them out. They raise no flag.
    as_played: tuple[str, ...] = ()

    @classmethod
    def read_figures(cls, fields: FieldReader) -> dict[str, Any]:
        """Read the fields that every game's hand has, as arguments for its class."""
        totals, cards = fields.by_name("totals", int), fields.by_name("cards", str)
        for name, total in totals.items():
            within(total, -MOST_POINTS, MOST_POINTS, "totals", name)
        for name, text in cards.items():
            with attributed_to(name):
                cards[name] = str(read_shown(text))
        absences = {key: fields.names(key) for key in cls.ABSENCES}
        return {
            "totals": totals,
            "cards": cards,
            "as_played": fields.names("as_played"),
            **absences,
        }

    @classmethod
    def finish_choices(cls, rules: Any) -> Mapping[str, str]:
        """The ways to end a hand, with their labels."""
        return {}

    @classmethod
    def highest(cls, rules: Any, players: int) -> int:
        """The highest total that a player can report."""
        raise NotImplementedError

    @classmethod
    def lowest(cls, rules: Any, players: int) -> int:
        """The lowest total that a player can report."""
        return 0

    @classmethod
    def most_cards(cls, rules: Any) -> int:
        """How many cards a player can hold when the hand ends."""
        raise NotImplementedError

    @classmethod
    def decks(cls, rules: Any, players: int) -> int:
        """How many decks make the pack that this many play with."""
        raise NotImplementedError

    @classmethod
    def card_value(cls, card: Card, rules: Any) -> int:
        """What a card counts when it is in no meld."""
        raise NotImplementedError

    @classmethod
    def card_values(cls, rules: Any) -> dict[Card, int]:
        """The value of each rank and the joker. Where a rank's suits differ, of each card."""
        values: dict[Card, int] = {}
        for rank in range(1, KING + 1):
            suited = {Card(rank, suit): cls.card_value(Card(rank, suit), rules) for suit in SUITS}
            value, *others = set(suited.values())
            values |= suited if others else {Card(rank): value}
        return values | {JOKER: cls.card_value(JOKER, rules)}

    @classmethod
    def count(cls, shown: ShownCards, rules: Any, finish: str | None) -> int:
        """The total of one player's cards. `finish` is given for whoever ended the hand."""
        raise NotImplementedError

    @classmethod
    def lay_out(cls, shown: ShownCards, rules: Any) -> LaidOut:
        """Meld any number of one player's cards, in a game that has melds."""
        raise NotImplementedError

    @classmethod
    def ending_totals(cls, finish: str) -> tuple[int, ...]:
        """The few totals that this finish can leave, each of which gets a button."""
        return ()

    @classmethod
    def highest_ending_total(cls, rules: Any, finish: str | None) -> int | None:
        """The highest total that whoever ended the hand can report, or None if they report none."""
        raise NotImplementedError

    @classmethod
    def penalty_for(cls, refusal: Refusal, rules: Any) -> int | None:
        """The points to offer as an adjustment where this refusal is for a false call."""
        return None

    @classmethod
    def false_call(cls, name: str, points: int) -> dict[str, Any] | None:
        """The entry that penalises a false call. None in a game that has none."""
        return None

    @property
    def ended_by(self) -> str:
        """Who called or finished."""
        name: str = getattr(self, self.ENDED_BY_FIELD)
        return name

    @property
    def dealt_in(self) -> list[str]:
        """Everyone who played this hand."""
        return list(dict.fromkeys([self.ended_by, *self.totals, *self.cards]))

    def absence(self, name: str) -> str | None:
        """Return why this player has no total, as a key of `ABSENCES`, or None."""
        return next((key for key in self.ABSENCES if name in getattr(self, key)), None)

    def shown(self) -> dict[str, ShownCards]:
        """Return the cards of each player who gave them."""
        return {name: read_shown(text) for name, text in self.cards.items()}

    def described_figures(self) -> list[Reason]:
        """Each player's figure, cards or absence, to describe the hand with."""
        given: dict[str, object] = {name: shown.cards for name, shown in self.shown().items()}
        given |= self.totals
        absent = [self.ABSENT[key](name=n) for key in self.ABSENCES for n in getattr(self, key)]
        return figures(given) + absent

    def to_json(self) -> dict[str, Any]:
        entry = super().to_json()
        first = ["type", self.ENDED_BY_FIELD, *([self.FINISH_FIELD] if self.FINISH_FIELD else [])]
        return {key: entry[key] for key in first} | entry

    def mismatches(self, state: GameState) -> list[Mismatch]:
        dealt_in = self.dealt_in
        accounted_for = {self.ended_by, *self.totals, *self.cards}
        for key in self.ABSENCES:
            for name in getattr(self, key):
                if name in accounted_for:
                    raise Illegal(NAMED_TWICE(name=name), key, name)
                accounted_for.add(name)
        found = []
        for name in dealt_in:
            if not state.is_in(name) and name not in self.as_played:
                refused = (IS_OUT if name in state.totals else NOT_PLAYING)(name=name)
                found.append(Mismatch(Illegal(refused, "totals", name), NOW_OUT(name=name)))
        for name in state.players_in:
            if name not in accounted_for:
                refusal = Illegal(NO_FIGURE(name=name), "totals", name)
                found.append(Mismatch(refusal, NOW_IN(name=name)))
        for name in self.sat_out:
            if name not in state.totals:
                found.append(Mismatch(Illegal(NOT_PLAYING(name=name), "sat_out"), None))
        if not found and len(dealt_in) < 2:
            raise Illegal(NEEDS_TWO())
        return found

    def record_reports(
        self, state: GameState, outcome: Outcome, counts: Mapping[str, Reason]
    ) -> None:
        """Number the hand and copy the reports to its cells. `counts` say how cards add up."""
        dealt_in = self.dealt_in
        state.hands += 1
        outcome.hand = state.hands
        for name in dealt_in:
            cell = outcome.cell(name)
            cell.figure, cell.cards = self.totals.get(name), self.cards.get(name)
            cell.explain(counts.get(name))
            if not state.is_in(name):
                cell.explain(NOW_OUT(name=name), "not_in")
        for name in state.players_in:
            if name not in dealt_in:
                outcome.cell(name).explain(SAT_OUT(name=name), "sat_out")

    def require_pack(self, rules: Any) -> None:
        """Refuse the hand if the cards shown could not all come from one pack."""
        seen: list[Card] = []
        for name, shown in self.shown().items():
            seen += shown.cards
            with attributed_to(name):
                check_pack(seen, self.decks(rules, len(self.dealt_in)))

    def require_agreement(self, counted: Mapping[str, int]) -> None:
        """Refuse a total that is not what the same player's cards count."""
        for name, count in counted.items():
            if self.totals.get(name, count) != count:
                raise Illegal(DISAGREE(count=count, total=self.totals[name]), "totals", name)


@contextmanager
def attributed_to(name: str) -> Iterator[None]:
    """Tie a refusal to one player's report."""
    try:
        yield
    except Refusal as refusal:
        refusal.field, refusal.player = "totals", name
        raise
