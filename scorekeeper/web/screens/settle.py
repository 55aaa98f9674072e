"""Settling up, for one game or the whole table: who pays whom, and marking it as paid."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import ngettext

from scorekeeper.rules.game import Game
from scorekeeper.rules.history.digest import Digest, digest
from scorekeeper.rules.money.ledger import accounts, ledger
from scorekeeper.rules.money.settling import bills, mark_as_paid, settlements, take_back
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Role, StoredGame
from scorekeeper.web.access import TableVisit, store, visit_game, visit_table, visit_to_save
from scorekeeper.web.language import words
from scorekeeper.web.saving import posted_key

bp = Blueprint("settle", __name__)

SETTLEMENTS_SHOWN = 5
# A game and one of its entries, as the forms name them.
_ENTRY = re.compile(r"([0-9a-z]{1,40}):([0-9]{1,9})")


@bp.get("/g/<game_id>/money")
def game(game_id: str) -> str:
    visit = visit_game(game_id)
    own = digest(visit.game, visit.id, visit.stored.started, visit.stored.people)
    # Only the table knows which other games were settled together with this one.
    made = settlements(store().digests(visit.table.id)) if own.marks else []
    return render_template(
        "settle/game.html",
        visit=visit,
        names=own.names,
        bills=bills([own]),
        accounts=accounts(visit.game),
        rows=ledger(visit.game),
        settlements=[s for s in made if any(of.id == game_id for of, _mark in s.marks)],
        read_time=datetime.fromisoformat,
    )


@bp.get("/t/<table_id>/money")
def table(table_id: str) -> str:
    visit, games = visit_table(table_id), store().digests(table_id)
    made = settlements(games)
    shown = made if "all" in request.args else made[:SETTLEMENTS_SHOWN]
    return render_template(
        "settle/table.html",
        at=visit,
        names=names_today(table_id, games),
        bills=bills(games),
        kitties=[each for each in games if each.kitty],
        for_money=bool(made) or any(t.money for each in games for t in each.tallies.values()),
        settlements=shown,
        older=len(made) > len(shown),
        read_time=datetime.fromisoformat,
    )


@bp.post("/g/<game_id>/money")
def mark_game(game_id: str) -> ResponseReturnValue:
    _mark(visit_to_save(game_id))
    return redirect(url_for("settle.game", game_id=game_id), 303)


@bp.post("/t/<table_id>/money")
def mark_table(table_id: str) -> ResponseReturnValue:
    _mark(_table_to_save(table_id))
    return redirect(url_for("settle.table", table_id=table_id), 303)


@bp.post("/g/<game_id>/money/undo")
def undo_game(game_id: str) -> ResponseReturnValue:
    _undo(visit_to_save(game_id))
    return redirect(url_for("settle.game", game_id=game_id), 303)


@bp.post("/t/<table_id>/money/undo")
def undo_table(table_id: str) -> ResponseReturnValue:
    _undo(_table_to_save(table_id))
    return redirect(url_for("settle.table", table_id=table_id), 303)


def _mark(visit: TableVisit) -> None:
    """The form says which version of each game it showed. The sums are worked out again here."""
    seen, currency = _posted_entries("seen"), request.form.get("currency", "")
    try:
        count = _write(visit, seen, lambda id_, played: mark_as_paid(played, seen[id_], currency))
    except Refusal as refusal:
        flash(words().say(refusal.reason))
        return
    if count is None:
        flash(_("That was recorded already. Nothing is counted twice."))
    elif count:
        flash(_("Marked as paid."))
    else:
        flash(_("There was nothing to mark as paid."))


def _undo(visit: TableVisit) -> None:
    wanted, numbers = _posted_entries("mark").items(), {}
    for settlement in settlements(store().digests(visit.table.id)):
        marks = [(of.id, mark.number) for of, mark in settlement.marks]
        if any(mark in wanted for mark in marks):
            numbers = dict(marks)
    if count := _write(visit, numbers, lambda id_, played: take_back(played, numbers[id_])):
        flash(
            ngettext(
                "The payment is no longer marked, in %(num)s game.",
                "The payment is no longer marked, in %(num)s games.",
                count,
            )
        )
    else:
        flash(_("That has been undone already."))


def _write(
    visit: TableVisit,
    game_ids: Collection[str],
    entry_for: Callable[[str, Game], Mapping[str, Any] | None],
) -> int | None:
    # To the microsecond: marks that bear the same time were made together.
    at = datetime.now(UTC).isoformat(timespec="microseconds")

    def stamped(stored: StoredGame) -> Mapping[str, Any] | None:
        entry = entry_for(stored.id, stored.game)
        return entry and {**entry, "at": at, "by": stored.name_of(visit.person) or visit.seat}

    return store().append_together(visit.table.id, game_ids, stamped, key=posted_key())


def _posted_entries(name: str) -> dict[str, int]:
    found = [_ENTRY.fullmatch(text) or abort(400) for text in request.form.get(name, "").split()]
    return {match[1]: int(match[2]) for match in found} or abort(400)


def _table_to_save(table_id: str) -> TableVisit:
    visit = visit_table(table_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper marks money as paid."))
    return visit


def names_today(table_id: str, games: Sequence[Digest]) -> dict[str, str]:
    """By person. Anyone whom the table does not know keeps the name that their game gives."""
    known = {person.id: person.name for person in store().people(table_id)}
    return {person: name for each in games for person, name in each.names.items()} | known
