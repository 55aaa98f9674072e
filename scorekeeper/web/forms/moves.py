"""A form for each entry between hands. One form serves to add an entry and to correct it.

A lazy text is trusted as HTML, so a label that holds a name takes `gettext`.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from flask_babel import gettext
from flask_babel import lazy_gettext as _
from wtforms import Field, SelectMultipleField, StringField, ValidationError
from wtforms.validators import DataRequired

from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money, coin_digits
from scorekeeper.rules.names import NO_NAME
from scorekeeper.rules.reasons import N_, Illegal, Phrase, Refusal
from scorekeeper.rules.scoring.moves import (
    NO_REASON,
    Adjust,
    End,
    Join,
    Leave,
    OpeningTotals,
    PlayerMove,
    RulesChange,
    Seats,
)
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.web.forms.fields import (
    CHOOSE,
    SIGNED,
    UNSIGNED,
    Form,
    MoneyField,
    WholeField,
    options,
    radios,
    select,
    whole_given,
)
from scorekeeper.web.forms.house import HouseRulesForm, rule_data, rule_fields
from scorekeeper.web.language import words

ANY_SCRIPT = {"dir": "auto"}
JOINING_FEE = Phrase("form.joining_fee", "Joining costs %(money)s, which goes into the kitty.")
PAPER_CURRENCY = Phrase(
    "form.paper_currency",
    "The balances from paper name no currency. Open them on the sheet and save them first.",
)
NAME_GIVEN = [DataRequired(_(NO_NAME.text))]


def numbered(game: Game, names: Iterable[str]) -> dict[str, str]:
    """Map each player's number to their name. Forms use the number, which a rename leaves alone."""
    return {str(game.names.index(name)): name for name in names}


class MoveForm(Form):
    """The form for one move.

    `state` is the game just before the move, and `move` is the one being corrected, if any.
    """

    TITLE: ClassVar[str | None] = None  # else the move's own label
    ABOUT: ClassVar[str | None] = None

    def __init__(
        self, game: Game, state: GameState, entry_type: str, move: Any, posted: Any
    ) -> None:
        self.game, self.state, self.type, self.move = game, state, entry_type, move
        super().__init__(posted, data=self.initial(move))

    @classmethod
    def game_fields(cls, game: Game, state: GameState) -> dict[str, Any]:
        """Return the fields that depend on the game, such as one for each player."""
        return {}

    @property
    def title(self) -> str:
        return words().gettext(self.TITLE or self.game.game_type.moves[self.type].LABEL)

    def initial(self, move: Any) -> dict[str, object]:
        """Return what the fields hold at first."""
        return {}

    def entry(self) -> dict[str, Any]:
        """Return the entry that a valid form makes."""
        return {"type": self.type}

    def number(self, name: str) -> str:
        return str(self.game.names.index(name))

    def name_in(self, field: Field) -> str:
        return self.game.names[int(field.data)]


def any_player(form: MoveForm, field: Field) -> None:
    """Accept any of the game's players, offered or not. The rules say best why one may not."""
    if field.data not in numbered(form.game, form.game.names):
        raise ValidationError(CHOOSE)


PLAYER: dict[str, Any] = {"validators": [any_player], "validate_choice": False}


class PlayerForm(MoveForm):
    ONLY_THOSE_IN = False

    player = radios(_("Who?"), {}, **PLAYER)

    def __init__(self, game: Game, state: GameState, *args: Any) -> None:
        super().__init__(game, state, *args)
        names = state.players_in if self.ONLY_THOSE_IN else state.seats
        self.player.choices = options(numbered(game, names))

    def initial(self, move: Any) -> dict[str, object]:
        return {"player": self.number(move.player)} if move else {}

    def entry(self) -> dict[str, Any]:
        return super().entry() | {"player": self.name_in(self.player)}


class LeaveForm(PlayerForm):
    TITLE = N_("A player leaves")
    ABOUT = N_("Their total stays as it is, and the others play on.")
    ONLY_THOSE_IN = True


