"""What a table's results add up to: standings, records, head to head, and recent form."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.tallies import Tally


@dataclass(slots=True)
class Standing:
    """One player's row in the standings.

    `tally` adds up only the games that were scored here, since a past result has no hands or money.
    """

    player: str
    rank: int = 0
    games: int = 0
    wins: int = 0
    points: float = 0
    tally: Tally = field(default_factory=Tally)

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def average(self) -> float:
        """Points a game."""
        return self.points / self.games


def standings(results: Iterable[Result], *, by_average: bool = False) -> list[Standing]:
    """Rank the players of these results, the best first, by points or by points a game.

    Equals share a rank, and are listed by most wins and then by fewest games.
    """
    by_player: dict[str, Standing] = {}
    for result in results:
        for player, place in result.places.items():
            standing = by_player.get(player) or by_player.setdefault(player, Standing(player))
            standing.games += 1
            standing.wins += place == 1
            standing.points += result.points(player)
            if tally := result.tallies.get(player):
                standing.tally.add(tally)

    def score(standing: Standing) -> float:
        # Halves are exact in a float, and equal fractions divide to the same one.
        return standing.average if by_average else standing.points

    ranked = sorted(by_player.values(), key=lambda each: (-score(each), -each.wins, each.games))
    ranks: dict[float, int] = {}
    for position, standing in enumerate(ranked, 1):
        standing.rank = ranks.setdefault(score(standing), position)
    return ranked


def champions(results: Iterable[Result]) -> list[str]:
    """Return the players who have the most points."""
    points: defaultdict[str, float] = defaultdict(float)
    for result in results:
        for player in result.places:
            points[player] += result.points(player)
    most = max(points.values(), default=0)
    return [player for player, own in points.items() if own == most]


def by_game_type(results: Iterable[Result]) -> dict[str, list[Result]]:
    """Group results by the kind of game, the most played first."""
    results = list(results)
    counts = Counter(result.game_type for result in results).most_common()
    return {key: [result for result in results if result.game_type == key] for key, _ in counts}


class _RecordAttempt(NamedTuple):
    """A figure that a player reached in one game, which may be the table's record."""

    player: str
    figure: int
    result: Result


class TableRecord(NamedTuple):
    """The best figure of its kind, everyone who has reached it, and the game where it was set."""

    figure: int
    players: list[str]
    result: Result


@dataclass(slots=True)
class HeadToHead:
    """How a player has done against one rival: games placed ahead, level and behind, and Assafs."""

    rival: str
    ahead: int = 0
    level: int = 0
    behind: int = 0
    assafs_given: int = 0
    assafs_taken: int = 0

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind


def table_records(results: Sequence[Result]) -> dict[str, TableRecord]:
    """Return the longest streak of wins, and the biggest comeback, lowest win and longest game.

    `results` must be the oldest first. A record that nobody has set is left out.
    """
    comebacks, totals, lengths = [], [], []
    for result in results:
        for winner in result.winners:
            totals.append(_RecordAttempt(winner, result.totals[winner], result))
            if result.tallies and (behind := result.tallies[winner].behind):
                comebacks.append(_RecordAttempt(winner, behind, result))
            if result.hands > 1:
                lengths.append(_RecordAttempt(winner, result.hands, result))
    records = {
        "streak": _best(streak for streak in _streaks(results) if streak.figure > 1),
        "comeback": _best(comebacks),
        "lowest": _best(totals, lowest=True),
        "longest": _best(lengths),
    }
    return {key: record for key, record in records.items() if record}


def _streaks(results: Iterable[Result]) -> Iterator[_RecordAttempt]:
    """Yield the length of the winner's streak at each win. Missing a game does not break it."""
    runs: Counter[str] = Counter()
    for result in results:
        for player, place in result.places.items():
            runs[player] = runs[player] + 1 if place == 1 else 0
            if place == 1:
                yield _RecordAttempt(player, runs[player], result)


def _best(attempts: Iterable[_RecordAttempt], *, lowest: bool = False) -> TableRecord | None:
    """Return the record that these attempts set, or None if there are none."""
    attempts = list(attempts)
    if not attempts:
        return None
    first = (min if lowest else max)(attempts, key=lambda attempt: attempt.figure)
    players = dict.fromkeys(
        attempt.player for attempt in attempts if attempt.figure == first.figure
    )
    return TableRecord(first.figure, list(players), first.result)


def head_to_head(results: Iterable[Result], player: str) -> list[HeadToHead]:
    """Compare a player with each rival, the most often met first."""
    rivals: dict[str, HeadToHead] = {}
    for result in results:
        if (own_place := result.places.get(player)) is None:
            continue
        for rival, place in result.places.items():
            if rival == player:
                continue
            score = rivals.get(rival) or rivals.setdefault(rival, HeadToHead(rival))
            score.ahead += own_place < place
            score.level += own_place == place
            score.behind += own_place > place
            if result.tallies:
                score.assafs_given += result.tallies[player].assafs_given.get(rival, 0)
                score.assafs_taken += result.tallies[rival].assafs_given.get(player, 0)
    return sorted(rivals.values(), key=lambda score: -score.games)


def recent_form(results: Iterable[Result], player: str, span: int) -> list[float]:
    """Return a player's form after each of their games, from 0 to 1.

    It is the average share of the points on offer that they took in their last `span` games. A
    share is used because a win is worth more points at a larger table.
    """
    shares = [r.points(player) / (len(r.places) - 1) for r in results if player in r.places]
    latest = (shares[max(end - span, 0) : end] for end in range(1, len(shares) + 1))
    return [sum(some) / len(some) for some in latest]
