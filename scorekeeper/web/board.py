"""What the scoreboard shows, as a whole page or as the part that a live page swaps in."""

import hashlib

from flask import render_template

from scorekeeper.ledger.awards import awards
from scorekeeper.play.paying import Books
from scorekeeper.play.reports import open_hand, report_fields
from scorekeeper.play.running_games import next_game
from scorekeeper.rules.deals import brought_in_by, last_deal
from scorekeeper.store import Role
from scorekeeper.store.reports import Report
from scorekeeper.web.access import GameVisit, store


def render_board(visit: GameVisit, *, whole: bool) -> str:
    """Draw the scoreboard, as a `whole` page or as the part that replaces an older board."""
    template = "game/board.html" if whole else "game/board_part.html"
    return render_for(template, visit, store().reports.of_game(visit.id), shape_of(visit))


def render_for(template: str, visit: GameVisit, reports: list[Report], shape: str) -> str:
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


def shape_of(visit: GameVisit) -> str:
    """Return a digest of all that decides which fields the scoreboard's form has.

    While it stays the same, a live page swaps in the news and leaves what is typed alone.
    """
    state = visit.game.state
    parts = (state.seats, state.players_in, state.rules, state.over, visit.seat, visit.may_save)
    return hashlib.sha256(repr((*parts, visit.role, visit.game.names)).encode()).hexdigest()[:8]
