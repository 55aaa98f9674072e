"""Draws the scoreboard: whole, or as the news that a live page swaps in.

News is the parts of a board that change from hand to hand. It is drawn once for all of a
table's phones that would read the same.
"""

import gzip
import hashlib
import threading
from collections.abc import Hashable, Iterable
from dataclasses import replace
from wsgiref.types import WSGIEnvironment

from cachetools import LRUCache, TTLCache, cached
from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from werkzeug import Request

from scorekeeper.ledger.awards import awards
from scorekeeper.play.paying import Books
from scorekeeper.play.reports import open_hand, report_fields
from scorekeeper.play.running_games import next_game
from scorekeeper.rules.deals import brought_in_by, last_deal
from scorekeeper.store import Access, Role
from scorekeeper.store.reports import Report
from scorekeeper.web.access import GameVisit, store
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


def render_board(visit: GameVisit, *, whole: bool) -> str:
    """Draw the scoreboard, as a `whole` page or as the part that replaces an older board."""
    template = "game/board.html" if whole else "game/board_part.html"
    return _render(template, visit, store().reports.of_game(visit.id), _shape_of(visit))


def _render(template: str, visit: GameVisit, reports: list[Report], shape: str) -> str:
    """Draw one of the scoreboard's templates, with all the values that they share."""
    game = visit.game
    coming, deal = open_hand(game, reports), last_deal(game)
    return render_template(
        template,
        visit=visit,
        coming=coming,
        form=coming.typed,
        may_report=_may_report(visit),
        report_fields=report_fields,
        last_deal=deal,
        last_deal_since=brought_in_by(game, deal).number if deal else 0,
        shape=shape,
        **(_ending(visit) if game.state.over else {}),
    )


def _ending(visit: GameVisit) -> dict[str, object]:
    """Return what a finished game adds: its awards, the game after it, and the table's bill."""
    game, currency = visit.game, visit.game.state.currency
    ending: dict[str, object] = {"awards": awards(game), "later_game": next_game(store(), visit)}
    if currency:
        books = Books.load(store(), visit.table.id)
        won = {each.id: each.won.get(currency) for each in books.games}
        won_here = won.pop(visit.id, None)
        ending |= {
            "books": books,
            "bill": books.bill(currency),
            "has_other_games": any(won.values()) and books.owed.get(currency) != won_here,
        }
    return ending


def _may_report(visit: GameVisit) -> bool:
    return visit.role >= Role.PLAYER and visit.game.state.is_in(visit.seat or "")


def _shape_of(visit: GameVisit) -> str:
    """Return a digest of all that decides which fields the scoreboard's form has.

    While it stays the same, a live page swaps in the news and leaves what is typed alone.
    """
    state = visit.game.state
    parts = (state.seats, state.players_in, state.rules, state.over, visit.seat, visit.may_save)
    return hashlib.sha256(repr((*parts, visit.role, visit.game.names)).encode()).hexdigest()[:8]


def render_news(visit: GameVisit, shape: str | None) -> str:
    """Draw a game's news for a page of this `shape`: the parts that change, or the whole board."""
    if shape and _takes_parts(visit, shape) and (parts := _live_parts(visit)):
        return parts.replace(_SHAPE, shape)
    return render_board(visit, whole=False)


def answer_saved(visit: GameVisit, seen: int, done: Iterable[int] = (0,)) -> ResponseReturnValue:
    """Tell the outbox which places in its queue are dealt with, and give it the board's news.

    `X-Done` lists those places. `X-Entry` is `seen`, the version that the phone's next hand
    follows, which is also the number of the entry before it.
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
    return not visit.game.state.over and shape == _shape_of(visit)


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
    parts = _render("game/live_parts.html", visit, reports, _SHAPE)
    with _lock:
        _drawn_for[visit.id] = visit
    return parts.replace(generate_csrf(), "")  # live.js fills in each phone's own
