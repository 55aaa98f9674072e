"""A club night: its list of names, every running game on one screen, a draw, and a final."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Self

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import Field, SelectMultipleField, StringField, TextAreaField, ValidationError

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.play.importing import add_people
from scorekeeper.play.league import TONIGHT, League
from scorekeeper.play.past_results import usual_rules
from scorekeeper.play.rounds import NextRound, draw, fates_of
from scorekeeper.play.running_games import LATEST_GAMES, game_of, under_way
from scorekeeper.rules.game import PLAYER_COUNT, Game
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import distinct_name
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal
from scorekeeper.rules.text import clean_text, name_key
from scorekeeper.store import LONGEST_TABLE_NAME, Person, Role
from scorekeeper.store.rounds import GAMES_CHANGED
from scorekeeper.web.access import TableVisit, device, store, visit_table
from scorekeeper.web.forms.fields import Form, as_field_error, options, radios
from scorekeeper.web.forms.house import HouseRulesForm, rule_data, rule_fields
from scorekeeper.web.new_tables import allow_new_table
from scorekeeper.web.same_people import as_the_table_spells, ask_if_same_table
from scorekeeper.web.submission import read_key, read_local_time

bp = Blueprint("club", __name__)

MOST_PRESENT = 120
USUAL_GAME = 4

_ONE_A_LINE = lazy_gettext("One name on each line.")
_TWO_OR_MORE = lazy_gettext("A draw needs 2 to %(most)s players.", most=MOST_PRESENT)
# As a list is numbered or bulleted in a chat.
_BULLET = re.compile(r"^\s*(?:[0-9]{1,3}[.)]|[-*•–]\s)\s*")

bp.add_app_template_global(fates_of)

TOO_FEW = Phrase("round.too_few", "A draw needs two people or more.")
STILL_PLAYING = Phrase(
    "round.still_playing",
    "Still in a game that plays on: %(names)s. End that game, or wait for it.",
)


def names_in(text: str | None) -> list[str]:
    """Read a list of names. One that is typed twice may be two people, so it is refused."""
    names: list[str] = []
    typed = (_BULLET.sub("", each) for each in re.split("[\n,;]", text or ""))
    for name in filter(name_key, typed):
        if len(names) == MOST_PRESENT:
            raise ValidationError(_TWO_OR_MORE)
        names.append(distinct_name(name, names))
    return names


def _still_listed(form: "_RoundForm", field: Field) -> None:
    if not set(field.data or ()) <= set(form.names):
        raise ValidationError(
            lazy_gettext("The table’s people have changed meanwhile. Check who is ticked.")
        )


class ClubForm(Form):
    names = TextAreaField(
        lazy_gettext("Who plays?"), description=_ONE_A_LINE, render_kw={"dir": "auto", "rows": 8}
    )
    name = StringField(lazy_gettext("The table’s name, if it has one"), render_kw={"dir": "auto"})

    def validate_names(self, field: Field) -> None:
        with as_field_error():
            if len(names_in(field.data)) < 2:
                raise ValidationError(_TWO_OR_MORE)

    def validate_name(self, field: Field) -> None:
        with as_field_error():
            field.data = clean_text(field.data or "", LONGEST_TABLE_NAME)


class _RoundForm(Form):
    """A form with a tick for each of the table's people."""

    game_type: GameType
    names: Sequence[str]

    @classmethod
    def build(
        cls, game_type: GameType, names: Sequence[str], ticked: Collection[str], rules: HouseRules
    ) -> Self:
        people = SelectMultipleField(
            validators=[_still_listed],
            choices=options({name: name for name in names}),
            validate_choice=False,
        )
        fields = {"people": people, **cls.more_fields(game_type)}
        form = cls.with_fields(fields)(data=rule_data(rules))
        # Not as a default, which a post with no box ticked would fall back on.
        if not form.is_submitted():
            form.people.data = list(ticked)
        form.game_type, form.names = game_type, names
        return form

    @classmethod
    def more_fields(cls, _game_type: GameType) -> dict[str, Field]:
        return {}