class AdjustForm(PlayerForm):
    TITLE = N_("Adjust a total")
    ABOUT = N_("Points for a misdeal, a false call or anything else that the table agrees on.")
    ONLY_THOSE_IN = True

    sign = radios(_("Which way?"), {"+": _("Add"), "-": _("Take off")}, default="+")
    points = WholeField(_("Points"), [whole_given], render_kw=UNSIGNED)
    reason = StringField(_("What for?"), [DataRequired(_(NO_REASON.text))], render_kw=ANY_SCRIPT)

    def initial(self, move: Adjust | None) -> dict[str, object]:
        if move is None:
            return {}
        signed = {"sign": "-" if move.points < 0 else "+", "points": abs(move.points)}
        return super().initial(move) | signed | {"reason": words().say(move.shown_reason)}

    def entry(self) -> dict[str, Any]:
        points = -abs(self.points.data) if self.sign.data == "-" else self.points.data
        # A reason that is stored as a code stays one while its words are left alone.
        untouched = self.move and self.reason.data == self.reason.object_data
        reason = self.move.reason if untouched else self.reason.data
        return super().entry() | {"points": points, "reason": reason}


class RenameForm(PlayerForm):
    TITLE = N_("Rename a player")
    ABOUT = N_(
        "Their history and money at this table follow them. "
        "If someone else takes the seat, let one player leave and the other join."
    )

    to = StringField(_("New name"), NAME_GIVEN, render_kw=ANY_SCRIPT)

    def entry(self) -> dict[str, Any]:
        return super().entry() | {"to": self.to.data}


