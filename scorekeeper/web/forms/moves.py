"""A form for each entry between hands. One form serves to add an entry and to correct it."""

from collections.abc import Iterable
from typing import Any, ClassVar

from flask_babel import gettext as _
from wtforms import RadioField, SelectField, StringField

from scorekeeper.rules.game import Game
from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.reasons import N_, Refusal
from scorekeeper.rules.scoring.arrangements import Paper, RulesChange, Seats
from scorekeeper.rules.scoring.moves import Adjust, End, Join, Leave, PlayerMove
from scorekeeper.rules.scoring.score import Score
from scorekeeper.web.forms.fields import build, chosen, coins, figure_field, options, typed, whole
from scorekeeper.web.forms.house import read_rules, rule_fields, rule_texts
from scorekeeper.web.language import words


class MoveForm:
    """`score` is the game where the entry stands, and `move` what stood there, if anything."""

    TITLE: ClassVar[str | None] = None  # else the move's own label
    ABOUT: ClassVar[str | None] = None

    def __init__(self, game: Game, score: Score, entry_type: str, move: Any = None) -> None:
        self.game, self.score, self.type, self.move = game, score, entry_type, move
        self.form = build(self.fields(), self.data(move))

    @property
    def title(self) -> str:
        return words().gettext(self.TITLE or self.game.kind.moves[self.type].LABEL)

    def fields(self) -> dict[str, Any]:
        return {}

    def data(self, move: Any) -> dict[str, object]:
        return {}

    def read(self) -> dict[str, Any]:
        return {}

    def entry(self) -> dict[str, Any]:
        return {"type": self.type, **self.read()}

    def blame(self, refusal: Refusal) -> None:
        self.form.blame(refusal)

    def number(self, name: str) -> str:
        return str(self.game.names.index(name))

    def numbered(self, names: Iterable[str]) -> dict[str, str]:
        return {self.number(name): name for name in names}

    def player(self, key: str) -> str:
        """Any player at all: who may do this is the rules' question."""
        return self.numbered(self.game.names).get(self.form[key].data) or chosen(self.form[key])


class PlayerForm(MoveForm):
    def among(self) -> list[str]:
        return list(self.score.seats)

    def fields(self) -> dict[str, Any]:
        return {"player": RadioField(_("Who?"), choices=options(self.numbered(self.among())))}

    def data(self, move: Any) -> dict[str, object]:
        return {"player": self.number(move.player)} if move else {}

    def read(self) -> dict[str, Any]:
        return {"player": self.player("player")}


class LeaveForm(PlayerForm):
    TITLE = N_("A player leaves")
    ABOUT = N_("Their total stays as it is, and the others play on.")

    def among(self) -> list[str]:
        return self.score.players_in


class AdjustForm(LeaveForm):
    TITLE = N_("Adjust a total")
    ABOUT = N_("Points for a misdeal, a false call or anything else that the table agrees on.")

    def fields(self) -> dict[str, Any]:
        return super().fields() | {
            "sign": RadioField(
                _("Which way?"), choices=options({"+": _("Add"), "-": _("Take off")})
            ),
            "points": figure_field(_("Points")),
            "reason": StringField(_("What for?"), render_kw={"dir": "auto"}),
        }

    def data(self, move: Adjust | None) -> dict[str, object]:
        if move is None:
            return {"sign": "+"}
        sign = "-" if move.points < 0 else "+"
        return super().data(move) | {
            "sign": sign,
            "points": abs(move.points),
            "reason": move.reason,
        }

    def read(self) -> dict[str, Any]:
        read, points = super().read(), whole(self.form["points"])
        points = -abs(points) if chosen(self.form["sign"]) == "-" else points
        return read | {"points": points, "reason": self.form["reason"].data or ""}


class JoinForm(MoveForm):
    TITLE = N_("A player joins")
    ABOUT = N_("A newcomer starts on the highest total among those who are in.")

    def fields(self) -> dict[str, Any]:
        seats = {
            str(seat): _("Before %(name)s", name=words().isolated(name))
            for seat, name in enumerate(self.score.seats, 1)
        }
        return {
            "player": StringField(
                _("Name"),
                description=_("To mend only the spelling, rename the player.") if self.move else "",
                render_kw={"dir": "auto", "list": "people"},
            ),
            "seat": SelectField(_("Seat"), choices=options({"": _("Last"), **seats})),
        }

    def data(self, move: Join | None) -> dict[str, object]:
        return {"player": move.player, "seat": move.seat or ""} if move else {}

    def read(self) -> dict[str, Any]:
        seat = {"seat": whole(self.form["seat"])} if self.form["seat"].data else {}
        return {"player": self.form["player"].data or "", **seat}


