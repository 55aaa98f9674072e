"""The forms of a club night: its list of names, who is drawn, and who plays the final."""

import re
from collections.abc import Collection, Sequence
from typing import Self

from flask_babel import lazy_gettext as _
from wtforms import Field, SelectMultipleField, StringField, TextAreaField, ValidationError

from scorekeeper.rules.game import PLAYER_COUNT
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import clean_text, distinct_name, name_key
from scorekeeper.rules.reasons import Illegal
from scorekeeper.store import LONGEST_TABLE_NAME
from scorekeeper.web.forms.fields import Form, as_field_error, options, radios
from scorekeeper.web.forms.house import HouseRulesForm, rule_data, rule_fields

MOST_PRESENT = 120
USUAL_GAME = 4

_ONE_A_LINE = _("One name on each line.")
_TWO_OR_MORE = _("A draw needs 2 to %(most)s players.", most=MOST_PRESENT)
# As a list is numbered or bulleted in a chat.
_BULLET = re.compile(r"^\s*(?:[0-9]{1,3}[.)]|[-*•–]\s)\s*")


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
        raise ValidationError(_("The table’s people have changed meanwhile. Check who is ticked."))


class ClubForm(Form):
    names = TextAreaField(
        _("Who plays?"), description=_ONE_A_LINE, render_kw={"dir": "auto", "rows": 8}
    )
    name = StringField(_("The table’s name, if it has one"), render_kw={"dir": "auto"})

    def validate_names(self, field: Field) -> None:
        with as_field_error():
            if len(names_in(field.data)) < 2:
                raise ValidationError(_TWO_OR_MORE)

    def validate_name(self, field: Field) -> None:
        with as_field_error():
            field.data = clean_text(field.data or "", LONGEST_TABLE_NAME)


class _RoundForm(Form):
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
    newcomers = TextAreaField(_("Anyone new"), description=_ONE_A_LINE, render_kw={"dir": "auto"})

    @classmethod
    def more_fields(cls, game_type: GameType) -> dict[str, Field]:
        sizes = {str(size): str(size) for size in range(2, game_type.most_players + 1)}
        size = radios(_("Players in a game, at most"), sizes, default=str(USUAL_GAME))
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
