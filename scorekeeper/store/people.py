"""A table's people: who is behind each name in its games, and whose phone is whose."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, col, delete, select, update

from scorekeeper.ledger import sizes
from scorekeeper.ledger.colours import least_used
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Illegal
from scorekeeper.rules.scoring.state import NOT_PLAYING
from scorekeeper.rules.text import name_key, spelling_key
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import new_id, safe_id
from scorekeeper.store.models import (
    GameRow,
    GrantRow,
    PastResultRow,
    PaymentRow,
    PersonRow,
    ReportRow,
    TableRow,
    now,
)
from scorekeeper.store.records import Person
from scorekeeper.store.tables import lock_table


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_table(self, table_id: str) -> list[Person]:
        """Everyone who has a game or is listed, by their latest name, the regulars first."""
        query = (
            select(PersonRow.id, PersonRow.name, PersonRow.games, col(GrantRow.role).is_not(None))
            .outerjoin_from(PersonRow, GrantRow)
            .where(PersonRow.table_id == safe_id(table_id))
            .where((col(PersonRow.games) > 0) | col(PersonRow.listed))
        )
        with self._database.connect() as connection:
            people = [Person(*row) for row in connection.execute(query)]
        return sorted(people, key=lambda person: (-person.games, name_key(person.name)))

    def colours(self, table_id: str) -> dict[str, int]:
        """Return each person's own colour, by their id."""
        query = select(PersonRow.id, PersonRow.colour).where(
            PersonRow.table_id == safe_id(table_id)
        )
        with self._database.connect() as connection:
            return {row.id: row.colour for row in connection.execute(query)}

    def take_seat(
        self, device: str, table_id: str, name: str | None, game_id: str | None = None
    ) -> None:
        """Make this the named person's phone, in place of any other. None gives the seat up.

        With a `game_id`, the name is the one that they bear in that game.
        """
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            grant = session.get(GrantRow, (fingerprint(device), table_id))
            if grant is None:
                raise Missing(table_id)
            person_id = None if name is None else _person_called(session, table_id, name, game_id)
            if person_id != grant.person_id:
                leave_seat(session, grant)
                leave_seat(session, phone_of(session, person_id) if person_id else None)
                grant.person_id = person_id
            table.change_count += 1

    def unlist(self, table_id: str, person_id: str) -> None:
        """Take someone off the table's list. With no game, they are then none of its people."""
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            person = session.get(PersonRow, safe_id(person_id))
            if person and person.table_id == table.id:
                person.listed = False
                if not person.games:
                    leave_seat(session, phone_of(session, person.id))
                table.change_count += 1


def _person_called(session: Session, table_id: str, name: str, game_id: str | None) -> str:
    game = session.get(GameRow, safe_id(game_id)) if game_id else None
    if game and game.table_id == table_id and name in game.people:
        return game.people[name]
    person = Roster(session, table_id).called(name)
    if person is None or not _belongs(person):
        raise Illegal(NOT_PLAYING(name=name), "seat")
    return person.id


def _belongs(person: PersonRow) -> bool:
    return person.games > 0 or person.listed


def _played(game: GameRow | PastResultRow) -> set[str]:
    struck_out = game.struck_out or () if isinstance(game, GameRow) else ()
    return {person for name, person in game.people.items() if name not in struck_out}


