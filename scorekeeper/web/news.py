"""A board's news is drawn once for all of a table's phones that would read the same."""

import gzip
import threading
from collections.abc import Hashable, Iterable
from dataclasses import replace
from wsgiref.types import WSGIEnvironment

from cachetools import LRUCache, TTLCache, cached
from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from werkzeug import Request

from scorekeeper.store import Access, Role
from scorekeeper.web.access import GameVisit, store
from scorekeeper.web.board import render_board, render_for, shape_of
from scorekeeper.web.language import language_of, words
from scorekeeper.web.proxies import came_by_https
from scorekeeper.web.responses import security_headers, wants_fragment

MOST_SHARED = 400
# What stands for one phone's own shape in a shared drawing. No user's text holds a NUL.
_SHAPE = "\0shape"

Reply = tuple[int, Iterable[tuple[str, str]], bytes]

_drawn: LRUCache[Hashable, str | None] = LRUCache(MOST_SHARED)
# Whose visit each game's news was last drawn for. Kept briefly, since it holds the whole game.
_drawn_for: TTLCache[str, GameVisit] = TTLCache(MOST_SHARED, ttl=10)
_lock = threading.Lock()


def render_news(visit: GameVisit, shape: str | None) -> str:
    """Draw a game's news for a page of this `shape`: the parts that change, or the whole board."""
    if shape and _takes_parts(visit, shape) and (parts := _live_parts(visit)):
        return parts.replace(_SHAPE, shape)
    return render_board(visit, whole=False)


def answer_saved(visit: GameVisit, seen: int, done: Iterable[int] = (0,)) -> ResponseReturnValue:
    """Tell the outbox which places in its queue are dealt with, and give it the board's news.

    `seen` is the version that the phone's next hand follows.
    """
    if not wants_fragment():
        return redirect(url_for("game.board", game_id=visit.id), 303)
    stored = store().games.get(visit.id) or visit.stored
    # Read after the game, so that no older setting is drawn under its change count.
    visit = replace(visit, stored=stored, table=store().tables.get(stored.table_id) or visit.table)
    headers = {"X-Entry": str(seen), "X-Done": " ".join(map(str, done))}
    return render_news(visit, request.headers.get("X-Shape")), headers


def drawn_visit(game_id: str, change_count: int | None, access: Access) -> GameVisit | None:
    """Make another phone's visit to a game whose news is drawn, with no query and no replay."""
    with _lock:
        drawn = _drawn_for.get(game_id)
    if drawn is None or drawn.stored.change_count != change_count:
        return None
    seat = drawn.stored.name_of(access.person)
    return GameVisit(drawn.table, access.role, seat, access.person, drawn.stored)


def ready_reply(visit: GameVisit, environ: WSGIEnvironment, subpath: str) -> Reply | None:
    """Return a poll's answer if it is drawn already, which spares a pass through Flask."""
    asked = Request(environ, populate_request=False)
    shape = asked.args.get("shape", "")
    with _lock:
        parts = _drawn.get(_cache_key(visit, language_of(asked), subpath))
    if not parts or not _takes_parts(visit, shape):
        return None
    body = parts.replace(_SHAPE, shape).encode()
    headers = security_headers(https=came_by_https(environ))
    headers["Content-Type"] = "text/html; charset=utf-8"
    if asked.accept_encodings["gzip"]:
        body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
    return 200, [*headers.items(), ("Content-Length", str(len(body)))], body


def _takes_parts(visit: GameVisit, shape: str) -> bool:
    """Tell whether a page of this shape can take the changing parts alone."""
    return not visit.game.state.over and shape == shape_of(visit)


def _cache_key(visit: GameVisit, language: str, root: str) -> Hashable:
    """Return the cache's key, which is equal for all phones that would read the same news."""
    told_to_share = visit.role == Role.KEEPER and not visit.game.version
    game = visit.id, visit.stored.tag, visit.stored.change_count
    return game, language, root, visit.may_save, told_to_share


@cached(_drawn, lambda visit: _cache_key(visit, words().language, request.script_root), _lock)
def _live_parts(visit: GameVisit) -> str | None:
    """Draw the parts of a board that change, once for all phones that read alike.

    Returns None while players' own figures, or a later game, read differently from each seat.
    """
    later = store().games.of_table(visit.table.id, 1, after=visit.stored.started)
    if later or (reports := store().reports.of_game(visit.id)):
        return None
    parts = render_for("game/live_parts.html", visit, reports, _SHAPE)
    with _lock:
        _drawn_for[visit.id] = visit
    return parts.replace(generate_csrf(), "")  # live.js fills in each phone's own
