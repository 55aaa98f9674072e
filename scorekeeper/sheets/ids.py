"""The permanent ids in a game file and a table's file, and the people who bear them."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from scorekeeper.ledger.ids import GAME_ID, ID, require_distinct
from scorekeeper.ledger.table_copy import GameIds, PersonCopy
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.names import clean_name
from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.rules.text import printable
from scorekeeper.sheets.imported import time_in

BAD_ID = Phrase("table_file.bad_id", "“%(id)s” is no id: an id is up to 40 of a-z and 0-9.")


def read_id(text: str, pattern: re.Pattern[str] = ID) -> str:
    """Return the text, or refuse it if it is no permanent id."""
    if not pattern.fullmatch(text):
        raise Unreadable(BAD_ID(id=printable(text)))
    return text


def read_person(fields: FieldReader) -> PersonCopy:
    own, name = read_id(fields.take("id", str)), fields.name("name")
    renamed = time_in(fields, "renamed").astimezone(UTC) if "renamed" in fields else None
    return PersonCopy(own, name, fields.names("other_names"), renamed)


def read_game_ids(data: object) -> GameIds:
    fields = FieldReader(data, clean_name)
    game, table = read_id(fields.take("game", str), GAME_ID), read_id(fields.take("table", str))
    people = fields.by_name("people", dict)
    seated = {name: read_person(FieldReader(each, clean_name)) for name, each in people.items()}
    fields.resolve_name = read_id
    pointers = {old: read_id(kept) for old, kept in fields.by_name("merged", str).items()}
    return with_distinct_ids(GameIds(game, table, seated, pointers))


def with_distinct_ids(ids: GameIds) -> GameIds:
    """Return the ids, or refuse them if one stands for two things."""
    require_distinct([ids.game, ids.table, *(person.id for person in ids.people.values())])
    return ids


def game_ids_json(ids: GameIds) -> dict[str, Any]:
    people = {name: without_blanks(person._asdict()) for name, person in ids.people.items()}
    return without_blanks(ids._asdict() | {"people": people})


def without_blanks(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields ready for JSON, less those that hold nothing."""
    return {
        key: value.isoformat() if isinstance(value, datetime) else value
        for key, value in fields.items()
        if value is not False and value not in (None, "", (), {})
    }