class SeatsForm(MoveForm):
    TITLE = N_("Change the seats")
    ABOUT = N_("List the players clockwise.")

    def fields(self) -> dict[str, Any]:
        seats = options(self.numbered(self.score.seats))
        fields = {
            f"seat{n}": SelectField(_("Seat %(number)s", number=n + 1), choices=seats)
            for n in range(len(seats))
        }
        next_up = RadioField(
            _(self.score.LEAD), choices=options(self.numbered(self.score.players_in))
        )
        return fields | {"next": next_up}

    def data(self, move: Seats | None) -> dict[str, object]:
        order = dict.fromkeys([*(move.order if move else ()), *self.score.seats])
        seated = [name for name in order if name in self.score.totals]
        data: dict[str, object] = {f"seat{n}": self.number(name) for n, name in enumerate(seated)}
        next_up = move.next if move and move.next in seated else None
        return data | {"next": self.number(next_up or self.score.lead)}

    def read(self) -> dict[str, Any]:
        order = [self.player(f"seat{n}") for n in range(len(self.score.seats))]
        return {"order": order, "next": self.player("next")}


class PaperForm(MoveForm):
    TITLE = N_("Continue from paper")
    ABOUT = N_("Type where each player stands now.")

    def fields(self) -> dict[str, Any]:
        fields = {}
        for number, name in self.numbered(self.score.seats).items():
            who = words().isolated(name)
            fields[f"totals{number}"] = figure_field(_("Total for %(name)s", name=who), signed=True)
            if self.score.currency:
                fields[f"balances{number}"] = figure_field(
                    _("Balance for %(name)s", name=who),
                    signed=True,
                    description=_("Minus for money lost. Leave all blank if none has been."),
                )
        return fields

    def data(self, move: Paper | None) -> dict[str, object]:
        if move is None:
            return {}
        data: dict[str, object] = {f"totals{self.number(n)}": t for n, t in move.totals.items()}
        if currency := self.score.currency:
            for name, balance in move.balances.items():
                data[f"balances{self.number(name)}"] = Money(balance, currency).amount
        return data

    def read(self) -> dict[str, Any]:
        read: dict[str, dict[str, int]] = {"totals": {}, "balances": {}}
        for number, name in self.numbered(self.score.seats).items():
            read["totals"][name] = whole(self.form[f"totals{number}"])
            if self.score.currency and typed(balance := self.form[f"balances{number}"]):
                read["balances"][name] = coins(balance, self.score.currency)
        return read

    def blame(self, refusal: Refusal) -> None:
        field = f"{refusal.field}{self.number(refusal.player)}" if refusal.player else None
        self.form.blame(refusal, field)


class EndForm(MoveForm):
    TITLE = N_("End the game now")
    ABOUT = N_("The lowest total among those who are in wins. You can undo this.")


class RulesForm(MoveForm):
    TITLE = N_("Change the house rules")

    @property
    def _changed(self) -> dict[str, object]:
        return dict(self.move.rules) if self.move else {}

    def fields(self) -> dict[str, Any]:
        since = options({"next": _("From the next hand"), "start": _("From the start")})
        return {"from": RadioField(_("Since when?"), choices=since)} | rule_fields(
            self.game.kind.rules
        )

    def data(self, move: RulesChange | None) -> dict[str, object]:
        from_start = move.from_start if move else self.score.over or not self.score.hands
        texts = rule_texts(self.score.rules.changed(self._changed))
        return {**texts, "from": "start" if from_start else "next"}

    def read(self) -> dict[str, Any]:
        rules = read_rules(self.form, self.game.kind.rules)
        # A change from the start is in the score already, so what it changed is named again.
        keys = {*rules.differences(self.score.rules), *self._changed}
        changed = {key: value for key, value in rules.to_json().items() if key in keys}
        return {"rules": changed, "from": chosen(self.form["from"])}


class RenameForm(PlayerForm):
    TITLE = N_("Rename a player")
    ABOUT = N_(
        "Their history and money at this table follow them. "
        "If someone else takes the seat, let one player leave and the other join."
    )

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"to": StringField(_("New name"), render_kw={"dir": "auto"})}

    def read(self) -> dict[str, Any]:
        return super().read() | {"to": self.form["to"].data or ""}


_FORMS: dict[str, type[MoveForm]] = {
    Join.TYPE: JoinForm,
    Leave.TYPE: LeaveForm,
    Adjust.TYPE: AdjustForm,
    Seats.TYPE: SeatsForm,
    Paper.TYPE: PaperForm,
    End.TYPE: EndForm,
    RulesChange.TYPE: RulesForm,
    "rename": RenameForm,
}


def form_for(game: Game, entry_type: str) -> type[MoveForm] | None:
    """None for an entry that can only be struck out or restored, such as a ruling."""
    move = game.kind.moves.get(entry_type)
    own = PlayerForm if move and issubclass(move, PlayerMove) else None
    return _FORMS.get(entry_type, own)
