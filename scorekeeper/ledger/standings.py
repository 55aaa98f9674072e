"""Standings: players ranked over the results of one kind of game."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.tallies import Tally


@dataclass(slots=True)
class Standing:
    """`tally` adds up the games that were scored here: a past result has no hands or money."""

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
    """The best first. Equals share a rank, and are listed by wins and then by fewest games."""
    found: dict[str, Standing] = {}
    for result in results:
        for player, place in result.places.items():
            standing = found.get(player) or found.setdefault(player, Standing(player))
            standing.games += 1
            standing.wins += place == 1
            standing.points += result.points(player)
            if tally := result.tallies.get(player):
                standing.tally.add(tally)

    def score(standing: Standing) -> float:
        # Halves are exact in a float, and equal fractions divide to the same one.
        return standing.average if by_average else standing.points

    ranked = sorted(found.values(), key=lambda each: (-score(each), -each.wins, each.games))
    ranks: dict[float, int] = {}
    for position, standing in enumerate(ranked, 1):
        standing.rank = ranks.setdefault(score(standing), position)
    return ranked


def champions(results: Iterable[Result]) -> list[str]:
    """Those with the most points."""
    points: defaultdict[str, float] = defaultdict(float)
    for result in results:
        for player in result.places:
            points[player] += result.points(player)
    most = max(points.values(), default=0)
    return [player for player, own in points.items() if own == most]


def by_game_type(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The most played first."""
    results = list(results)
    counts = Counter(result.game_type for result in results).most_common()
    return {key: [result for result in results if result.game_type == key] for key, _ in counts}


class _RecordAttempt(NamedTuple):
    player: str
    figure: int
    result: Result


class TableRecord(NamedTuple):
    """`players` are all who have reached the figure, and `result` is where it was first set."""

    figure: int
    players: list[str]
    result: Result


@dataclass(slots=True)
class HeadToHead:
    """How often a player was placed ahead of this rival, and the blows (Assafs) between them."""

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
    """Over results in order. A record that nobody has set is left out."""
    wins = [(player, result) for result in results for player in result.winners]
    behind = [_RecordAttempt(p, r.tallies[p].behind, r) for p, r in wins if r.tallies]
    found = {
        "streak": _best(feat for feat in _streaks(results) if feat.figure > 1),
        "comeback": _best(feat for feat in behind if feat.figure),
        "lowest": _best((_RecordAttempt(p, r.totals[p], r) for p, r in wins), lowest=True),
        "longest": _best(_RecordAttempt(p, r.hands, r) for p, r in wins if r.hands > 1),
    }
    return {key: record for key, record in found.items() if record}


def _streaks(results: Iterable[Result]) -> Iterator[_RecordAttempt]:
    """Wins in a row. A game that a player missed does not break their run."""
    runs: Counter[str] = Counter()
    for result in results:
        for player, place in result.places.items():
            runs[player] = runs[player] + 1 if place == 1 else 0
            if place == 1:
                yield _RecordAttempt(player, runs[player], result)


def _best(feats: Iterable[_RecordAttempt], *, lowest: bool = False) -> TableRecord | None:
    feats = list(feats)
    if not feats:
        return None
    first = (min if lowest else max)(feats, key=lambda feat: feat.figure)
    players = dict.fromkeys(feat.player for feat in feats if feat.figure == first.figure)
    return TableRecord(first.figure, list(players), first.result)


def head_to_head(results: Iterable[Result], player: str) -> list[HeadToHead]:
    """The most often met first."""
    rivals: dict[str, HeadToHead] = {}
    for result in results:
        if (own := result.places.get(player)) is None:
            continue
        for rival, place in result.places.items():
            if rival == player:
                continue
            met = rivals.get(rival) or rivals.setdefault(rival, HeadToHead(rival))
            met.ahead += own < place
            met.level += own == place
            met.behind += own > place
            if result.tallies:
                met.assafs_given += result.tallies[player].assafs_given.get(rival, 0)
                met.assafs_taken += result.tallies[rival].assafs_given.get(player, 0)
    return sorted(rivals.values(), key=lambda met: -met.games)


def recent_form(results: Iterable[Result], player: str, span: int) -> list[float]:
    """After each of their games, the share of the points on offer that they took in the last few.

    A share, because a win is worth more points at a larger table.
    """
    shares = [r.points(player) / (len(r.places) - 1) for r in results if player in r.places]
    latest = (shares[max(end - span, 0) : end] for end in range(1, len(shares) + 1))
    return [sum(some) / len(some) for some in latest]
