"""A table's file: its people, games, past results, seasons and payments, and none of its links."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from typing import Any

from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.sizes import ON_A_SERVER, Room
from scorekeeper.ledger.table_copy import GameCopy, ResultCopy, TableCopy, compact_json
from scorekeeper.rules.reasons import Unreadable
from scorekeeper.sheets.game_file import parse
from scorekeeper.sheets.ids import without_blanks
from scorekeeper.sheets.table_reader import FORMAT, KIND, TOO_MUCH, read_table

_SAYS_SO = re.compile(rf'"kind"\s*:\s*"{KIND}"')
# The fewest bytes of a table's size for each object or list, and for each value. Tiny ones take
# far more memory than their text, so they are counted before they are parsed.
_BYTES_FOR_EACH = (("{[", 25), (",", 7))


def is_table_file(text: str) -> bool:
    """Known by its content. One that is damaged or too large is still one, and is told why."""
    return bool(_SAYS_SO.search(text))


def read(text: str, room: Room = ON_A_SERVER) -> TableCopy:
    """Raises only `Refusal`."""
    if any(sum(map(text.count, marks)) * each > room.most for marks, each in _BYTES_FOR_EACH):
        raise Unreadable(TOO_MUCH())
    return read_table(parse(text, kept_as_text="file"), room)


def write(table: TableCopy) -> bytes:
    """One thing to a line, so that two files can be compared."""
    head = {
        "kind": KIND,
        "format": FORMAT,
        "id": table.id,
        "name": table.name,
        "players_may_save": table.players_may_save,
        "pays_as_it_goes": table.pays_as_it_goes,
    }
    kept = dict.fromkeys(table.merged.values())
    lists: dict[str, Iterable[dict[str, Any]]] = {
        "people": (person._asdict() for person in table.people.values()),
        "seasons": (
            {"id": s.id, "name": s.name, "starts": s.starts} for s in table.seasons.values()
        ),
        "results": map(_result, table.results.values()),
        "games": map(_game, table.games.values()),
        "payments": map(_payment, table.payments.values()),
        "imports": map(asdict, table.imported.values()),
        "aliases": ({"id": own, "also": table.ids(own)[1:]} for own in kept),
        "deleted": ({"id": own} for own in sorted(table.deleted)),
    }
    out = io.BytesIO()
    out.write(
        b"{\n" + b",\n".join(compact_json(k) + b":" + compact_json(v) for k, v in head.items())
    )
    for key, items in lists.items():
        out.writelines([b",\n", compact_json(key), b":["])
        out.writelines(_lines(items))
        out.write(b"\n]")
    out.write(b"\n}\n")
    return out.getvalue()


def _result(copy: ResultCopy) -> dict[str, Any]:
    result = copy.result
    return {
        "id": copy.id,
        "game": result.game_type,
        "day": result.day,
        "people": copy.people,
        "totals": result.totals,
        "places": result.places,
        "corrected": copy.corrected,
    }


def _game(game: GameCopy) -> dict[str, Any]:
    return {
        "id": game.id,
        "started": game.started,
        "label": game.label,
        "note": game.note,
        "round": game.round_number or None,
        "final": game.is_final,
        "people": game.people,
        "file": game.log.file(),
    }


def _payment(payment: Payment) -> dict[str, Any]:
    return {field.name: getattr(payment, field.name) for field in fields(payment)}


def _lines(items: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for index, item in enumerate(items):
        yield (b",\n " if index else b"\n ") + compact_json(without_blanks(item))
