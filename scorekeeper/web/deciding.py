"""What a person must decide before an entry is saved: a clash, or a change of the result."""

from contextlib import suppress
from typing import Any, NamedTuple

from flask import Response, make_response, render_template, request

from scorekeeper.rules.fields import Fields
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.changes import changes
from scorekeeper.rules.names import clean_name
from scorekeeper.rules.reasons import Phrase, Reason, Refusal
from scorekeeper.store import Conflict, Saved
from scorekeeper.web.access import Visit
from scorekeeper.web.responses import in_page
from scorekeeper.web.saving import posted_number, posted_seen, save

TAKE_BACK = Phrase("decide.take_back", "Take it back.")


class Undecided(Exception):
    """Carries the page that puts the question. Nothing has been saved."""

    def __init__(self, page: Response) -> None:
        self.page = page


class Choice(NamedTuple):
    """What a way out of a clash would change, or why it is closed."""

    upsets: list[Reason]
    refused: Reason | None


def decide_and_save(visit: Visit, entry: dict[str, Any]) -> Saved:
    """Raises `Undecided`, or the rules' `Refusal`."""
    if replaced := posted_number("replace"):
        entry = _instead_of(replaced, entry)
    if "confirmed" not in request.form:
        _ask_about_upsets(visit, entry)
    try:
        return save(visit, entry)
    except Conflict as conflict:
        raise Undecided(_clash_page(visit, conflict, entry)) from None


def _instead_of(number: int, entry: dict[str, Any]) -> dict[str, Any]:
    return {"type": "correct", "entry": number, "with": entry.get("with", entry)}


def _rewrites_the_past(game: Game, entry: dict[str, Any]) -> bool:
    if entry["type"] == "undo":
        return bool(entry["entry"] != game.version)  # the latest entry is undone in one tap
    return entry["type"] not in game.kind.moves or entry.get("from") == "start"


def _ask_about_upsets(visit: Visit, entry: dict[str, Any]) -> None:
    game = visit.game
    if not _rewrites_the_past(game, entry) or game.clash(entry, posted_seen()):
        return
    # A refusal is left to the store, which knows whether this is a second try of a saved entry.
    with suppress(Refusal):
        changed = changes(game, game.add(entry))
        if changed.upsets:
            page = render_template("decide/upsets.html", visit=visit, changes=changed)
            raise Undecided(make_response(page))


def _clash_page(visit: Visit, conflict: Conflict, entry: dict[str, Any]) -> Response:
    game = conflict.stored.game
    rival = game.records[conflict.number - 1]
    both_new = entry["type"] == "insert" or entry["type"] in game.kind.moves
    assert rival.new
    place = game.place(rival.new.number)
    page = render_template(
        "decide/clash_part.html" if in_page() else "decide/clash.html",
        visit=visit,
        rival=rival,
        hand=place and place[1].hand,
        theirs=place[0].move.told(game.rules) if place and both_new else rival.describe(game.rules),
        mine=_told(game, entry),
        replacing=_choice(game, _instead_of(rival.new.number, entry) if both_new else entry),
        adding=_choice(game, entry) if both_new else None,
    )
    return make_response(page, 409)


def _told(game: Game, entry: dict[str, Any]) -> Reason:
    move = entry.get("with", entry)
    if move["type"] not in game.kind.moves:
        return TAKE_BACK()
    return game.kind.read_move(Fields(move, clean_name)).told(game.rules)


def _choice(game: Game, entry: dict[str, Any]) -> Choice:
    try:
        return Choice(changes(game, game.add(entry)).upsets, None)
    except Refusal as refusal:
        return Choice([], refusal.reason)
