"""Whose rules the referee and the rulebook go by: a game's, or those that the address holds."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from flask import abort, url_for
from flask_babel import gettext as _

from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.reasons import Refusal


@dataclass(frozen=True, slots=True)
class RulesInUse:
    game_type: GameType
    rules: HouseRules
    visit: GameVisit | None = None

    @classmethod
    def of_game(cls, visit: GameVisit) -> Self:
        return cls(visit.game.game_type, visit.game.rules, visit)

    @classmethod
    def of_address(cls, game_key: str, args: Mapping[str, str]) -> Self:
        """Read the rules from an address: a `preset`, and any `rules` that `args` packed."""
        game_type = GAME_TYPES.get(game_key) or abort(404)
        key = args.get("preset")
        preset = next((p for p in game_type.presets if not key or p.key == key), None) or abort(404)
        rules = game_type.rules().changed(preset.changes)
        if packed := args.get("rules"):
            try:
                rules = rules.changed({**json.loads(base64.urlsafe_b64decode(packed + "=="))})
            except (ValueError, TypeError, RecursionError, Refusal):
                abort(404, _("The rules in this link are cut short or damaged. Ask for it again."))
        return cls(game_type, rules)

    @property
    def preset(self) -> Preset | None:
        """The preset that these rules are, to the letter."""
        nearest, differences = self.game_type.preset_of(self.rules)
        return None if differences else nearest

    @property
    def args(self) -> dict[str, str]:
        """The query that holds these rules, and nothing else of the table."""
        # The first preset goes by the bare address, which is the one kept for use offline.
        if preset := self.preset:
            return {} if preset is self.game_type.presets[0] else {"preset": preset.key}
        changes = self.rules.differences(self.game_type.rules())
        text = json.dumps(changes, ensure_ascii=False, separators=(",", ":"))
        # Chat apps end a link at a brace, a quote or a last "=".
        return {"rules": base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")}

    def path(self, screen: str = "box", **args: Any) -> str:
        """Return the address of the `box` or `rulebook`, for a form that sends `args` itself."""
        if self.visit:
            return url_for(f"referee.{screen}_in_game", game_id=self.visit.id, **args)
        return url_for(f"referee.{screen}", game_type=self.game_type.key, **args)

    def url(self, screen: str = "box", **args: Any) -> str:
        """Return the address of the `box` or the `rulebook` under these rules."""
        return self.path(screen, **({} if self.visit else self.args), **args)
