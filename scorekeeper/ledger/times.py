"""Reads from a game's log when its entries were saved."""

from datetime import UTC, datetime, timedelta

from scorekeeper.ledger.table_copy import GameCopy, Log

_SECOND = timedelta(seconds=1)
_CLOCKS_DIFFER = timedelta(minutes=1)


def in_utc(when: datetime) -> datetime:
    """Convert to UTC. A time with no zone, as SQLite and old logs keep them, is UTC already."""
    return (when if when.tzinfo else when.replace(tzinfo=UTC)).astimezone(UTC)


def entry_time(text: str | None) -> datetime | None:
    """Read an entry's `at` in UTC. Return None if it has none, or a year that cannot be stored.

    The ids that `upgrading` makes depend on this, so the years that it accepts must not change.
    """
    when = datetime.fromisoformat(text) if text else None
    if when is None or not 1901 < when.year < 2999:
        return None
    return in_utc(when)


def hand_times(game: GameCopy) -> list[datetime]:
    """Return when each hand was saved, or just the start where the log does not say."""
    assert game.started
    hands = (each for each in game.log.file()["entries"] if each["type"] in ("hand", "paper"))
    times = (entry_time(hand.get("at")) or game.started for hand in hands)
    # A stamp is cut to the second, so one just before the start was made just after it.
    return [game.started if timedelta(0) < game.started - at < _SECOND else at for at in times]


class PlayingTimes:
    """Compares when games were played. Each log is read once, however many it is compared with."""

    def __init__(self) -> None:
        self._spans: dict[tuple[Log, datetime | None], tuple[datetime, datetime] | None] = {}

    def overlap(self, one: GameCopy, other: GameCopy) -> bool:
        """Did each game have its first hand well before the other had its last?"""
        ours, theirs = self._span(one), self._span(other)
        if not (ours and theirs):
            return False
        (our_first, our_last), (their_first, their_last) = ours, theirs
        return min(our_last - their_first, their_last - our_first) >= _CLOCKS_DIFFER

    def _span(self, game: GameCopy) -> tuple[datetime, datetime] | None:
        """Return the times of a game's first and last hand, or None if it has no hand or start."""
        if (key := (game.log, game.started)) not in self._spans:
            times = hand_times(game) if game.started else []
            self._spans[key] = (min(times), max(times)) if times else None
        return self._spans[key]
