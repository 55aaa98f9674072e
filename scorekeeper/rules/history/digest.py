"""The little that a table's history and bills need of each game, by person and not by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.history.tallies import Tally, tallies
from scorekeeper.rules.money.cash import marked
from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.money.ledger import accounts


class Mark(NamedTuple):
    """An entry that marks cash as paid, and still stands."""

    number: int
    at: str | None
    by: str | None
    currency: str
    amounts: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Digest:
    """`names` is what each person is called in this game. `kitty` is what nobody has won yet."""

    id: str
    started: datetime
    kind: str
    version: int
    over: bool
    names: Mapping[str, str]
    tallies: Mapping[str, Tally]
    dues: Mapping[str, Mapping[str, int]]
    kitty: Money | None
    marks: tuple[Mark, ...]

    @property
    def winners(self) -> list[str]:
        return [person for person, tally in self.tallies.items() if tally.wins]


class Standings(NamedTuple):
    """One kind of game at a table. `players` is by person, with the most wins first."""

    kind: str
    games: int
    players: dict[str, Tally]


def digest(game: Game, game_id: str, started: datetime, people: Mapping[str, str]) -> Digest:
    """`people` gives the person behind each of the game's names."""
    names = {person: name for name, person in people.items()}

    def by_person(amounts: Mapping[str, int]) -> dict[str, int]:
        # A mark in a game file can name someone who never had a seat.
        names.update({name: name for name in amounts if name not in people})
        return {people.get(name, name): coins for name, coins in amounts.items()}

    score, marks = game.score, []
    for mark in marked(game):
        record = game.records[mark.number - 1]
        amounts = by_person(mark.amounts)
        marks.append(Mark(mark.number, record.at, record.by, mark.currency, amounts))
    return Digest(
        id=game_id,
        started=started,
        kind=game.kind.key,
        version=game.version,
        over=score.over,
        names=names,
        tallies={people[name]: tally for name, tally in tallies(game).items()},
        dues={currency: by_person(a.due) for currency, a in accounts(game).items() if a.due},
        kitty=Money(score.kitty, score.currency) if score.currency and score.kitty else None,
        marks=tuple(marks),
    )


def standings(games: Iterable[Digest]) -> list[Standings]:
    """The most played kind first."""
    by_kind = defaultdict(list)
    for game in games:
        if game.tallies:
            by_kind[game.kind].append(game)
    found = []
    for kind, played in by_kind.items():
        players: defaultdict[str, Tally] = defaultdict(Tally)
        for game in played:
            for person, tally in game.tallies.items():
                players[person].add(tally)
        ranked = sorted(players.items(), key=lambda pair: (-pair[1].wins, -pair[1].games))
        found.append(Standings(kind, len(played), dict(ranked)))
    return sorted(found, key=lambda kind: -kind.games)
