"""Starting a game: from nothing, with a table's people, or as a rematch."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Self

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from wtforms import HiddenField, StringField

from scorekeeper.ledger.seasons import BETWEEN_EVENINGS
from scorekeeper.play.known_tables import tables_to_play_at
from scorekeeper.play.running_games import next_game
from scorekeeper.rules.game import PLAYER_COUNT, Game
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import distinct_name
from scorekeeper.rules.reasons import Illegal, Reason, Refusal
from scorekeeper.rules.text import name_key, spelling_key
from scorekeeper.store import ListedGame, Role, StoredGame, Table
from scorekeeper.web.access import GameVisit, TableVisit, device, store, visit_table, visit_to_save
from scorekeeper.web.forms.fields import as_field_error, radios
from scorekeeper.web.forms.house import (
    STAKES_OFFERED,
    HouseRulesForm,
    rule_data,
    rule_fields,
    sums_of,
)
from scorekeeper.web.new_tables import allow_new_table
from scorekeeper.web.rules_in_use import RulesInUse
from scorekeeper.web.same_people import as_the_table_spells, ask_if_same_table
from scorekeeper.web.submission import read_key, read_local_time

bp = Blueprint("new_game", __name__)

# The choices beside the presets: the last game's rules, and rules that were changed by hand.
LAST, OWN = "last", "own"

GAMES_RECALLED = 10
TABLES_OFFERED = 3


class NewGameForm(HouseRulesForm):
    game_type: GameType
    seats: list[str]  # the fields for the names
    choices: dict[str, HouseRules]  # what each answer to `preset` stands for

    # With no scripts, a tap on a choice leaves the rules' fields as they were. These two tell
    # what was typed there from what was only shown.
    shown = HiddenField()  # the choice that the fields were filled from
    offered = HiddenField()  # what `LAST` and `OWN` stood for when the page was drawn, as JSON

    @classmethod
    def build(
        cls,
        game_type: GameType,
        players: Sequence[str],
        rules: HouseRules,
        posted: Mapping[str, str] | None,
    ) -> Self:
        """Build the form, filled with the last game's `players` and `rules`."""
        # Names come along from the other game, and one with no seat here must still be seen.
        room = max(len(players), *(other.most_players for other in GAME_TYPES.values()))
        if posted and "name0" in posted:
            # A post that names its players need not blank those who were offered beyond the seats.
            players = players[: game_type.most_players]
        names = {
            f"name{n}": StringField(_("Player %(number)s", number=n + 1), [_valid_name])
            for n in range(room)
        }
        choices = {p.key: game_type.rules().changed(p.changes) for p in game_type.presets}
        chosen = _choice_for(rules, choices) or LAST
        choices.setdefault(chosen, rules)
        preset = radios(_("How do you play?"), {}, validate_choice=False)
        data = dict(zip(names, players, strict=False), preset=chosen, shown=chosen)
        fields = {**names, "preset": preset, **rule_fields(game_type.rules)}
        form = cls.with_fields(fields)(posted, data=data | rule_data(rules))
        form.game_type, form.seats = game_type, list(names)
        form.choices = choices | _read_offered(game_type, form.offered.data)
        return form

    def filled_seats(self) -> list[str]:
        return [key for key in self.seats if name_key(self[key].data or "")]

    def rule_errors(self) -> list[str]:
        return [field.errors[0] for field in self if field.errors and field.name not in self.seats]

    def choice_texts(self) -> dict[str, dict[str, str]]:
        """Return what each choice puts in the fields that it decides, for new_game.js."""
        declared = self.game_type.rules.declared()
        decided = [key for key, rule in declared.items() if not rule.any_preset]
        names = [name for key in decided for name in (key, f"{key}_own") if name in self]
        texts = {}
        for choice, rules in self.choices.items():
            data = rule_data(rules)
            texts[choice] = {n: "" if data.get(n) is None else str(data[n]) for n in names}
        return texts

    def offered_text(self) -> str:
        """Return the value for the field `offered`."""
        keys = [key for key in (LAST, OWN) if key in self.choices]
        offered = {key: self.choices[key].way_of_playing() for key in keys}
        return json.dumps(offered) if offered else ""

    def rules(self) -> HouseRules:
        """Return the rules that the form asks for.

        Where a choice was tapped that the fields do not show yet, it holds, except for what was
        typed.
        """
        typed = self.typed_rules(self.game_type.rules)
        chosen, shown = (self.choices.get(self[key].data) for key in ("preset", "shown"))
        if chosen is None or shown is None:
            return typed
        by_hand = typed.differences(shown)
        return typed.changed(chosen.way_of_playing() | by_hand)

    def show(self, rules: HouseRules) -> None:
        """Fill the fields with these rules, and highlight the choice that they are."""
        chosen = _choice_for(rules, self.choices) or OWN
        data = rule_data(rules) | {"preset": chosen, "shown": chosen}
        if chosen == OWN:
            self.choices[OWN] = rules
        for name in {*rule_fields(self.game_type.rules), *data}:
            self[name].raw_data, self[name].data = None, data.get(name)

    def game(self) -> Game:
        players = [self[key].data for key in self.filled_seats()]
        return Game.start(self.game_type.key, players, self.rules().to_json())


