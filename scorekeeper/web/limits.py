"""Limits well above real use: the size of a request, and new tables and wrong links by address."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network

from flask import Flask, abort, current_app, request
from flask_babel import gettext as _
from werkzeug.exceptions import TooManyRequests

from scorekeeper.web.settings import Settings

LARGEST_BODY = 128_000
LARGEST_IMPORT = 8_000_000
MOST_ADDRESSES = 10_000
HOUR = 3600


class Allowance:
    """So many an hour for each address: all at once if need be, then earned back evenly."""

    def __init__(self, per_hour: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._cost = HOUR / per_hour
        self._clock = clock
        self._lock = threading.Lock()
        # When each address will have its whole allowance again, longest idle first.
        self._whole_at: OrderedDict[str, float] = OrderedDict()

    def __len__(self) -> int:
        return len(self._whole_at)

    def wait(self, address: str) -> int:
        """Seconds until the address may spend again."""
        owed = self._whole_at.get(address, -math.inf) - self._clock()
        return math.ceil(round(max(0.0, owed + self._cost - HOUR), 3))

    def spend(self, address: str) -> None:
        with self._lock:
            now = self._clock()
            self._whole_at[address] = max(now, self._whole_at.get(address, now)) + self._cost
            self._whole_at.move_to_end(address)
            if len(self._whole_at) > MOST_ADDRESSES:
                self._whole_at.popitem(last=False)


def count_new_table() -> None:
    """Call before making a table. Answers 429 when this address has made too many."""
    allowance = _allowance("new tables")
    if wait := allowance.wait(_address()):
        raise TooManyRequests(
            _("Too many tables have been started from this network. Games under way go on."),
            retry_after=wait,
        )
    allowance.spend(_address())


def refuse_guessing() -> None:
    """Call before looking a link up, so that the answer tells a guesser nothing."""
    if wait := _allowance("wrong links").wait(_address()):
        raise TooManyRequests(
            _("Too many wrong links have been tried from this network. Games under way go on."),
            retry_after=wait,
        )


def count_wrong_link() -> None:
    _allowance("wrong links").spend(_address())


def _allowance(name: str) -> Allowance:
    found: Allowance = current_app.extensions["allowances"][name]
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


def _limit_body() -> None:
    largest = LARGEST_IMPORT if request.blueprint == "importing" else LARGEST_BODY
    # Werkzeug cuts a body of unknown length short without a word. One byte more gives it away.
    request.max_content_length = request.max_form_memory_size = largest + 1
    stated = request.content_length or 0
    if stated > largest:
        abort(413)
    if request.method == "POST":
        arrived = len(request.get_data())
        if arrived > largest:
            abort(413)
        # The connection broke. What did arrive could say 2 where the player typed 23.
        if arrived < stated:
            abort(400)


def install(app: Flask, settings: Settings) -> None:
    app.extensions["allowances"] = {
        "new tables": Allowance(settings.new_tables_per_hour),
        "wrong links": Allowance(settings.wrong_links_per_hour),
    }
    app.before_request(_limit_body)
