"""Holds each phone's poll until its game has news. Nearly every request is such a poll."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field
from wsgiref.types import WSGIEnvironment

from scorekeeper.store import Store, StoreUnavailable
from scorekeeper.web.board import Reply, drawn_visit, ready_reply
from scorekeeper.web.device import device_in

# The database is asked, and not this process, since another server may have taken the hand.
# Twice as often would bring news 20 ms sooner, for a twelfth more processor time at 100 tables.
CHECK_EVERY = 0.1
LONGEST_WAIT = 25  # seconds; proxies give up after 30 or 60
NO_NEWS: Reply = 204, [("Cache-Control", "no-store")], b""

_PATH = re.compile(r"/g/([A-Za-z0-9_-]{1,64})/poll$")
_NUMBERS = re.compile(r"(?:^|&)(pulse|wait)=([0-9]{1,18})(?=&|$)")


@dataclass(eq=False)
class _Poll:
    """A poll that is being held. `change_count` is the one that its page shows."""

    environ: WSGIEnvironment
    device: str
    game_id: str
    change_count: int
    granted: bool = False
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    reply: Reply | None = None


class Polls:
    """Holds the phones' polls, and asks the database for news of all their games at once."""

    def __init__(self, store: Store, subpath: str = "") -> None:
        self._links, self._subpath = store.links, subpath
        self._held: set[_Poll] = set()
        self._watcher: asyncio.Task[None] | None = None

    async def reply(self, environ: WSGIEnvironment) -> Reply | None:
        """Answer a poll, after waiting for news if it asks to.

        Returns None where the app must answer: the news is not drawn yet, or the phone has no
        grant.
        """
        path = _PATH.search(environ["PATH_INFO"])
        if path is None or environ["REQUEST_METHOD"] != "GET":
            return None
        asked = {name: int(number) for name, number in _NUMBERS.findall(environ["QUERY_STRING"])}
        device, change_count = device_in(environ.get("HTTP_COOKIE", "")), asked.get("pulse")
        if change_count is None or device is None:
            return None
        if wait := min(asked.get("wait", 0), LONGEST_WAIT):
            return await self._hold(_Poll(environ, device, path[1], change_count), wait)
        with suppress(StoreUnavailable):
            if await asyncio.to_thread(self._links.change_count, device, path[1]) == change_count:
                return NO_NEWS
        return None

    async def _hold(self, poll: _Poll, seconds: int) -> Reply | None:
        """Keep a poll waiting until `_watch` ends it, or its time is up."""
        self._held.add(poll)
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            async with asyncio.timeout(seconds):
                await poll.ended.wait()
        except TimeoutError:
            return NO_NEWS if poll.granted else None
        finally:
            self._held.remove(poll)
        return poll.reply

    async def _watch(self) -> None:
        """Look for news for as long as any poll is held, and end the polls that have some."""
        while self._held:
            await asyncio.sleep(CHECK_EVERY)
            polls = [*self._held]
            # All in one visit to a thread, which costs more than the queries do.
            with suppress(StoreUnavailable):
                polls = await asyncio.to_thread(self._ending, polls)
            for poll in polls:
                poll.ended.set()

    def _ending(self, polls: list[_Poll]) -> list[_Poll]:
        """Return the polls with news or no grant. A grant is checked on arrival and for news."""
        counts = self._links.change_counts({poll.game_id for poll in polls})
        due = [
            poll
            for poll in polls
            if not poll.granted or counts.get(poll.game_id) != poll.change_count
        ]
        grants, ending = self._links.grants([(poll.device, poll.game_id) for poll in due]), []
        for poll, access in zip(due, grants, strict=True):
            poll.granted, count = access is not None, counts.get(poll.game_id)
            if not access or count != poll.change_count:
                ending.append(poll)
                if access and (visit := drawn_visit(poll.game_id, count, access)):
                    poll.reply = ready_reply(visit, poll.environ, self._subpath)
        return ending
