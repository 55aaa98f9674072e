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
    """The standings in one type of game over one period, and the results behind them in order.

    `period` is `TONIGHT`, `THIS_SEASON`, `ALL_TIME` or an earlier season's id. The standings of an
    `evening` have its `final`, once that is over.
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
    """All that a table has played, from which any of its standings can be worked out.

    Players are people's ids. `games` come newest first, and `results` and `seasons` oldest first.
    `finals` are the ids of club nights' finals.
    """

    names: Mapping[str, str]
    games: list[GameSummary]
    results: list[Result]
    seasons: list[Season]
    finals: Set[str]

    @classmethod
    def load(cls, store: Store, table_id: str) -> Self:
        games = store.summaries.of_table(table_id)
        past = store.past_results.of_table(table_id)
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
        """The types of game that have a result at this table."""
        played = {result.game_type for result in self.results}
        return [key for key in GAME_TYPES if key in played]

    @property
    def evening(self) -> Evening | None:
        """The latest evening of play, which may have been weeks ago."""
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
        """Return whether the latest evening is recent enough to be called tonight."""
        if self.games and now - self.games[0].started <= 2 * BETWEEN_EVENINGS:
            return True
        return (evening := self.evening) is None or evening.day >= now.date()

    def champions(self) -> list[tuple[Season, dict[str, list[str]]]]:
        """Return each season, the latest first, with its leaders' names in each type of game."""
        found = []
        for season in reversed(self.seasons):
            played = by_game_type(in_season(self.results, self.seasons, season))
            best = {key: [self.names[who] for who in champions(played[key])] for key in played}
            found.append((season, best))
        return found

    def met_by(self, person: str) -> set[str]:
        """Return everyone who has sat in a game with this person, themselves included."""
        seated = [game.places for game in self.games] + [each.places for each in self.results]
        return {person}.union(*(players for players in seated if person in players))

    def namesakes(self) -> list[tuple[str, str]]:
        """Return the pairs of people who have never met, and differ only in their accents."""
        first_with_name: dict[str, str] = {}
        pairs = []
        for person in dict.fromkeys(who for result in self.results for who in result.places):
            name = self.names[person]
            first = first_with_name.setdefault(unaccented_name_key(name), person)
            if name_key(self.names[first]) != name_key(name) and person not in self.met_by(first):
                pairs.append((first, person))
        return pairs

    def standings(
        self,
        game_type: str | None = None,
        period: str | None = None,
        *,
        by_average: bool = False,
        evening: Evening | None = None,
    ) -> Standings:
        """Return standings: by default this season's, in the type of game that was last finished.

        With `evening`, the period "tonight" is that one and not the latest.
        """
        if game_type is None or game_type not in GAME_TYPES:
            game_type = self.results[-1].game_type if self.results else next(iter(GAME_TYPES))
        results = [result for result in self.results if result.game_type == game_type]
        season = None
        if period == TONIGHT:
            evening = evening or self.evening
            results = [result for result in results if evening and evening.holds(result)]
        elif period != ALL_TIME:
            season = next((each for each in self.seasons[:-1] if each.id == period), None)
            period = season.id if season else THIS_SEASON
            if not season and self.seasons:
                season = self.seasons[-1]
            if season:
                results = in_season(results, self.seasons, season)
        rows = standings(results, by_average=by_average)
        final = self.final_of(evening, game_type)
        return Standings(
            game_type, period, season, by_average, results, rows, self.names, evening, final
        )
