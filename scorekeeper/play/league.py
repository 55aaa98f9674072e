"""A table's games, past results and seasons, and the standings that a reader picks from them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from scorekeeper.ledger.results import Result, in_order
from scorekeeper.ledger.seasons import (
    BETWEEN_EVENINGS,
    Evening,
    Season,
    evenings,
    in_season,
    latest_evening,
)
from scorekeeper.ledger.standings import Standing, by_game_type, champions, standings
from scorekeeper.ledger.summary import GameSummary
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.text import name_key, unaccented_name_key
from scorekeeper.store import Store

TONIGHT, THIS_SEASON, ALL_TIME = "tonight", "season", "all"


@dataclass(frozen=True, slots=True)
class Standings:
    """`period` is one of the three above, or an earlier season's id. `results` are in order.

    Those of an `evening` have its `final`, once that is over.
    """

    game_type: str
    period: str
    season: Season | None
    by_average: bool
    results: list[Result]
    rows: list[Standing]
    names: Mapping[str, str]
    evening: Evening | None = None
    final: Result | None = None


@dataclass(frozen=True, slots=True)
class League:
    """Players are people's ids. `games` come newest first, `results` and `seasons` oldest first."""

    names: Mapping[str, str]
    games: list[GameSummary]
    results: list[Result]
    seasons: list[Season]
    finals: Set[str]

    @classmethod
    def load(cls, store: Store, table_id: str) -> Self:
        games, past = store.summaries.of_table(table_id), store.past_results.of_table(table_id)
        played = [result for game in reversed(games) if (result := game.result)]
        # A game that is deleted between these reads may take its people with it.
        names = {person: name for game in games for person, name in game.names.items()}
        names |= {person.id: person.name for person in store.people.of_table(table_id)}
        past = [result for result in past if result.places.keys() <= names.keys()]
        results = in_order(past + played)
        return cls(
            names, games, results, store.seasons.of_table(table_id), store.rounds.finals(table_id)
        )

    @property
    def game_types(self) -> list[str]:
        """Those that have standings."""
        played = {result.game_type for result in self.results}
        return [key for key in GAME_TYPES if key in played]

    @property
    def evening(self) -> Evening | None:
        """The latest, which may have been weeks ago."""
        # A year mistyped in a sheet must not be "tonight" until it comes.
        tomorrow = datetime.now(UTC).date() + timedelta(days=1)
        days = (result.day for result in self.results if not result.started)
        past_days = [day for day in days if day and day <= tomorrow]
        return latest_evening((game.started for game in self.games), past_days)

    def evening_of(self, started: datetime) -> Evening | None:
        """Return the evening on which a game started."""
        found = evenings(game.started for game in self.games)
        return next((evening for evening in found if evening.spans(started)), None)

    def final_of(self, evening: Evening | None, game_type: str | None = None) -> Result | None:
        """Return an evening's last finished final, in this game or in any."""
        finals = (each for each in reversed(self.results) if each.id in self.finals)
        played = (each for each in finals if evening and evening.holds(each))
        return next((each for each in played if game_type in (None, each.game_type)), None)

    def plays_tonight(self, now: datetime) -> bool:
        if self.games and now - self.games[0].started <= 2 * BETWEEN_EVENINGS:
            return True
        return (evening := self.evening) is None or evening.day >= now.date()

    def champions(self) -> list[tuple[Season, dict[str, list[str]]]]:
        """Each season, the latest first, and the names of those who lead it in each game."""
        found = []
        for season in reversed(self.seasons):
            played = by_game_type(in_season(self.results, self.seasons, season))
            best = {key: [self.names[who] for who in champions(played[key])] for key in played}
            found.append((season, best))
        return found

    def met_by(self, person: str) -> set[str]:
        """Everyone who has sat in a game with this person, and themselves."""
        seated = [game.places for game in self.games] + [each.places for each in self.results]
        return {person}.union(*(players for players in seated if person in players))

    def namesakes(self) -> list[tuple[str, str]]:
        """Return the pairs of people who have never met, and differ only in their accents."""
        first: dict[str, str] = {}
        playing = dict.fromkeys(who for result in self.results for who in result.places)
        pairs = (
            (first.setdefault(unaccented_name_key(self.names[who]), who), who) for who in playing
        )
        return [
            (one, other)
            for one, other in pairs
            if name_key(self.names[one]) != name_key(self.names[other])
            and other not in self.met_by(one)
        ]

    def standings(
        self,
        game_type: str | None = None,
        period: str | None = None,
        *,
        by_average: bool = False,
        evening: Evening | None = None,
    ) -> Standings:
        """By default, this season's in the game that was last finished.

        With `evening`, the period "tonight" is that one and not the latest.
        """
        if game_type is None or game_type not in GAME_TYPES:
            game_type = self.results[-1].game_type if self.results else next(iter(GAME_TYPES))
        results, season = [r for r in self.results if r.game_type == game_type], None
        if period == TONIGHT:
            evening = evening or self.evening
            results = [result for result in results if evening and evening.holds(result)]
        elif period != ALL_TIME:
            season = next((each for each in self.seasons[:-1] if each.id == period), None)
            period = season.id if season else THIS_SEASON
            if season := season or next(reversed(self.seasons), None):
                results = in_season(results, self.seasons, season)
        rows = standings(results, by_average=by_average)
        final = self.final_of(evening, game_type)
        return Standings(
            game_type, period, season, by_average, results, rows, self.names, evening, final
        )
