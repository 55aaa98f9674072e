"""The stretches of a table's results that standings cover: a season, or one evening."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from scorekeeper.ledger.results import Result

# Longer than any game, and shorter than a night's sleep and a morning.
BETWEEN_EVENINGS = timedelta(hours=8)


@dataclass(frozen=True, slots=True)
class Season:
    """A named stretch of a table's results, which lasts until the next season starts.

    The first season has no start, and takes the undated results too.
    """

    id: str
    name: str
    starts: datetime | None = None

    def has_begun_by(self, result: Result) -> bool:
        """Had this season started when the game of this result was played?"""
        if self.starts is None:
            return True
        if result.started:
            return result.started >= self.starts
        # A past result has no time, so a season begun during its day came after it.
        day = result.day
        return day is not None and datetime.combine(day, time(), self.starts.tzinfo) >= self.starts


@dataclass(frozen=True, slots=True)
class Evening:
    """One sitting of games. `first` and `last` are when its first and last game started.

    An evening that has only past results has just its `day`.
    """

    day: date
    first: datetime | None = None
    last: datetime | None = None

    def spans(self, started: datetime) -> bool:
        """Does a game that started at this time belong to the evening?"""
        return bool(self.first and self.last and self.first <= started <= self.last)

    def holds(self, result: Result) -> bool:
        """Does this result belong to the evening? A past result goes by its day."""
        return self.spans(result.started) if result.started else result.day == self.day


def in_season(results: Iterable[Result], seasons: Sequence[Season], season: Season) -> list[Result]:
    """Return the results that fall in `season`. `seasons` are all the table's, the oldest first."""
    later = seasons[seasons.index(season) + 1 :]
    return [
        result
        for result in results
        if season.has_begun_by(result) and not any(each.has_begun_by(result) for each in later)
    ]


def evenings(starts: Iterable[datetime]) -> list[Evening]:
    """Group the games' starts into evenings, the oldest first. An evening runs on past midnight."""
    runs: list[list[datetime]] = []
    for started in sorted(starts):
        if not runs or started - runs[-1][-1] > BETWEEN_EVENINGS:
            runs.append([])
        runs[-1].append(started)
    return [Evening(run[0].date(), run[0], run[-1]) for run in runs]


def latest_evening(starts: Iterable[datetime], past_days: Iterable[date] = ()) -> Evening | None:
    """Return the latest evening, given when games started and the days of past results."""
    last_played = next(reversed(evenings(starts)), None)
    last_past_day = max(past_days, default=None)
    if last_past_day and (last_played is None or last_past_day > last_played.day):
        return Evening(last_past_day)
    return last_played
