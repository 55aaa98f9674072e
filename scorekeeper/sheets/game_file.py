"""The JSON game file: a game's whole log."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from scorekeeper.ledger.table_copy import GameIds, compact_json
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import BAD_TIME
from scorekeeper.rules.reasons import Ambiguous, Phrase, Refusal, Unreadable
from scorekeeper.rules.text import printable
from scorekeeper.sheets.ids import game_ids_json, read_game_ids
from scorekeeper.sheets.imported import IN_FIELD, ImportedGame, read_time
from scorekeeper.sheets.limits import DEEPEST_JSON, TOO_DEEP

LONGEST_NUMBER = 30

NOT_JSON = Phrase(
    "import.not_json",
    "This game file is not valid JSON: it breaks off at line %(line)s, column %(column)s.",
)
TWICE = Phrase("import.key_twice", "One object holds the field %(field)s twice. Keep one.")
BAD_NUMBER = Phrase("import.json_number", "A game file cannot hold the number %(number)s.")
BAD_TEXT = Phrase("import.json_text", "The text “%(text)s” holds half of a character.")


@dataclass(frozen=True, slots=True)
class JsonText:
    """An object that has been checked and put back into text, in which it takes far less memory."""

    text: bytes


def write(game: Game, started: datetime | None, ids: GameIds | None = None) -> bytes:
    """Write a game file, with one entry to a line so that it can be read and compared."""
    data = game.to_json()
    entries = ",".join(f"\n  {_dumps(entry)}" for entry in data.pop("entries"))
    if started:
        data["started"] = started.isoformat(timespec="seconds")
    if ids:
        data["ids"] = game_ids_json(ids)
    head = "".join(f" {_dumps(key)}: {_dumps(value)},\n" for key, value in data.items())
    return f'{{\n{head} "entries": [{entries}\n ]\n}}\n'.encode()


def parse(text: str, kept_as_text: str | None = None) -> Any:
    """Parse JSON, and refuse what could not be stored or quoted in a message.

    An object in a field named `kept_as_text` comes as `JsonText`.
    """
    try:
        data = json.loads(
            text,
            object_pairs_hook=partial(_object, kept_as_text),
            parse_int=_number,
            parse_float=_number,
            parse_constant=_number,
        )
    except json.JSONDecodeError as error:
        raise Unreadable(NOT_JSON(line=error.lineno, column=error.colno)) from None
    except RecursionError:
        raise Unreadable(TOO_DEEP(most=DEEPEST_JSON)) from None
    _check_depth_and_text(data, DEEPEST_JSON)
    return data


def read(text: str) -> ImportedGame:
    """Read a game file, with its start and its ids. Raises only `Refusal`."""
    game = Game.from_json(data := parse(text))
    try:
        ids = None if data.get("ids") is None else read_game_ids(data["ids"])
    except Refusal as refusal:
        raise Unreadable(IN_FIELD(field="ids", why=refusal.reason), "ids") from None
    if data.get("started") is None:
        stamped = next((record.at for record in game.records if record.at), None)
        return ImportedGame(game, read_time(stamped), ids=ids)
    if not (started := read_time(data["started"])):
        raise Unreadable(IN_FIELD(field="started", why=BAD_TIME()), "started")
    return ImportedGame(game, started, ids=ids)


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _object(kept_as_text: str | None, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a JSON object, and refuse a key that is given twice."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Ambiguous(TWICE(field=printable(key)))
        found[key] = value
    if kept_as_text and isinstance(inner := found.get(kept_as_text), dict):
        _check_depth_and_text(inner, DEEPEST_JSON)
        found[kept_as_text] = JsonText(compact_json(inner))
    return found


def _number(text: str) -> int | float:
    """Read a JSON number. Some programs write 12 as 12.0, so that is whole too."""
    if len(text) > LONGEST_NUMBER or not text[-1].isdigit():
        raise Unreadable(BAD_NUMBER(number=printable(text)))
    if text.lstrip("-").isdigit():
        return int(text)
    number = float(text)
    return int(number) if number.is_integer() else number


def _check_depth_and_text(value: object, depth: int) -> None:
    """Refuse what could not be stored, or quoted in a message."""
    if isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError:
            raise Unreadable(BAD_TEXT(text=printable(value))) from None
    elif isinstance(value, dict | list):
        if not depth:
            raise Unreadable(TOO_DEEP(most=DEEPEST_JSON))
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_depth_and_text(item, depth - 1)
