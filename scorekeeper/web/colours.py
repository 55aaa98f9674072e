"""The players' colours, for pages and exports."""

from scorekeeper.ledger.colours import distinct
from scorekeeper.store import StoredGame
from scorekeeper.web.access import store


def table_colours(table_id: str) -> dict[str, int]:
    """Return each person's colour, by their id."""
    return store().people.colours(table_id)


def game_colours(stored: StoredGame) -> dict[str, int]:
    """Return each player's colour, by their name in this game."""
    own = table_colours(stored.table_id)
    colours = distinct({person: own.get(person, 0) for person in stored.people.values()})
    # By place, since a form may be drawn from the game as it was before a rename.
    people = zip(stored.game.names, stored.people.values(), strict=False)
    return {name: colours[person] for name, person in people}
