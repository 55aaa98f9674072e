"""The form for a new game: names, a preset and the house rules."""

from collections.abc import Sequence

from flask_babel import gettext as _
from wtforms import HiddenField, RadioField, StringField

from scorekeeper.rules.game import Game
from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.names import distinct_name, name_key
from scorekeeper.rules.reasons import Illegal, Reason, Refusal
from scorekeeper.web.forms.fields import build, options
from scorekeeper.web.forms.house import read_rules, rule_fields, rule_texts


class NewGameForm:
    def __init__(self, kind: Kind, players: Sequence[str], rules: HouseRules) -> None:
        self.kind = kind
        self.seats = [f"name{n}" for n in range(kind.most_players)]
        names = {
            key: StringField(_("Player %(number)s", number=number))
            for number, key in enumerate(self.seats, 1)
        }
        presets = RadioField(
            _("How do you play?"), choices=options({p.key: p.label for p in kind.presets})
        )
        preset = kind.preset_of(rules)[0].key
        self.form = build(
            # `shown` is the preset that the rules' fields were filled from.
            {**names, "preset": presets, "shown": HiddenField(), **rule_fields(kind.rules)},
            dict(zip(self.seats, players, strict=False), preset=preset, shown=preset)
            | rule_texts(rules),
        )

    def preset_texts(self) -> dict[str, dict[str, str]]:
        """For each preset, the fields that any preset changes."""
        keys = {key for preset in self.kind.presets for key in preset.changes}
        return {
            preset.key: {k: v for k, v in rule_texts(self._rules(preset)).items() if k in keys}
            for preset in self.kind.presets
        }

    def rules(self) -> HouseRules:
        """The chosen preset, with whatever was changed by hand."""
        typed = read_rules(self.form, self.kind.rules)
        by_hand = typed.differences(self._rules(self._preset("shown")))
        return self._rules(self._preset("preset")).changed(by_hand)

    def game(self) -> Game:
        players: list[str] = []
        for key in self.seats:
            if name_key(written := self.form[key].data or ""):
                try:
                    players.append(distinct_name(written, players))
                except Refusal as refusal:
                    raise Illegal(refusal.reason, key) from None
        rules = self.rules().to_json()
        try:
            return Game.start(self.kind.key, players, rules)
        except Refusal as refusal:
            blank = next(key for key in self.seats if not name_key(self.form[key].data or ""))
            raise Illegal(refusal.reason, blank) from None

    def _preset(self, field: str) -> Preset:
        presets = self.kind.presets
        return next((p for p in presets if p.key == self.form[field].data), presets[0])

    def _rules(self, preset: Preset) -> HouseRules:
        return self.kind.rules().changed(preset.changes)


def summed_up(kind: Kind, rules: HouseRules) -> list[Reason]:
    """The folded rules that matter most, and every one that is not the default."""
    keys = dict.fromkeys([*kind.headline_rules, *rules.differences(kind.rules())])
    return [rules.describe(key) for key in keys if not rules.declared()[key].up_front]