class JoinForm(MoveForm):
    TITLE = N_("A player joins")
    ABOUT = N_("A newcomer starts on the highest total still in the game.")

    player = StringField(_("Name"), NAME_GIVEN, render_kw=ANY_SCRIPT | {"list": "people"})
    # A seat beyond the last is the last.
    seat = select(_("Seat"), {}, coerce=lambda text: int(text or 0), validate_choice=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        seats = enumerate(map(words().isolated, self.state.seats), 1)
        before = {str(seat): gettext("Before %(name)s", name=name) for seat, name in seats}
        self.seat.choices = options({"": _("Last"), **before})
        if self.move:
            self.player.description = _("To fix only the spelling, rename the player.")
        elif fee := self.state.joining_fee():
            self.player.description = words().html(JOINING_FEE(money=fee))

    def initial(self, move: Join | None) -> dict[str, object]:
        return {"player": move.player, "seat": move.seat} if move else {}

    def entry(self) -> dict[str, Any]:
        seat = {"seat": self.seat.data} if self.seat.data else {}
        return super().entry() | {"player": self.player.data, **seat}


class SeatsForm(MoveForm):
    TITLE = N_("Change the seats")
    ABOUT = N_("List the players clockwise.")

    @classmethod
    def game_fields(cls, game: Game, state: GameState) -> dict[str, Any]:
        seated, still_in = numbered(game, state.seats), numbered(game, state.players_in)
        seats = {
            f"seat{n}": select(_("Seat %(number)s", number=n + 1), seated, **PLAYER)
            for n in range(len(seated))
        }
        return seats | {"next": radios(_(state.NEXT_UP_LABEL), still_in, **PLAYER)}

    def initial(self, move: Seats | None) -> dict[str, object]:
        order = dict.fromkeys([*(move.order if move else ()), *self.state.seats])
        seated = [name for name in order if name in self.state.totals]
        data: dict[str, object] = {f"seat{n}": self.number(name) for n, name in enumerate(seated)}
        next_up = move.next if move and move.next in seated else None
        return data | {"next": self.number(next_up or self.state.next_up)}

    def entry(self) -> dict[str, Any]:
        *order, next_up = map(self.name_in, self)
        return super().entry() | {"order": order, "next": next_up}


class OpeningTotalsForm(MoveForm):
    TITLE = N_("Continue from paper")
    ABOUT = N_("Type where each player stands now.")

    @classmethod
    def game_fields(cls, game: Game, state: GameState) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        hint = gettext("Minus for money lost. Leave all blank if none has been.")
        for number, name in numbered(game, state.seats).items():
            who = words().isolated(name)
            label = gettext("Total for %(name)s", name=who)
            fields[f"totals{number}"] = WholeField(label, [whole_given], render_kw=SIGNED)
            if state.currency:
                label = gettext("Balance for %(name)s", name=who)
                fields[f"balances{number}"] = MoneyField(label, description=hint, render_kw=SIGNED)
                hint = ""  # once is enough
        return fields

    @property
    def currency_code(self) -> str | None:
        return self.state.currency

    def initial(self, move: OpeningTotals | None) -> dict[str, object]:
        if move is None:
            return {}
        with suppress(Refusal):
            move = move.with_cards_counted(self.state.rules)  # in today's currency
        data: dict[str, object] = {f"totals{self.number(n)}": t for n, t in move.totals.items()}
        if currency := self.state.currency:
            for name, balance in move.balances.items():
                data[f"balances{self.number(name)}"] = str(Money(balance, currency).amount)
        return data

    def entry(self) -> dict[str, Any]:
        totals, balances = {}, {}
        for number, name in numbered(self.game, self.state.seats).items():
            totals[name] = self[f"totals{number}"].data
            if self.state.currency and (coins := self[f"balances{number}"].coins) is not None:
                balances[name] = coins
        money = {"balances": balances, "currency": self.state.currency} if balances else {}
        return super().entry() | {"totals": totals, **money}

    def show_error(self, refusal: Refusal, name: str | None = None) -> None:
        name = f"{refusal.field}{self.number(refusal.player)}" if refusal.player else None
        super().show_error(refusal, name)


class EndForm(MoveForm):
    TITLE = N_("End the game now")
    ABOUT = N_("Whoever is still in with the lowest total wins. You can undo this.")


class RulesForm(MoveForm, HouseRulesForm):
    TITLE = N_("Change the house rules")

    since = radios(
        _("Since when?"),
        {"next": _("From the next hand"), "start": _("From the start")},
        name="from",
    )

    @classmethod
    def game_fields(cls, game: Game, state: GameState) -> dict[str, Any]:
        played = {line.after.rules for line in game.lines}
        changed = {key for rules in played for key in state.rules.differences(rules)}
        earlier = {key: words().say(state.rules.describe(key)) for key in sorted(changed)}
        label = _("Count these earlier changes from the start too")
        ticks = SelectMultipleField(label, choices=options(earlier), validate_choice=False)
        return rule_fields(game.game_type.rules) | {"earlier": ticks}

    def initial(self, move: RulesChange | None) -> dict[str, object]:
        from_start = move.from_start if move else self.state.over or not self.state.hands
        rules = self.state.rules.changed(move.rules if move else {})
        return rule_data(rules) | {"since": "start" if from_start else "next"}

    def entry(self) -> dict[str, Any]:
        rules = self.typed_rules(self.game.game_type.rules)
        # A change from the start is in the state already, so what it changed is named again.
        keys = {*rules.differences(self.state.rules), *(self.move.rules if self.move else ())}
        if self.since.data == "start":
            keys |= set(self["earlier"].data or ())
            # With nothing typed or ticked, all of them are meant.
            keys = keys or {choice.value for choice in self["earlier"].choices}
        if "currency" in keys and self._has_other_coins(rules.get("currency")):
            self._require_paper_currency()
        changed = {key: value for key, value in rules.to_json().items() if key in keys}
        return super().entry() | {"rules": changed, "from": self.since.data}

    def _has_other_coins(self, currency: str) -> bool:
        return coin_digits(currency) != coin_digits(self.game.rules.get("currency"))

    def _require_paper_currency(self) -> None:
        """Refuse where the balances from paper name no currency: 6 Ft would become six cents."""
        paper = self.game.from_paper and self.game.from_paper.move
        if isinstance(paper, OpeningTotals) and paper.balances and not paper.currency:
            raise Illegal(PAPER_CURRENCY(), "currency")


_FORMS: dict[str, type[MoveForm]] = {
    Join.TYPE: JoinForm,
    Leave.TYPE: LeaveForm,
    Adjust.TYPE: AdjustForm,
    Seats.TYPE: SeatsForm,
    OpeningTotals.TYPE: OpeningTotalsForm,
    End.TYPE: EndForm,
    RulesChange.TYPE: RulesForm,
    "rename": RenameForm,
}


def move_form(
    game: Game, state: GameState, entry_type: str, move: Any, posted: Mapping[str, str] | None
) -> MoveForm | None:
    """Build the form for a type of entry. One with no form, such as a ruling, gives None."""
    known = game.game_type.moves.get(entry_type)
    form = _FORMS.get(entry_type, PlayerForm if known and issubclass(known, PlayerMove) else None)
    if form is None:
        return None
    return form.with_fields(form.game_fields(game, state))(game, state, entry_type, move, posted)
