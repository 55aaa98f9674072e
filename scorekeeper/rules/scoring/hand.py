"""What a hand is in any game: who ended it, who reported what, and who sat it out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import Shown, read_shown
from scorekeeper.rules.cards.pack import check_pack
from scorekeeper.rules.fields import NAMED_TWICE, Fields, within
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Refusal
from scorekeeper.rules.scoring.arrangements import figures
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import MOST_POINTS, Misfit, Move
from scorekeeper.rules.scoring.score import IS_OUT, NOT_PLAYING, Score

SITS_OUT = N_("Sits out")

NO_REPORT = Phrase(
    "hand.no_report",
    "%(name)s has no total. Type it, even if it is 0, or choose “Sits out”.",
    "sitting-out",
)
NOW_IN = Phrase(
    "hand.now_in", "%(name)s is in but has no report here, so sits this hand out.", "corrections"
)
NOW_OUT = Phrase(
    "hand.now_out",
    "%(name)s is not in at this hand: the cards still decide it, but score and pay nothing.",
    "corrections",
)
NEEDS_TWO = Phrase("hand.needs_two", "A hand needs two players.", "sitting-out")
SAT_OUT = Phrase("hand.sat_out", "%(name)s sits this hand out.", "sitting-out")
DISAGREE = Phrase("hand.disagree", "These cards count %(count)s, not %(total)s.", "values")


@dataclass(frozen=True, kw_only=True)
class Hand(Move):
    TYPE = "hand"
    LABEL = N_("Hand")
    LEADER: ClassVar[str]  # the field that names who ended the hand
    LEADER_LABEL: ClassVar[str]
    ASK_LEADER: ClassVar[str]
    WAY: ClassVar[str | None] = None  # the field that says how, if there is a choice
    # The fields that list players with no total, and the label of each.
    ABSENCES: ClassVar[Mapping[str, str]] = {"sat_out": SITS_OUT}

    totals: Mapping[str, int]
    sat_out: tuple[str, ...] = ()
    cards: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read_reports(cls, fields: Fields) -> dict[str, Any]:
        totals, cards = fields.by_name("totals", int), fields.by_name("cards", str)
        for name, total in totals.items():
            within(total, -MOST_POINTS, MOST_POINTS, "totals", name)
        for name, text in cards.items():
            with blamed(name):
                cards[name] = str(read_shown(text))
        absences = {key: fields.names(key) for key in cls.ABSENCES}
        return {"totals": totals, "cards": cards, **absences}

    @classmethod
    def ways(cls, rules: Any) -> Mapping[str, str]:
        """The ways to end a hand, with their labels."""
        return {}

    @classmethod
    def highest(cls, rules: Any, players: int) -> int:
        """The highest total that a player can report."""
        raise NotImplementedError

    @classmethod
    def highest_for_leader(cls, rules: Any, way: str | None) -> int | None:
        """The same for whoever ended the hand. None where they report no total."""
        raise NotImplementedError

    @classmethod
    def penalty_for(cls, refusal: Refusal, rules: Any) -> int | None:
        """The points to offer as an adjustment where this refusal is for a false call."""
        return None

    @property
    def leader(self) -> str:
        name: str = getattr(self, self.LEADER)
        return name

    @property
    def dealt_in(self) -> list[str]:
        return list(dict.fromkeys([self.leader, *self.totals, *self.cards]))

    def absence(self, name: str) -> str | None:
        return next((key for key in self.ABSENCES if name in getattr(self, key)), None)

    def shown(self) -> dict[str, Shown]:
        return {name: read_shown(text) for name, text in self.cards.items()}

    def reports(self) -> list[Reason]:
        """Each player's figure, cards or absence, to describe the hand with."""
        given: dict[str, object] = {name: shown.cards for name, shown in self.shown().items()}
        given |= self.totals
        for key, label in self.ABSENCES.items():
            given |= dict.fromkeys(getattr(self, key), Label(label))
        return figures(given)

    def to_json(self) -> dict[str, Any]:
        entry = super().to_json()
        first = ["type", self.LEADER, *([self.WAY] if self.WAY else [])]
        return {key: entry[key] for key in first} | entry

    def misfits(self, score: Score) -> list[Misfit]:
        dealt_in = self.dealt_in
        reported = {self.leader, *self.totals, *self.cards}
        for key in self.ABSENCES:
            for name in getattr(self, key):
                if name in reported:
                    raise Illegal(NAMED_TWICE(name=name), key, name)
                reported.add(name)
        found = []
        for name in dealt_in:
            if not score.is_in(name):
                refused = (IS_OUT if name in score.totals else NOT_PLAYING)(name=name)
                found.append(Misfit(Illegal(refused, "totals", name), NOW_OUT(name=name)))
        for name in score.players_in:
            if name not in reported:
                refusal = Illegal(NO_REPORT(name=name), "totals", name)
                found.append(Misfit(refusal, NOW_IN(name=name)))
        for name in self.sat_out:
            if name not in score.totals:
                found.append(Misfit(Illegal(NOT_PLAYING(name=name), "sat_out"), None))
        if not found and len(dealt_in) < 2:
            raise Illegal(NEEDS_TWO())
        return found

    def begin(self, line: Line, counts: Mapping[str, Reason]) -> None:
        """Number the hand and copy the reports to its cells. `counts` say how cards add up."""
        score, dealt_in = line.after, self.dealt_in
        score.hands += 1
        line.hand = score.hands
        for name in dealt_in:
            cell = line.cell(name)
            cell.reported, cell.cards = self.totals.get(name), self.cards.get(name)
            cell.explain(counts.get(name))
            if not score.is_in(name):
                cell.explain(NOW_OUT(name=name), "not_in")
        for name in score.players_in:
            if name not in dealt_in:
                line.cell(name).explain(SAT_OUT(name=name), "sat_out")

    def need_pack(self, decks: int) -> None:
        """All the cards shown in one hand come from one pack."""
        seen: list[Card] = []
        for name, shown in self.shown().items():
            seen += shown.cards
            with blamed(name):
                check_pack(seen, decks)

    def need_agreement(self, counted: Mapping[str, int]) -> None:
        """A total given beside its cards must be what they count."""
        for name, count in counted.items():
            if self.totals.get(name, count) != count:
                raise Illegal(DISAGREE(count=count, total=self.totals[name]), "totals", name)


@contextmanager
def blamed(name: str) -> Iterator[None]:
    """Tie a refusal to one player's report."""
    try:
        yield
    except Refusal as refusal:
        refusal.field, refusal.player = "totals", name
        raise