class DrawForm(_RoundForm, HouseRulesForm):
    newcomers = TextAreaField(
        lazy_gettext("Anyone new"), description=_ONE_A_LINE, render_kw={"dir": "auto"}
    )

    @classmethod
    def more_fields(cls, game_type: GameType) -> dict[str, Field]:
        sizes = {str(size): str(size) for size in range(2, game_type.most_players + 1)}
        size = radios(lazy_gettext("Players in a game, at most"), sizes, default=str(USUAL_GAME))
        return {"size": size, **rule_fields(game_type.rules)}

    def validate_newcomers(self, field: Field) -> None:
        with as_field_error():
            present = {*map(name_key, [*names_in(field.data), *(self.people.data or ())])}
        if not 2 <= len(present) <= MOST_PRESENT:
            raise ValidationError(_TWO_OR_MORE)


class FinalForm(_RoundForm):
    def validate_people(self, field: Field) -> None:
        with as_field_error():
            if not 2 <= len(field.data or ()) <= self.game_type.most_players:
                raise Illegal(PLAYER_COUNT(most=self.game_type.most_players))


@bp.route("/new/club", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    """Start a table from a list of names, or add them to the one that it turns out to be."""
    table_id, form = request.args.get("table"), ClubForm()
    visit = visit_table(table_id, Role.KEEPER) if table_id else None
    if not form.validate_on_submit():
        return render_template("club/start.html", form=form), 422 if form.is_submitted() else 200
    names = names_in(form.names.data)
    if visit:
        names = list(as_the_table_spells(visit.id, names).values())
    else:
        ask_if_same_table(
            names, lambda table_id: url_for(".start", table=table_id), role=Role.KEEPER
        )
        allow_new_table()
    key, called = read_key(request.form), form.name.data or ""
    table_id = add_people(store(), visit, names, device=device(), key=key, called=called)
    keys = set(map(name_key, names))
    here = [each.id for each in store().people.of_table(table_id) if name_key(each.name) in keys]
    return redirect(url_for(".draw_games", table_id=table_id, here=here if visit else None), 303)


@bp.get("/t/<table_id>/big")
def all_games(table_id: str) -> ResponseReturnValue:
    """Show every running game on one screen, or answer 204 if none has changed since `seen`."""
    visit, latest = visit_table(table_id), store().games.of_table(table_id, LATEST_GAMES)
    state = fingerprint(store().links.change_counts([game.id for game in latest]))
    if request.args.get("seen") == state:
        return "", 204
    league, running = League.load(store(), table_id), under_way(latest)
    own, tonight = game_of(visit.person, running), league.plays_tonight(datetime.now(UTC))
    games = (store().games.get(game.id) for game in sorted(running, key=lambda game: game != own))
    return render_template(
        "club/all_games.html",
        at=visit,
        state=state,
        games=[stored for stored in games if stored],
        own=own,
        names=league.names,
        shown=league.standings(period=TONIGHT) if tonight else None,
        final=league.final_of(league.evening) if tonight else None,
    )


@bp.route("/t/<table_id>/draw", methods=["GET", "POST"])
def draw_games(table_id: str) -> ResponseReturnValue:
    """Ask who is here, and draw them into games."""
    visit, league = visit_table(table_id, Role.KEEPER), League.load(store(), table_id)
    game_type, coming = _game_type(league), _next_round(visit)
    people = sorted(store().people.of_table(table_id), key=lambda person: person.name.casefold())
    here = request.args.getlist("here") or _present_last_time(league, people)
    form = DrawForm.build(
        game_type,
        [person.name for person in people],
        [person.name for person in people if person.id in here],
        usual_rules(store(), table_id, game_type.key),
    )
    if form.validate_on_submit():
        try:
            if not store().rounds.started_with(table_id, _round_key()):
                _require_up_to_date(coming)
                _draw(visit, coming, form, people)
        except Refusal as refusal:
            form.error, coming = refusal.reason, _next_round(visit)
        else:
            return redirect(url_for("club.all_games", table_id=table_id), 303)
    page = render_template("club/draw.html", at=visit, form=form, coming=coming)
    return page, 422 if form.is_submitted() else 200


def _present_last_time(league: League, people: list[Person]) -> set[str]:
    """Return who played on the latest evening, or before the first, everyone."""
    if not league.games:
        return {person.id for person in people}
    evening = league.evening_of(league.games[0].started)
    return {who for g in league.games if evening and evening.spans(g.started) for who in g.places}


def _draw(visit: TableVisit, coming: NextRound, form: DrawForm, people: list[Person]) -> None:
    """Start the drawn games, without those who are still playing in another."""
    typed = as_the_table_spells(visit.id, names_in(form.newcomers.data)).values()
    # Someone who is both ticked and typed is there once.
    present = {name_key(name): name for name in (*typed, *form.people.data)}
    playing = coming.still_playing()
    busy = [
        present.pop(key) for p in people if p.id in playing and (key := name_key(p.name)) in present
    ]
    if len(present) < 2:
        raise Illegal(STILL_PLAYING(names=busy) if busy else TOO_FEW())
    game_type, key = form.game_type, _round_key()
    rules = form.typed_rules(game_type.rules).to_json()
    drawn = draw(list(present.values()), int(form.size.data), random.Random(key))
    games = [Game.start(game_type.key, players, rules) for players in drawn]
    if typed:
        add_people(store(), visit, list(typed), device=device(), key=key)
    coming.start(dict(zip(_free_labels(coming), games, strict=False)), key)


def _free_labels(coming: NextRound) -> Iterator[str]:
    labels = (_("Group %(number)s", number=number) for number in count(1))
    return (label for label in labels if label not in coming.labels_in_use)


@bp.route("/t/<table_id>/final", methods=["GET", "POST"])
def final(table_id: str) -> ResponseReturnValue:
    """Offer tonight's leaders for the final, and start it."""
    visit, league = visit_table(table_id, Role.KEEPER), League.load(store(), table_id)
    game_type, coming = _game_type(league), _next_round(visit)
    if request.method == "POST" and coming.end_games(read_key(request.form)):
        flash(_("The standings have changed. Check who plays the final."))
        return redirect(url_for(".final", table_id=table_id, game=game_type.key), 303)
    shown, rules = (
        league.standings(game_type.key, TONIGHT),
        usual_rules(store(), table_id, game_type.key),
    )
    names = {row.player: shown.names[row.player] for row in shown.rows}
    # All who tie for the last place are ticked: the table settles that, and not their order here.
    top = [names[row.player] for row in shown.rows if row.rank <= USUAL_GAME]
    form = FinalForm.build(game_type, list(names.values()), top, rules)
    if form.validate_on_submit():
        try:
            if not (game_id := store().rounds.started_with(table_id, _round_key())):
                _require_up_to_date(coming)
                playing = coming.still_playing()
                if busy := [
                    n for who, n in names.items() if who in playing and n in form.people.data
                ]:
                    raise Illegal(STILL_PLAYING(names=busy))
                game = Game.start(game_type.key, form.people.data, rules.to_json())
                game_id = coming.start({_("Final"): game}, _round_key(), is_final=True)
        except Refusal as refusal:
            form.error, coming = refusal.reason, _next_round(visit)
        else:
            return redirect(url_for("game.board", game_id=game_id), 303)
    page = render_template("club/final.html", at=visit, form=form, shown=shown, coming=coming)
    return page, 422 if form.is_submitted() else 200


def _game_type(league: League) -> GameType:
    latest = league.games[0].game_type if league.games else next(iter(GAME_TYPES))
    return GAME_TYPES.get(request.args.get("game") or latest) or abort(404)


def _next_round(visit: TableVisit) -> NextRound:
    latest = store().games.of_table(visit.id, 1)
    now = read_local_time(request.form, latest[0].started if latest else None)
    return NextRound(store(), visit, request.form, now)


def _require_up_to_date(coming: NextRound) -> None:
    """Refuse a page that was opened before the latest game began, and so could not ask about it."""
    if request.form.get("follows", coming.newest_game_id) != coming.newest_game_id:
        raise Illegal(GAMES_CHANGED())


def _round_key() -> str:
    """Return the round's key: the same for a second tap, and another if the ticks differ."""
    typed = {name: values for name, values in request.form.lists() if name != "csrf_token"}
    return fingerprint(read_key(request.form), request.full_path, typed)
