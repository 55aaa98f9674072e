"""What the labels in a sheet mean, in any language, as this release or any before it worded them.

Labels come in groups, such as "column" or "yaniv.rule", and each stands for a code that never
changes. `kept_labels.json` holds every wording that has been written: add to it with
`python -m tools.keep_labels`, and take nothing out.
"""

import json
from functools import cache
from pathlib import Path

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import Choice, Number
from scorekeeper.rules.scoring.moves import REASON_LABELS, PinnedRuling, RulesChange
from scorekeeper.rules.text import word_key
from scorekeeper.sheets import model
from scorekeeper.sheets.grid import layout
from scorekeeper.words import LANGUAGES, words_in

KEPT = Path(__file__).with_name("kept_labels.json")
LONGEST_LABEL = 200

COLUMNS = {
    "hand": model.HAND,
    "entry": layout.ENTRY,
    "details": layout.DETAILS,
    "notes": model.NOTES,
}
PARTS = {"reported": layout.REPORTED, "points": layout.POINTS, "total": layout.RUNNING}
# The rows that are no entries of the game.
OTHER_ROWS = {
    "game": layout.GAME,
    "date": layout.DATE,
    "start": layout.START,
    "house rule": layout.RULE,
    "money on paper": layout.BALANCES,
    "result": layout.RESULT,
    "correction": layout.CORRECTION,
    "remark": layout.REMARK,
    "total": model.TOTAL,
    "place": model.PLACE,
    "money": model.MONEY,
    "game id": layout.GAME_ID,
    "table id": layout.TABLE_ID,
    "ruling": PinnedRuling.LABEL,
}


def label_key(text: str) -> str:
    """Return a label's `word_key` without spaces or punctuation, to look it up by."""
    return "".join(filter(str.isalnum, word_key(text[:LONGEST_LABEL])))


def code_of(group: str, text: str) -> str | None:
    """Return the code that a label of this group stands for. A code may be written as itself."""
    return _codes(group).get(label_key(text))


@cache
def _codes(group: str) -> dict[str, str]:
    today = written_today().get(group, {})
    wordings = [*((code, [code]) for code in today), *today.items(), *kept().get(group, {}).items()]
    return {label_key(text): code for code, texts in wordings for text in texts}


@cache
def kept() -> dict[str, dict[str, list[str]]]:
    """Return every wording that a release has written, by group and code."""
    return dict(json.loads(KEPT.read_bytes()))


@cache
def written_today() -> dict[str, dict[str, list[str]]]:
    """By group and code, the label in each language."""
    groups = {"column": COLUMNS, "part": PARTS, "row": OTHER_ROWS, "adjustment": REASON_LABELS}
    groups["game"] = {key: game_type.label for key, game_type in GAME_TYPES.items()}
    for game, game_type in GAME_TYPES.items():
        moves = {key: move.LABEL for key, move in game_type.moves.items()}
        groups[f"{game}.entry"] = moves | {RulesChange.TYPE: layout.RULE_CHANGE}
        groups[f"{game}.finish"] = dict(game_type.hand.finish_choices(game_type.rules()))
        groups[f"{game}.absence"] = dict(game_type.hand.ABSENCES)
        rules = game_type.rules.declared()
        groups[f"{game}.rule"] = {key: rule.label for key, rule in rules.items()}
        for key, rule in rules.items():
            if isinstance(rule.values, Choice):
                labels = rule.values.labels.items()
                groups[f"{game}.rule.{key}"] = {json.dumps(value): text for value, text in labels}
            elif isinstance(rule.values, Number) and rule.values.none:
                groups[f"{game}.rule.{key}"] = {"null": rule.values.none}
    return {
        group: {
            code: [words_in(language).gettext(text) for language in LANGUAGES]
            for code, text in labels.items()
        }
        for group, labels in groups.items()
    }
