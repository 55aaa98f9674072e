"""A summary of one game, so that a table's lists, standings and bills need not replay it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.tallies import Tally, tallies
from scorekeeper.ledger.winnings import winnings
from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money


@dataclass(frozen=True, slots=True)
class GameSummary:
    """How a game stands, with every figure by person and not by name.

    `names` is what each person is called in this game. `won` is by currency, and `kitty` is what
    nobody has won yet. `struck_out` has the names whose joining was undone.

    The database caches these: after a change here or in the scoring, raise `summaries.FORMAT`.
    """

    id: str
    started: datetime
    game_type: str
    version: int
    over: bool
    hands: int
    currency: str | None
    names: Mapping[str, str]
    totals: Mapping[str, int]
    places: Mapping[str, int]
    tallies: Mapping[str, Tally]
    won: Mapping[str, Mapping[str, int]]
    kitty: Money | None
    struck_out: tuple[str, ...]

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names in this game, in the order of `places`."""
        return tuple(self.named(self.places))

    @property
    def leaders(self) -> list[str]:
        """Those in first place, who are the winners once it is over. Nobody before any play."""
        return [person for person in self.tallies if self.places[person] == 1]

    def named(self, people: Iterable[str]) -> list[str]:
        """Return what these people are called in this game."""
        return [self.names[person] for person in people]

    def with_ids(self, game_id: str, started: datetime, people: Mapping[str, str]) -> "GameSummary":
        """Return the summary under other ids. `people` gives the new one for each of its people."""

        def moved(figures: Mapping[str, int]) -> dict[str, int]:
            return {people[who]: figure for who, figure in figures.items()}

        return replace(
            self,
            id=game_id,
            started=started,
            names={people[who]: name for who, name in self.names.items()},
            totals=moved(self.totals),
            places=moved(self.places),
            tallies={people[who]: tally.renamed(people) for who, tally in self.tallies.items()},
            won={currency: moved(coins) for currency, coins in self.won.items()},
        )

    @property
    def result(self) -> Result | None:
        """The game's result, or None if it is not over or nothing was played."""
        if not (self.over and self.tallies):
            return None
        when = self.started.date(), self.started
        return Result(
            self.game_type, self.totals, self.places, *when, self.id, self.hands, self.tallies
        )


def summarize(
    game: Game, game_id: str, started: datetime, people: Mapping[str, str]
) -> GameSummary:
    """Sum a game up. `people` gives the person behind each of the game's names."""
    names = {person: name for name, person in people.items()}

    def by_person(amounts: Mapping[str, int]) -> dict[str, int]:
        return {people[name]: figure for name, figure in amounts.items()}

    state = game.state
    return GameSummary(
        id=game_id,
        started=started,
        game_type=game.game_type.key,
        version=game.version,
        over=state.over,
        hands=state.hands,
        currency=state.currency,
        names=names,
        totals=by_person({name: state.totals[name] for name in state.seats}),
        places=by_person(state.places()),
        tallies={people[name]: tally.renamed(people) for name, tally in tallies(game).items()},
        won={currency: by_person(coins) for currency, coins in winnings(game).items()},
        kitty=Money(state.kitty, state.currency) if state.currency and state.kitty else None,
        struck_out=tuple(game.struck_out),
    )
