"""How many new tables, wrong links and wrong passwords one address may try: well above real use."""

import math
import threading
import time
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network

from cachetools import LRUCache
from flask import Flask, current_app, request
from flask_babel import gettext as _
from werkzeug.exceptions import TooManyRequests

from scorekeeper.web.settings import Settings

MOST_ADDRESSES = 10_000
HOUR = 3600


class RateLimit:
    """So many an hour for each address: all at once if need be, then earned back evenly."""

    def __init__(self, per_hour: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._cost = HOUR / per_hour
        self._clock = clock
        self._lock = threading.Lock()
        # When each address will have its whole allowance again.
        self._whole_at: LRUCache[str, float] = LRUCache(MOST_ADDRESSES)

    def __len__(self) -> int:
        return len(self._whole_at)

    def wait(self, address: str) -> int:
        """Seconds until the address may spend again."""
        with self._lock:
            owed = self._whole_at.get(address, -math.inf) - self._clock()
        return math.ceil(round(max(0.0, owed + self._cost - HOUR), 3))

    def spend(self, address: str) -> None:
        with self._lock:
            now = self._clock()
            self._whole_at[address] = max(now, self._whole_at.get(address, now)) + self._cost


def count_new_table() -> None:
    """Count a table that is about to be made, or answer 429 if this address has made too many."""
    rate_limit = _rate_limit("new tables")
    if wait := rate_limit.wait(_address()):
        raise TooManyRequests(
            _("Too many tables have been started from this network. Games under way go on."),
            retry_after=wait,
        )
    rate_limit.spend(_address())


def refuse_guessing() -> None:
    """Call before looking a link up, so that the answer tells a guesser nothing."""
    if wait := _rate_limit("wrong links").wait(_address()):
        raise TooManyRequests(
            _("Too many wrong links have been tried from this network. Games under way go on."),
            retry_after=wait,
        )


def count_wrong_link() -> None:
    _rate_limit("wrong links").spend(_address())


def refuse_guessing_passwords() -> None:
    """Call before checking a club password, so that the answer tells a guesser nothing."""
    if wait := _rate_limit("wrong passwords").wait(_address()):
        raise TooManyRequests(
            _("Too many wrong passwords have been tried from this network. Try again in a minute."),
            retry_after=wait,
        )


def count_wrong_password() -> None:
    _rate_limit("wrong passwords").spend(_address())


def _rate_limit(name: str) -> RateLimit:
    found: RateLimit = current_app.extensions["rate_limits"][name]
    return found


def _address() -> str:
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        # One IPv6 household has a whole /64 to choose from.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def install(app: Flask, settings: Settings) -> None:
    app.extensions["rate_limits"] = {
        "new tables": RateLimit(settings.new_tables_per_hour),
        "wrong links": RateLimit(settings.wrong_links_per_hour),
        # Counted apart, so that someone who forgets the password shuts nobody out of a table.
        "wrong passwords": RateLimit(settings.wrong_links_per_hour),
    }
