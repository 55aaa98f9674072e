"""Past results: correcting one, going on from one, and what a table usually plays."""

from dataclasses import replace
from datetime import UTC, datetime

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, by_name_alone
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
    """Put this in the place of a past result, which keeps its id. It is by today's names."""
    table = store.table_copies.snapshot(visit.table.id)
    own = next((own for own, row in table.results.items() if row == result_id), None)
    if own is None:
        raise Missing(result_id)
    typed = results_as_table([result], key)
    (copy,) = typed.results.values()
    # Whoever stays in it is known by id, since two of a table's people may share a name.
    names = number_namesakes(
        {person.id: person.name for person in store.people.of_table(visit.table.id)}
    )
    stay = {
        names.get(table.people[who], ""): who for who in table.copy.results[own].people.values()
    }
    known = {
        who: table.copy.people[stay[name]] for name, who in copy.people.items() if name in stay
    }
    people = {who: known.get(who, person) for who, person in typed.people.items()}
    seats = {name: people[who].id for name, who in copy.people.items()}
    theirs = replace(
        typed,
        people={person.id: person for person in people.values()},
        results={own: replace(copy, id=own, people=seats, corrected=datetime.now(UTC))},
    )
    if not Import(store, visit, theirs, by_name_alone, device=device).keep():
        raise Missing(result_id)  # it was deleted meanwhile


def continued(result: Result, rules: HouseRules) -> Game:
    """A game that goes on from these totals, as from paper."""
    game = Game.start(result.game_type, list(result.totals), rules.to_json())
    return game.add({"type": OpeningTotals.TYPE, "totals": dict(result.totals)})


def usual_game(store: Store, table_id: str) -> str:
    latest = store.past_results.of_table(table_id)[-1:] or store.games.of_table(table_id, 1)
    return latest[0].game_type if latest else next(iter(GAME_TYPES))


def usual_rules(store: Store, table_id: str, game_type: str) -> HouseRules:
    """Those of the table's last game of this kind, or else the game's own."""
    for listed in store.summaries.of_table(table_id):
        if listed.game_type == game_type and (stored := store.games.get(listed.id)):
            return stored.game.rules
    return GAME_TYPES[game_type].rules()
