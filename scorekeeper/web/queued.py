"""Reads the queue that a phone posts: one form's own fields, and the forms that wait behind it.

Those are `then1`, `then2` and so on, each as a query string. A form with a `type` is a buy-back
or a join, and any other is a hand.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import abort
from werkzeug.datastructures import MultiDict

from scorekeeper.play.queues import LONGEST_QUEUE
from scorekeeper.play.saving import QueuedMove
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import NO_NAME
from scorekeeper.rules.reasons import Refusal, Unreadable
from scorekeeper.web.forms.moves import move_form
from scorekeeper.web.submission import read_count, read_key, read_seen

_TYPED = re.compile(r"lead|way|key|changed|penalty|type|player|seat|[tcs]([0-9]+|:.+)")


def read_queue(game: Game, posted: Mapping[str, str], first: TypedHand) -> list[QueuedMove]:
    """Up to the first form that cannot be read, which is refused when its turn comes.

    `first` is the posted form itself, as a hand. Raises `Refusal` for that one alone.
    """
    now = datetime.now(UTC)

    def queued(place: int, fields: Mapping[str, str], typed: TypedHand) -> QueuedMove:
        at = now - timedelta(seconds=read_count(fields, "age") or 0)
        choice, changed = posted.get(f"choice{place}"), "changed" in fields
        return QueuedMove(_entry(typed, fields), read_key(fields), at, choice, changed)

    queue = [queued(0, posted, first)]
    with suppress(Refusal):
        for place, fields in enumerate(_forms(posted)[1:], 1):
            queue.append(queued(place, fields, TypedHand(game, game.state, fields)))
    return queue


def queue_in_a_link(address: str, posted: Mapping[str, str], longest: int) -> tuple[str, int]:
    """A link with as many of the forms as fit, and how many that is."""
    query, link, held = {"seen": str(read_seen(posted))}, "", 0
    for place, fields in enumerate(_forms(posted)):
        typed = {name: text for name, text in fields.items() if text and _TYPED.fullmatch(name)}
        query |= {f"then{place}": urlencode(typed)} if place else typed
        if len(longer := f"{address}?{urlencode(query)}") > longest:
            break
        link, held = longer, place + 1
    return link, held


def _forms(posted: Mapping[str, str]) -> list[Mapping[str, str]]:
    behind = takewhile(bool, (posted.get(f"then{place}", "") for place in range(1, LONGEST_QUEUE)))
    return [posted, *(MultiDict(parse_qsl(query)) for query in behind)]


def _entry(typed: TypedHand, fields: Mapping[str, str]) -> dict[str, Any]:
    if "type" not in fields:
        return typed.false_call(read_count(fields, "penalty")) or typed.entry()
    game = typed.game
    move = game.game_type.moves.get(fields["type"])
    form = move_form(game, game.state, move.TYPE, None, fields) if move and move.BRINGS_IN else None
    if form is None:
        abort(400)
    if not form.validate():
        raise Unreadable(NO_NAME())
    return form.entry()
