"""Starts a club night's next round: a draw or a final, and what becomes of the games before it."""

import math
import random
from collections.abc import Mapping, Sequence
from datetime import datetime

from scorekeeper.ledger.seasons import BETWEEN_EVENINGS
from scorekeeper.play.running_games import LATEST_GAMES, under_way
from scorekeeper.play.saving import Submission, save_entry
from scorekeeper.play.visits import GameVisit, TableVisit
from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.moves import End
from scorekeeper.store import ListedGame, Store
from scorekeeper.store.rounds import Round

# A game's fate is what a new round does with it.
PLAYS_ON, REPLACED, ENDED = "on", "replace", "end"


def draw(names: Sequence[str], most: int, rng: random.Random) -> list[list[str]]:
    """Deal the names at random into as few groups of at most `most` as possible, evenly.

    Nobody is left alone: where pairs would leave one over, three play.
    """
    count = min(math.ceil(len(names) / most), len(names) // 2)
    drawn = rng.sample(names, len(names))
    return [drawn[first::count] for first in range(count)]


def has_begun(game: ListedGame) -> bool:
    """Return whether the game has a hand, or totals from paper."""
    return bool(game.hands or any(game.totals.values()))


def fates_of(game: ListedGame) -> tuple[str, str]:
    """Return what a new round may do with a game that is under way, the usual thing first."""
    return (PLAYS_ON, ENDED) if has_begun(game) else (REPLACED, PLAYS_ON)


class NextRound:
    """The round that would follow the games under way.

    `chosen` gives the fate that was picked for any of those games, by id.
    """

    def __init__(
        self, store: Store, visit: TableVisit, chosen: Mapping[str, str], now: datetime
    ) -> None:
        self._store, self._visit, self._now = store, visit, now
        self._latest = store.games.of_table(visit.table.id, LATEST_GAMES)
        self._tonight = [game for game in self._latest if now - game.updated <= BETWEEN_EVENINGS]
        # A game that was left unfinished on another evening holds nobody back.
        self.running = [
            game for game in under_way(self._latest) if game in self._tonight or not has_begun(game)
        ]
        self.fates: dict[str, str] = {}
        for game in self.running:
            allowed, fate = fates_of(game), chosen.get(game.id, "")
            self.fates[game.id] = fate if fate in allowed else allowed[0]

    @property
    def number(self) -> int:
        """The new round's number. If it replaces all of the last round, it takes that one's."""
        kept = (game for game in self._tonight if self.fates.get(game.id) != REPLACED)
        return 1 + max((game.round_number for game in kept), default=0)

    @property
    def newest_game_id(self) -> str:
        """The id of the table's newest game. A form carries it, to show if it is out of date."""
        return self._latest[0].id if self._latest else ""

    @property
    def labels_in_use(self) -> set[str]:
        """The labels of the games that play on."""
        return {game.label for game in self._with_fate(PLAYS_ON)}

    def still_playing(self) -> set[str]:
        """Return the people who are still in a game that plays on."""
        games = (self._store.games.get(game.id) for game in self._with_fate(PLAYS_ON))
        return {
            stored.people[name]
            for stored in games
            if stored
            for name in stored.game.state.players_in
        }

    def start(self, games: Mapping[str, Game], key: str, *, is_final: bool = False) -> str:
        """Start these games, which are by label. Return the first one's address."""
        first = self._store.rounds.start(
            self._visit.table.id,
            Round(self.number, games, is_final),
            after=self._latest[0].started if self._latest else None,
            replacing=self._with_fate(REPLACED),
            key=key,
            now=self._now,
        )
        self.end_games(key)
        return first

    def end_games(self, key: str) -> bool:
        """End the games that are to end as they stand. Return whether there were any."""
        store, visit, ending = self._store, self._visit, self._with_fate(ENDED)
        for stored in (store.games.get(game.id) for game in ending):
            if stored and not stored.game.state.over:
                seat = stored.name_of(visit.person)
                at_game = GameVisit(visit.table, visit.role, seat, visit.person, stored)
                submission = Submission(stored.game.version, key, confirmed=True)
                save_entry(store, at_game, {"type": End.TYPE}, submission)
        return bool(ending)

    def _with_fate(self, fate: str) -> list[ListedGame]:
        return [game for game in self.running if self.fates[game.id] == fate]
