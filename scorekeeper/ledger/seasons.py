"""The stretches of a table's results that standings cover: a season, or one evening."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from scorekeeper.ledger.results import Result

# Longer than any game, and shorter than a night's sleep and a morning.
BETWEEN_EVENINGS = timedelta(hours=8)


@dataclass(frozen=True, slots=True)
class Season:
    """Lasts until the next one starts. The first has no start, and takes undated results too."""

    id: str
    name: str
    starts: datetime | None = None

    def has_begun_by(self, result: Result) -> bool:
        if self.starts is None:
            return True
        if result.started:
            return result.started >= self.starts
        # A past result has no time, so a season begun during its day came after it.
        day = result.day
        return day is not None and datetime.combine(day, time(), self.starts.tzinfo) >= self.starts


@dataclass(frozen=True, slots=True)
class Evening:
    """`first` and `last` are when those games started, unless it has only past results."""

    day: date
    first: datetime | None = None
    last: datetime | None = None

    def spans(self, started: datetime) -> bool:
        return bool(self.first and self.last and self.first <= started <= self.last)

    def holds(self, result: Result) -> bool:
        return self.spans(result.started) if result.started else result.day == self.day


def in_season(results: Iterable[Result], seasons: Sequence[Season], season: Season) -> list[Result]:
    """`seasons` are all the table's, the oldest first."""
    later = seasons[seasons.index(season) + 1 :]
    return [
        result
        for result in results
        if season.has_begun_by(result) and not any(each.has_begun_by(result) for each in later)
    ]


def evenings(starts: Iterable[datetime]) -> list[Evening]:
    """Group the games' starts, the oldest first. An evening runs on past midnight."""
    runs: list[list[datetime]] = []
    for started in sorted(starts):
        if not runs or started - runs[-1][-1] > BETWEEN_EVENINGS:
            runs.append([])
        runs[-1].append(started)
    return [Evening(run[0].date(), run[0], run[-1]) for run in runs]


def latest_evening(starts: Iterable[datetime], past_days: Iterable[date] = ()) -> Evening | None:
    """From when games started, and the days of past results."""
    played, day = next(reversed(evenings(starts)), None), max(past_days, default=None)
    return Evening(day) if day and not (played and played.day >= day) else played
