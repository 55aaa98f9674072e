"""The players' colours, for pages and exports."""

from scorekeeper.ledger.colours import distinct_colours
from scorekeeper.store import StoredGame
from scorekeeper.web.access import store


def table_colours(table_id: str, game: StoredGame | None = None) -> dict[str, int]:
    """Return each person's colour by their id, with any that is borrowed for `game`."""
    own = store().people.colours(table_id)
    players = game.people.values() if game else ()
    return own | distinct_colours({person: own.get(person, 0) for person in players})


def game_colours(stored: StoredGame) -> dict[str, int]:
    """Return each player's colour, by their name in this game."""
    colours = table_colours(stored.table_id, stored)
    # By place, since a form may be drawn from the game as it was before a rename.
    people = zip(stored.game.names, stored.people.values(), strict=False)
    return {name: colours[person] for name, person in people}
