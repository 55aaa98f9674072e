"""A table's file: its people, games, past results, seasons and payments, and none of its links."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from scorekeeper.ledger.ids import GAME_ID, ID, ID_TWICE
from scorekeeper.ledger.payments import PAYEE, PAYER, Party, Payment
from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.sizes import ON_A_SERVER, Room
from scorekeeper.ledger.table_copy import (
    LONGEST_FILE_NAME,
    LONGEST_LABEL,
    LONGEST_NOTE,
    LONGEST_SEASON_NAME,
    LONGEST_TABLE_NAME,
    GameCopy,
    ImportedFile,
    Log,
    PersonCopy,
    ResultCopy,
    TableCopy,
    compact_json,
)
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.ledger.upgrading import OldPayment, Share, upgrade_table
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.log.game_log import MOST_ENTRIES
from scorekeeper.rules.names import LONGEST_NAME, clean_name
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.rules.text import clean_text
from scorekeeper.sheets.game_file import JsonText, parse
from scorekeeper.sheets.ids import read_id, read_person, without_blanks
from scorekeeper.sheets.imported import time_in

# The fewest bytes of a table's size for each object or list, and for each value. Tiny ones take
# far more memory than their text, so they are counted before they are parsed.
_BYTES_FOR_EACH = (("{[", 25), (",", 7))


T = TypeVar("T")

KIND, FORMAT = "scorekeeper table", 2
# What a database's column holds. A debt can add up to more than any one entry may say.
MOST_PAID = 10**18
MOST_ROUNDS = 10**6
LONGEST_CHOICE = 20
_SAYS_SO = re.compile(rf'"kind"\s*:\s*"{KIND}"')

OTHER_FORMAT = Phrase(
    "table_file.format",
    "This backup has format %(format)s, and this release reads format %(known)s. Upgrade it.",
)
IN_ITEM = Phrase("table_file.in_item", "In %(field)s, number %(number)s: %(why)s")
TOO_MUCH = Phrase("table_file.too_much", "This file holds more play than can be read at once.")
NO_PERSON = Phrase("table_file.no_person", "The file has no person with the id %(id)s.")
PEOPLE_DIFFER = Phrase(
    "table_file.people_differ",
    "The field people must give one person each for %(names)s.",
)
SAME_PARTY = Phrase("table_file.same_party", "The payer and the payee must differ.")


def is_table_file(text: str) -> bool:
    """Does the text say that it is a table's file?

    One that is damaged or too large still counts, so that its refusal can say why.
    """
    return bool(_SAYS_SO.search(text))


def read(text: str, room: Room = ON_A_SERVER) -> TableCopy:
    """Read a table's file that fits in `room`. Raises only `Refusal`."""
    if any(sum(map(text.count, marks)) * each > room.most for marks, each in _BYTES_FOR_EACH):
        raise Unreadable(TOO_MUCH())
    return read_table(parse(text, kept_as_text="file"), room)


def write(table: TableCopy) -> bytes:
    """Write a table's file, with one record to a line so that two files can be compared."""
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
        "aliases": ({"id": own, "also": table.all_ids(own)[1:]} for own in kept),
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


def read_table(data: object, room: Room) -> TableCopy:
    """Check every part of a parsed table's file, and return the table. Format 1 is upgraded."""
    return _Reader(room).table(FieldReader(data, clean_name))


