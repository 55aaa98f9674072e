"""Past results: correcting one, going on from one, and what a table usually plays."""

from dataclasses import replace
from datetime import UTC, datetime

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, answer_by_name
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import number_namesakes
from scorekeeper.rules.scoring.moves import OpeningTotals
from scorekeeper.store import Missing, Store


def correct_result(
    store: Store, visit: TableVisit, result_id: str, result: Result, *, device: str, key: str
) -> None:
    """Replace a past result with `result`, under the same id. Raises `Missing`.

    `result` uses the names that people have today. It is stored as an import of one later version.
    """
    table = store.table_copies.snapshot(visit.table.id)
    permanent_id = {row: permanent for permanent, row in table.results.items()}.get(result_id)
    if permanent_id is None:
        raise Missing(result_id)
    typed = results_as_table([result], key)
    (typed_result,) = typed.results.values()

    # Whoever stays in it is known by id, since two of a table's people may share a name.
    shown_names = number_namesakes(
        {person.id: person.name for person in store.people.of_table(visit.table.id)}
    )
    old_players = {
        shown_names.get(table.people[person], ""): table.copy.people[person]
        for person in table.copy.results[permanent_id].people.values()
    }
    players = {
        name: old_players.get(name, typed.people[person])
        for name, person in typed_result.people.items()
    }
    corrected = replace(
        typed_result,
        id=permanent_id,
        people={name: person.id for name, person in players.items()},
        corrected=datetime.now(UTC),
    )
    people = {person.id: person for person in players.values()}
    theirs = replace(typed, people=people, results={permanent_id: corrected})
    if not Import(store, visit, theirs, answer_by_name, device=device).save():
        raise Missing(result_id)  # it was deleted meanwhile


def game_continuing(result: Result, rules: HouseRules) -> Game:
    """Return a new game that starts from this result's totals, as from a paper sheet."""
    game = Game.start(result.game_type, list(result.totals), rules.to_json())
    return game.add({"type": OpeningTotals.TYPE, "totals": dict(result.totals)})


def usual_game(store: Store, table_id: str) -> str:
    """Return the type of the table's last past result, or else of its last game."""
    latest = store.past_results.of_table(table_id)[-1:] or store.games.of_table(table_id, 1)
    return latest[0].game_type if latest else next(iter(GAME_TYPES))


def usual_rules(store: Store, table_id: str, game_type: str) -> HouseRules:
    """Return the house rules of the table's last game of this type, or else the defaults."""
    for listed in store.summaries.of_table(table_id):
        if listed.game_type == game_type and (stored := store.games.get(listed.id)):
            return stored.game.rules
    return GAME_TYPES[game_type].rules()
