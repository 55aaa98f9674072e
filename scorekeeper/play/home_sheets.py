"""What a table's own games say about a home-made sheet or a past result."""

from collections import Counter
from collections.abc import Iterable, Sequence

from scorekeeper.ledger.results import Result
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.scoring.opening_totals import OpeningTotals
from scorekeeper.store import Store

LATEST_GAMES = 20


def near_copies(new: Iterable[Result], absent: Iterable[Result]) -> list[Result]:
    """Of the past results that a sheet lacks, those that its new ones may correct. By person."""

    def traits(result: Result) -> set[object]:
        return {frozenset(result.totals.items()), (result.day, frozenset(result.totals))}

    alike = {trait for result in new for trait in traits(result)}
    return [result for result in absent if traits(result) & alike]


def known_game(results: Iterable[Result], past: Iterable[Result]) -> str | None:
    """The game as which the table took most of these figures before."""

    def figures(result: Result) -> object:
        return result.day, tuple(sorted(result.totals.values()))

    known = {figures(result): result.game_type for result in past}
    votes = Counter(filter(None, (known.get(figures(result)) for result in results)))
    return max(votes, key=votes.__getitem__, default=None)


def continued(result: Result, rules: HouseRules) -> Game:
    """A game that goes on from these totals, as from paper."""
    game = Game.start(result.game_type, list(result.totals), rules.to_json())
    return game.add({"type": OpeningTotals.TYPE, "totals": dict(result.totals)})


def usual_game(store: Store, table_id: str, past: Sequence[Result]) -> str:
    latest = past[-1:] or store.games.of_table(table_id, 1)
    return latest[0].game_type if latest else next(iter(GAME_TYPES))


def usual_rules(store: Store, table_id: str, game_type: str) -> HouseRules:
    """Those of the table's last game of this kind, or else the game's own."""
    for listed in store.games.of_table(table_id, LATEST_GAMES):
        if listed.game_type == game_type and (stored := store.games.get(listed.id)):
            return stored.game.rules
    return GAME_TYPES[game_type].rules()
