"""The rulebook, under a game's own house rules or under those that the address holds."""

from collections.abc import Mapping
from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.web.access import visit_game
from scorekeeper.web.addresses import phone_origins
from scorekeeper.web.box import box_values
from scorekeeper.web.rules_in_use import RulesInUse

bp = Blueprint("rulebook", __name__)


@bp.get("/g/<game_id>/rules")
def in_game(game_id: str) -> ResponseReturnValue:
    try:
        visit = visit_game(game_id)
    except NotFound:
        # The page writes its rules into the address bar, so that a copied address still shows them.
        if "game" not in request.args:
            raise
        return redirect(RulesInUse.of_address(request.args["game"], request.args).url("rulebook"))
    return _page(RulesInUse.of_game(visit), request.args)


@bp.get("/rules/<game_type>", endpoint="open")
def with_no_game(game_type: str) -> str:
    return _page(RulesInUse.of_address(game_type, request.args), request.args)


@bp.app_template_global()
def rule_url(game_type: GameType, rules: HouseRules, game_id: str | None, paragraph_id: str) -> str:
    if game_id:
        return url_for("rulebook.in_game", game_id=game_id, _anchor=paragraph_id)
    return RulesInUse(game_type, rules).url("rulebook", _anchor=paragraph_id)


def _page(in_use: RulesInUse, args: Mapping[str, str]) -> str:
    return render_template(
        "rulebook/show.html",
        forward=replace(in_use, visit=None).url("rulebook"),
        phone_origins=phone_origins,
        **box_values(in_use, args.get("text", ""), {}),
    )
