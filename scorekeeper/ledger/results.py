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
    """A player is a name, or in a table's results a person's id.

    A past result has no `started` and no `tallies`, and perhaps no `day`.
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
        """One for every player placed behind, and a half for every one placed level."""
        own, places = self.places[player], list(self.places.values())
        return sum(place > own for place in places) + (places.count(own) - 1) / 2

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Whoever `names` leaves out stays as they are."""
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
    """Places go by total, lowest first, unless given. Given as 1, 1, 2, they become 1, 1, 3."""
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
    """The oldest first. Undated results come before all others, in the order given."""
    unknown = datetime.min.replace(tzinfo=UTC)
    return sorted(results, key=lambda result: (result.day or date.min, result.started or unknown))