def _choice_for(rules: HouseRules, choices: Mapping[str, HouseRules]) -> str | None:
    """Return the key of the choice that plays as these rules do, if any."""
    way = rules.way_of_playing()
    return next((key for key, choice in choices.items() if choice.way_of_playing() == way), None)


def _read_offered(game_type: GameType, text: str | None) -> dict[str, HouseRules]:
    """Read the choices in the field `offered`. There are none if it is missing or unreadable."""
    with suppress(ValueError, RecursionError, Refusal):
        if isinstance(offered := json.loads(text or ""), dict):
            keys = [key for key in (LAST, OWN) if isinstance(offered.get(key), dict)]
            return {key: game_type.rules().changed(offered[key]) for key in keys}
    return {}


def _valid_name(form: NewGameForm, field: StringField) -> None:
    filled, most = form.filled_seats(), form.game_type.most_players
    with as_field_error():
        if field.name in filled:
            before = filled[: filled.index(field.name)]
            if len(before) == most:
                raise Illegal(PLAYER_COUNT(most=most))
            distinct_name(field.data or "", [form[key].data for key in before])
        elif len(filled) < 2 and field.name == next(k for k in form.seats if k not in filled):
            raise Illegal(PLAYER_COUNT(most=most))


def summed_up(game_type: GameType, rules: HouseRules) -> list[Reason]:
    """Describe the folded rules that matter most, and every one that is not the default."""
    keys = dict.fromkeys([*game_type.headline_rules, *rules.differences(game_type.rules())])
    return [
        rules.describe(key)
        for key in keys
        if not rules.declared()[key].up_front and rules.applies(key)
    ]