class _Reader:
    def __init__(self, room: Room) -> None:
        self._ids, self._people, self._room_left = set[str](), set[str](), room.most

    def table(self, fields: FieldReader) -> TableCopy:
        fields.choice("kind", (KIND,))
        if (found := fields.number("format", 1, 10**6)) > FORMAT:
            raise Unreadable(OTHER_FORMAT(format=found, known=FORMAT), "format")
        own, name = self._new_id(fields), fields.text("name", LONGEST_TABLE_NAME, "")
        people = _by_id(fields, "people", self._person)
        self._people, self._game_id = set(people), GAME_ID if found > 1 else ID
        table = TableCopy(
            id=own,
            name=name,
            players_may_save=fields.take("players_may_save", bool, True),
            pays_as_it_goes=fields.take("pays_as_it_goes", bool, False),
            people=people,
            games=_by_id(fields, "games", self._game),
            results=_by_id(fields, "results", self._result),
            seasons=_by_id(fields, "seasons", self._season),
        )
        aliases = {old: kept for kept, also in _each(fields, "aliases", _aliases) for old in also}
        aliases = {old: kept for old, kept in aliases.items() if old not in self._ids}
        if found == 1:
            old_payments = _each(fields, "payments", self._old_payment)
            fields.finish()
            return upgrade_table(table, old_payments, aliases)
        payments = _by_id(fields, "payments", self._payment)
        deleted = _each(fields, "deleted", lambda each: read_id(each.take("id", str), GAME_ID))
        table = replace(table, payments=payments, imported=_by_id(fields, "imports", _import))
        fields.finish()
        return replace(table, merged=aliases, deleted=set(deleted) - self._ids)

    def _person(self, fields: FieldReader) -> PersonCopy:
        person = read_person(fields)
        self._require_new(person.id)
        return person._replace(listed=fields.take("listed", bool, False))

    def _game(self, fields: FieldReader) -> GameCopy:
        file = fields.take("file", object)
        game = Game.from_json(json.loads(file.text) if isinstance(file, JsonText) else file)
        log = Log.of(game)
        self._room_left -= log.size
        if self._room_left < 0:
            raise Unreadable(TOO_MUCH())
        return GameCopy(
            id=self._new_id(fields, self._game_id),
            log=log,
            started=time_in(fields, "started"),
            people=self._seated(fields, game.names),
            label=fields.text("label", LONGEST_LABEL, ""),
            note=fields.text("note", LONGEST_NOTE, ""),
            round_number=fields.number("round", 1, MOST_ROUNDS) if "round" in fields else 0,
            is_final=fields.take("final", bool, False),
        )

    def _result(self, fields: FieldReader) -> ResultCopy:
        totals, day = fields.by_name("totals", int), _optional_time(fields, "day")
        game_type, places = fields.choice("game", GAME_TYPES), fields.by_name("places", int)
        result = past_result(game_type, totals, day and day.date(), places)
        own, corrected = self._new_id(fields), _optional_time(fields, "corrected")
        return ResultCopy(
            own, result, self._seated(fields, totals), corrected and corrected.astimezone(UTC)
        )

    def _season(self, fields: FieldReader) -> Season:
        own, starts = self._new_id(fields), _optional_time(fields, "starts")
        return Season(own, fields.text("name", LONGEST_SEASON_NAME, ""), starts)

    def _payment(self, fields: FieldReader) -> Payment:
        undone = _optional_time(fields, "undone")
        renamed = fields.choice("renamed", (PAYER, PAYEE)) if "renamed" in fields else None
        transfer = self._transfer(fields, one_person=bool(renamed))
        return Payment(
            self._new_id(fields),
            time_in(fields, "at").astimezone(UTC),
            fields.currency("currency"),
            *transfer,
            by=fields.text("by", LONGEST_NAME, "") or None,
            during=_optional_id(fields, "during"),
            undone=undone and undone.astimezone(UTC),
            undone_by=fields.text("undone_by", LONGEST_NAME, "") or None,
            double_of=_optional_id(fields, "double_of"),
            went_with=_optional_id(fields, "went_with"),
            renamed=renamed if transfer.payer == transfer.payee else None,
        )

    def _old_payment(self, fields: FieldReader) -> OldPayment:
        undone = _optional_time(fields, "undone")
        sources = "table", "log", "play"
        return OldPayment(
            id=self._new_id(fields),
            at=time_in(fields, "at").astimezone(UTC),
            currency=fields.currency("currency"),
            transfers=tuple(_each(fields, "transfers", self._transfer)),
            shares=_each(fields, "shares", self._share),
            by=fields.text("by", LONGEST_NAME, "") or None,
            source=fields.choice("source", sources) if "source" in fields else sources[0],
            undone=undone and undone.astimezone(UTC),
        )

    def _transfer(self, fields: FieldReader, *, one_person: bool = False) -> Transfer[Party]:
        payer, payee = (
            self._known(fields.take(key, str)) if key in fields else None
            for key in ("payer", "payee")
        )
        if payer == payee and not (payer and one_person):
            raise Unreadable(SAME_PARTY())
        return Transfer(payer, payee, fields.number("coins", 1, MOST_PAID))

    def _share(self, fields: FieldReader) -> Share:
        fields.resolve_name = self._known
        game, entry = read_id(fields.take("game", str)), fields.number("entry", 1, MOST_ENTRIES + 1)
        return Share(game, entry, fields.coins("amounts"))

    def _seated(self, fields: FieldReader, names: Iterable[str]) -> dict[str, str]:
        people = fields.by_name("people", str)
        if people.keys() != set(names) or len(set(people.values())) < len(people):
            raise Unreadable(PEOPLE_DIFFER(names=list(names)))
        return {name: self._known(people[name]) for name in names}

    def _known(self, person: str) -> str:
        if read_id(person) not in self._people:
            raise Unreadable(NO_PERSON(id=person))
        return person

    def _new_id(self, fields: FieldReader, pattern: re.Pattern[str] = ID) -> str:
        return self._require_new(read_id(fields.take("id", str), pattern))

    def _require_new(self, own: str) -> str:
        if own in self._ids:
            raise Unreadable(ID_TWICE(id=own))
        self._ids.add(own)
        return own


def _each(fields: FieldReader, key: str, read: Callable[[FieldReader], T]) -> list[T]:
    items, found = fields.take(key, list, []), []
    for index, item in enumerate(items):
        items[index] = None  # so that a large file is not held twice
        try:
            inner = FieldReader(item, clean_name)
            found.append(read(inner))
            inner.finish()
        except Refusal as refusal:
            raise type(refusal)(IN_ITEM(field=key, number=index + 1, why=refusal.reason)) from None
    return found


def _by_id(fields: FieldReader, key: str, read: Callable[[FieldReader], Any]) -> dict[str, Any]:
    return {record.id: record for record in _each(fields, key, read)}


def _import(fields: FieldReader) -> ImportedFile:
    fields.resolve_name = read_id
    reading = fields.by_name("reading", str)
    return ImportedFile(
        id=read_id(fields.take("id", str)),
        name=fields.text("name", LONGEST_FILE_NAME, ""),
        at=time_in(fields, "at"),
        brought=tuple(read_id(each, GAME_ID) for each in fields.texts("brought")),
        reading={mark: clean_text(taken, LONGEST_CHOICE) for mark, taken in reading.items()},
    )


def _aliases(fields: FieldReader) -> tuple[str, list[str]]:
    return read_id(fields.take("id", str)), [read_id(each) for each in fields.texts("also")]


def _optional_id(fields: FieldReader, key: str) -> str | None:
    return read_id(fields.take(key, str)) if key in fields else None


def _optional_time(fields: FieldReader, key: str) -> datetime | None:
    return time_in(fields, key) if key in fields else None
