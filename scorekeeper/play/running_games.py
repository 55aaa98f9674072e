"""Finds which of a table's games are under way, and who is in which. A club has several at once."""

from collections.abc import Sequence

from scorekeeper.ledger.seasons import BETWEEN_EVENINGS
from scorekeeper.play.visits import GameVisit
from scorekeeper.store import ListedGame, Store

LATEST_GAMES = 80


def _players(game: ListedGame) -> set[str]:
    return set(game.places)


def under_way(latest: Sequence[ListedGame]) -> list[ListedGame]:
    """Return those of a table's latest games that are neither over nor left from another day."""
    last_played = max((game.updated for game in latest), default=None)
    return [
        game
        for game in latest
        if not game.over and last_played and last_played - game.updated <= BETWEEN_EVENINGS
    ]


def running_games(store: Store, table_id: str) -> list[ListedGame]:
    """List the table's games that are under way, the newest first."""
    return under_way(store.games.of_table(table_id, LATEST_GAMES))


def game_of(person: str | None, games: Sequence[ListedGame]) -> ListedGame | None:
    """Return the first of these games that the person is in."""
    return next((game for game in games if person in _players(game)), None)


def next_game(store: Store, visit: GameVisit) -> ListedGame | None:
    """Return the latest game that this phone's player, or this game's players, have gone on to."""
    later = store.games.of_table(visit.table.id, LATEST_GAMES, after=visit.stored.started)
    state = visit.game.state
    ours = {visit.stored.people[name] for name in state.seats}
    # While it runs, someone who went out and joined another game does not take the rest along.
    enough = 1 if state.over else len(ours) // 2 + 1
    with_our_players = (game for game in later if len(_players(game) & ours) >= enough)
    return game_of(visit.person, later) or next(with_our_players, None)
