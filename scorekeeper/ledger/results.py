"""A result: how one game ended, whether it was played here or is only remembered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Self

from scorekeeper.ledger.tallies import Tally
from scorekeeper.rules.fields import within
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.moves import MOST_POINTS

TOO_FEW = Phrase("result.too_few", "A result needs the totals of two players or more.")
SOME_PLACES = Phrase("result.some_places", "Give a place for every player, or for none.")


@dataclass(frozen=True, slots=True)
class Result:
    """The totals and places at the end of one game.

    The keys are names, or in a table's standings people's ids. A *past result* is one that was
    typed in or imported, with no log. It has no `started` and no `tallies`, and perhaps no `day`.
    """

    game_type: str
    totals: Mapping[str, int]
    places: Mapping[str, int]
    day: date | None = None
    started: datetime | None = None
    id: str = ""
    hands: int = 0
    tallies: Mapping[str, Tally] = field(default_factory=dict)

    @property
    def winners(self) -> list[str]:
        return [player for player, place in self.places.items() if place == 1]

    def points(self, player: str) -> float:
        """Return a player's points: one for each player behind them, a half for each one level."""
        own, places = self.places[player], list(self.places.values())
        return sum(place > own for place in places) + (places.count(own) - 1) / 2

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Return the result with its players' keys replaced. Whoever `names` leaves out is kept."""
        return replace(
            self,
            totals={names.get(who, who): total for who, total in self.totals.items()},
            places={names.get(who, who): place for who, place in self.places.items()},
            tallies={names.get(who, who): t.renamed(names) for who, t in self.tallies.items()},
        )


def past_result(
    game_type: str,
    totals: Mapping[str, int],
    day: date | None = None,
    places: Mapping[str, int] | None = None,
) -> Result:
    """Check the figures of a game that was not scored here, and return its result.

    Unless places are given they go by total, the lowest first. Places given as 1, 1, 2 become 1, 1,
    3.
    """
    if len(totals) < 2:
        raise Illegal(TOO_FEW(), "totals")
    for player, total in totals.items():
        within(total, -MOST_POINTS, MOST_POINTS, "totals", player)
    if places and places.keys() != totals.keys():
        raise Illegal(SOME_PLACES(), "places")
    ranked = places or totals
    order = sorted(ranked.values())
    return Result(game_type, dict(totals), {p: order.index(ranked[p]) + 1 for p in totals}, day)


def in_order(results: Iterable[Result]) -> list[Result]:
    """Sort results, the oldest first. Undated ones come before all others, in the order given."""
    unknown = datetime.min.replace(tzinfo=UTC)
    return sorted(results, key=lambda result: (result.day or date.min, result.started or unknown))