@bp.route("/new", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    """Show the form for a new game, and start the game that it posts."""
    at_table = _table(request.args.get("table"))
    rematch_of = _rematch_of(request.args.get("rematch"), at_table)
    recent = store().games.of_table(at_table.id, GAMES_RECALLED) if at_table else []
    last = rematch_of or (store().games.get(recent[0].id) if recent else None)
    game_type = _game_type(request.args.get("game") or (last.game.game_type.key if last else None))
    rules = _last_rules(game_type, last, recent)
    posted = request.form if request.method == "POST" else None
    new = NewGameForm.build(game_type, _stayed(last) if last else [], rules, posted)
    forwarded = {key: request.args[key] for key in ("preset", "rules") if key in request.args}
    if forwarded and posted is None:
        rules = RulesInUse.of_address(game_type.key, forwarded).rules
        new.show(rules)
    other_rematch = None
    if posted is not None and new.validate():
        game = new.game()
        # Only our own form says so. A program that posts here expects no question.
        if "notice_familiar" in posted:
            game = _of_known_people(game, at_table)
        if at_table is None:
            allow_new_table()
        if rematch_of is None:
            return _open(_start(at_table, game, last, posted), posted)
        stored = _start_rematch(rematch_of, game)
        if stored.game.as_of(0).to_json() == game.to_json():
            return _open(stored, posted)
        # Another phone chose otherwise. Sent again, this form starts a game of its own.
        other_rematch, rematch_of = stored, None
    if posted and not new.rule_errors():
        rules = new.rules()
        new.show(rules)
    page = render_template(
        "home/new_game.html",
        game_type=game_type,
        form=new,
        posted=posted or {},
        summary=summed_up(game_type, rules),
        table=at_table and at_table.table,
        people=store().people.of_table(at_table.id) if at_table else [],
        tables=[] if at_table else tables_to_play_at(store(), device(), TABLES_OFFERED),
        rematch=rematch_of.id if rematch_of else None,
        other_rematch=other_rematch,
        forwarded=forwarded,
    )
    return page, 200 if posted is None else 409 if other_rematch else 422


def _last_rules(
    game_type: GameType, last: StoredGame | None, recent: Sequence[ListedGame]
) -> HouseRules:
    """Return the house rules that the table last played this game by."""
    if last is None or last.game.game_type is not game_type:
        alike = (game for game in recent if game.game_type == game_type.key)
        last = next((store().games.get(game.id) for game in alike), None)
    return last.game.rules if last else game_type.rules()


def _start(
    at_table: TableVisit | None, game: Game, last: StoredGame | None, posted: Mapping[str, str]
) -> StoredGame:
    return store().games.create(
        at_table.id if at_table else None,
        game,
        device=device(),
        key=read_key(posted),
        started=read_local_time(posted, last.started if last else None),
    )


def _start_rematch(last: StoredGame, game: Game) -> StoredGame:
    """Start `game` as the rematch of `last`, or return the one that another phone has started.

    A group stays the same group in the same round. A game after the final is no second final.
    """
    return store().games.create(
        last.table_id,
        game,
        device=device(),
        key=f"rematch:{last.id}",
        started=read_local_time(request.form, last.started),
        label="" if last.is_final else last.label,
        round_number=last.round_number,
        one_per_key=True,
    )


def _open(stored: StoredGame, posted: Mapping[str, str]) -> ResponseReturnValue:
    """Go to the new game's scoreboard, or first to its totals from paper."""
    if "paper" in posted:
        return redirect(url_for("entry.add", game_id=stored.id, entry_type="paper"), 303)
    return redirect(url_for("game.board", game_id=stored.id), 303)


def _of_known_people(game: Game, at_table: TableVisit | None) -> Game:
    """Return the game under the names that its table knows, after asking what must be asked."""
    if at_table:
        names = as_the_table_spells(at_table.id, game.names)
        return Game.start(game.game_type.key, list(names.values()), game.rules.to_json())
    # The second of two taps finds the table that the first has just made.
    if not store().games.has_created_table(game, device=device(), key=read_key(request.form)):
        address = partial(url_for, ".form", game=game.game_type.key)
        ask_if_same_table(game.names, lambda table_id: address(table=table_id))
    return game


@bp.post("/new/summary")
def summary() -> str:
    """Sum up the rules in the form as it is being filled in."""
    game_type = _game_type(request.args.get("game"))
    new = NewGameForm.build(game_type, [], game_type.rules(), request.form)
    new.validate()
    errors = new.rule_errors()
    said = [] if errors else summed_up(game_type, new.rules())
    return render_template("home/rules_summary.html", summary=said, errors=errors)


@bp.get("/new/sums")
def sums() -> ResponseReturnValue:
    """Word each `count` of a stake as money, for a form whose stake or currency has changed."""
    counts = [n for n in request.args.getlist("count", int) if 0 <= n <= max(STAKES_OFFERED)]
    return jsonify(sums_of(counts, request.args.get("unit", ""), request.args.get("currency", "")))


@bp.post("/g/<game_id>/rematch")
def rematch(game_id: str) -> ResponseReturnValue:
    """Start a game with the same people and rules, or ask who plays where they are too many."""
    visit = visit_to_save(game_id)
    # A page that is out of date must not start a game beside the next round's.
    if (later := next_game(store(), visit)) and later.round_number > visit.stored.round_number > 0:
        return redirect(url_for("table.now", table_id=visit.table.id), 303)
    if not (game := _same_again(visit)):
        return redirect(url_for(".form", table=visit.table.id, rematch=visit.id), 303)
    return redirect(url_for("game.board", game_id=_start_rematch(visit.stored, game).id), 303)


def play_again(visit: GameVisit) -> str:
    """Start a game like this one, which may be weeks old, and return the address to go on to.

    Unlike a rematch it can be had again and again, but not beside itself on one evening.
    """
    if not (game := _same_again(visit)):
        return url_for("new_game.form", table=visit.table.id, rematch=visit.id)
    for listed in store().games.of_table(visit.table.id, GAMES_RECALLED):
        running = not listed.over and datetime.now(UTC) - listed.updated <= BETWEEN_EVENINGS
        stored = store().games.get(listed.id) if running else None
        if stored and stored.game.as_of(0).to_json() == game.to_json():
            break
    else:
        stored = _start(visit_table(visit.table.id), game, visit.stored, request.form)
    return url_for("game.board", game_id=stored.id)


def _same_again(visit: GameVisit) -> Game | None:
    """Return a new game with the same people and rules, unless they are too many for it."""
    players = _stayed(visit.stored)
    if len(players) > visit.game.game_type.most_players:
        return None
    again = {"rules": visit.game.rules.to_json(), "players": players, "entries": []}
    return Game.from_json(visit.game.to_json() | again)


@bp.app_template_global()
def newer_game(visit: GameVisit) -> ListedGame | None:
    """Return the game that the players have gone on to, for phones that still show this one."""
    latest = next_game(store(), visit)
    return latest if latest and not latest.over else None


@bp.app_template_global()
def company(table: Table) -> list[str]:
    """Return who played last at a table that has no better name than a list of its people."""
    listed = table.name.split(", ")
    if len(listed) < 2 or not any(p.name in listed for p in store().people.of_table(table.id)):
        return []
    last = (store().games.get(game.id) for game in store().games.of_table(table.id, 1))
    return next((_stayed(stored) for stored in last if stored), [])


def _table(table_id: str | None) -> TableVisit | None:
    if not table_id:
        return None
    visit = visit_table(table_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper starts a game."))
    return visit


def _rematch_of(game_id: str | None, at_table: TableVisit | None) -> StoredGame | None:
    if not game_id:
        return None
    stored = store().games.get(game_id) if at_table else None
    return stored if stored and at_table and stored.table_id == at_table.id else abort(404)


def _game_type(key: str | None) -> GameType:
    return GAME_TYPES.get(key or next(iter(GAME_TYPES))) or abort(404)


def _stayed(stored: StoredGame) -> list[str]:
    """List who is still at the table, in their seats, by the names that it now knows them by."""
    state = stored.game.state
    stayed = [n for n in state.seats if n not in state.out or state.out[n].how != "leave"]
    seats = stayed if len(stayed) > 1 else list(state.seats)
    today = {person.id: person.name for person in store().people.of_table(stored.table_id)}
    names = [today.get(stored.people[name], name) for name in seats]
    return names if len(set(map(spelling_key, names))) == len(names) else seats
