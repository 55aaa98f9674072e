"""The form for a new game: names, a preset and the house rules."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from flask_babel import gettext as _
from wtforms import HiddenField, StringField

from scorekeeper.rules.game import PLAYER_COUNT, Game
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import distinct_name, name_key
from scorekeeper.rules.reasons import Illegal, Reason, Refusal
from scorekeeper.web.forms.fields import as_field_error, radios
from scorekeeper.web.forms.house import HouseRulesForm, rule_data, rule_fields

# The choices beside the presets: the last game's rules, and rules that were changed by hand.
LAST, OWN = "last", "own"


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
        """The form, filled with the last game's `players` and `rules`."""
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
        """For new_game.js: what each choice puts in the fields that it decides."""
        declared = self.game_type.rules.declared()
        decided = [key for key, rule in declared.items() if not rule.any_preset]
        names = [name for key in decided for name in (key, f"{key}_own") if name in self]
        texts = {}
        for choice, rules in self.choices.items():
            data = rule_data(rules)
            texts[choice] = {n: "" if data.get(n) is None else str(data[n]) for n in names}
        return texts

    def offered_text(self) -> str:
        """The value for the field `offered`."""
        keys = [key for key in (LAST, OWN) if key in self.choices]
        offered = {key: self.choices[key].way_of_playing() for key in keys}
        return json.dumps(offered) if offered else ""

    def rules(self) -> HouseRules:
        """What the fields say, or a choice that they do not show yet, with what was typed."""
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
    way = rules.way_of_playing()
    return next((key for key, choice in choices.items() if choice.way_of_playing() == way), None)


def _read_offered(game_type: GameType, text: str | None) -> dict[str, HouseRules]:
    """The choices in the field `offered`. Empty where it is missing or unreadable."""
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
    """The folded rules that matter most, and every one that is not the default."""
    keys = dict.fromkeys([*game_type.headline_rules, *rules.differences(game_type.rules())])
    return [
        rules.describe(key)
        for key in keys
        if not rules.declared()[key].up_front and rules.applies(key)
    ]