class Roster:
    """A table's people, within a transaction that holds the table's lock."""

    def __init__(self, session: Session, table_id: str) -> None:
        self._session = session
        self._table_id = table_id
        rows = session.exec(select(PersonRow).where(PersonRow.table_id == table_id))
        self._people = {row.id: row for row in rows}

    def called(self, name: str) -> PersonRow | None:
        """Of several, the one spelled just so, or else the one who has played most."""
        key, spelling = name_key(name), spelling_key(name)
        return max(
            (row for row in self._people.values() if name_key(row.name) == key),
            key=lambda row: (_belongs(row), spelling_key(row.name) == spelling, row.games, row.id),
            default=None,
        )

    def known_as(self, name: str, company: Sequence[str]) -> PersonRow | None:
        """Also by a name that was merged into theirs, unless they are in `company` as well."""
        key, present = name_key(name), set(map(name_key, company))
        merged = (
            row
            for row in self._people.values()
            if key in map(name_key, row.other_names or ()) and name_key(row.name) not in present
        )
        return self.called(name) or next(merged, None)

    def follow(self, row: GameRow, game: Game) -> None:
        """Give each of the game's names a person. A name's index outlives a rename."""
        names, struck_out = game.names, game.struck_out
        former = {record.renamed.old for record in game.records if record.renamed}
        after = list(row.people.values())
        renamed = [
            (i, new)
            for i, (old, new) in enumerate(zip(row.people, names, strict=False))
            if old != new
        ]
        # The struck-out go first, since they may be making way for the others.
        for index, new in sorted(renamed, key=lambda pair: pair[1] not in struck_out):
            person = self._people[after[index]]
            if new in struck_out and person.games:
                after[index] = self._add(new, row.id)
            else:
                after[index] = self._renamed(row, person, new, after, former).id
        for name in names[len(after) :]:
            known = self.known_as(name, names)
            if known and known.id not in after:
                known.name = known.name if _belongs(known) else name
                after.append(known.id)
            else:
                after.append(self._add(name, row.id))
        before = _played(row)
        row.people, row.struck_out = dict(zip(names, after, strict=True)), list(struck_out)
        self._count(_played(row) - before, row.id, +1)
        self._count(before - _played(row), row.id, -1)

    def forget(self, game: GameRow | PastResultRow) -> None:
        """The game is being deleted, and with it those who are in no other, and not listed."""
        self._count(_played(game), game.id, -1)
        others = select(GameRow.people).where(
            GameRow.table_id == self._table_id, GameRow.id != game.id
        )
        unused = [r for r in self._people.values() if not _belongs(r) and r.last_game_id == game.id]
        if unused:
            # Another game may still hold them, struck out, and so may a payment.
            held = {person for people in self._session.exec(others) for person in people.values()}
            parties = select(PaymentRow.payer, PaymentRow.payee).distinct()
            held.update(*self._session.exec(parties.where(PaymentRow.table_id == self._table_id)))
            for row in unused:
                if row.id not in held:
                    self._session.delete(row)

    def _renamed(
        self, game: GameRow, person: PersonRow, name: str, playing: Iterable[str], former: set[str]
    ) -> PersonRow:
        """`former` has the names that were given up in this game."""
        other = self.called(name)
        # Someone with no games counts if they lost this seat. After an import only the log tells.
        if other and not _belongs(other):
            lost_it = other.last_game_id == game.id if other.last_game_id else name in former
            other = other if lost_it else None
        if other is None or other is person:
            person.name, person.renamed = name, now()
            return person
        if other.id in playing:
            return person
        # The table knows this name, so the seat was that person's all along. The one who leaves
        # it is kept even with no game left, so that an undo finds them again.
        if person.games == 1 and not phone_of(self._session, other.id):
            pass_seat(self._session, phone_of(self._session, person.id), other.id)
        return other

    def _add(self, name: str, game_id: str) -> str:
        row = PersonRow(
            id=new_id(),
            permanent_id=new_id(),
            table_id=self._table_id,
            name=name,
            last_game_id=game_id,
            colour=least_used(person.colour for person in self._people.values()),
        )
        self._session.get_one(TableRow, self._table_id).size += sizes.PERSON + len("[]")
        self._session.add(row)
        self._people[row.id] = row
        return row.id

    def _count(self, people: Iterable[str], game_id: str, games: int) -> None:
        for person in people:
            self._people[person].games += games
            self._people[person].last_game_id = game_id


def phone_of(session: Session, person_id: str) -> GrantRow | None:
    return session.exec(select(GrantRow).where(GrantRow.person_id == person_id)).first()


def leave_seat(session: Session, phone: GrantRow | None) -> None:
    """Take a phone's seat away, with the figures that it has sent from there."""
    if phone and phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == phone.person_id))
        phone.person_id = None
        session.flush()


def pass_seat(session: Session, phone: GrantRow | None, heir: str | None) -> None:
    """The phone's person turns out to be `heir`. It stays theirs, unless they have a phone."""
    if not (phone and heir):
        return
    if phone_of(session, heir):
        leave_seat(session, phone)
        return
    if phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == heir))
        sent = col(ReportRow.person_id) == phone.person_id
        session.exec(update(ReportRow).where(sent).values(person_id=heir))
    phone.person_id = heir
