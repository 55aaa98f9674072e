"""A table's people: who is behind each name in its games, and whose phone is whose."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, col, select, update

from scorekeeper.rules.names import name_key
from scorekeeper.rules.reasons import Illegal
from scorekeeper.rules.scoring.score import NOT_PLAYING
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import fingerprint, new_id, sought
from scorekeeper.store.models import GameRow, GrantRow, PersonRow
from scorekeeper.store.records import Person
from scorekeeper.store.tables import lock_table


class People:
    _database: Database

    def people(self, table_id: str) -> list[Person]:
        """Everyone with a game at the table, by their latest name, the regulars first."""
        query = (
            select(PersonRow.id, PersonRow.name, PersonRow.games, col(GrantRow.role).is_not(None))
            .outerjoin_from(PersonRow, GrantRow)
            .where(PersonRow.table_id == sought(table_id), PersonRow.games > 0)
        )
        with self._database.connect() as connection:
            people = [Person(*row) for row in connection.execute(query)]
        return sorted(people, key=lambda person: (-person.games, name_key(person.name)))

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
            grant.person_id = None
            if name is not None:
                person_id = _person_called(session, table_id, name, game_id)
                _pass_seat(session, person_id, None)
                grant.person_id = person_id
            table.pulse += 1


def _person_called(session: Session, table_id: str, name: str, game_id: str | None) -> str:
    game = session.get(GameRow, sought(game_id)) if game_id else None
    if game and game.table_id == table_id and name in game.people:
        return game.people[name]
    person = Roster(session, table_id).called(name)
    if person is None or not person.games:
        raise Illegal(NOT_PLAYING(name=name), "seat")
    return person.id


def _pass_seat(session: Session, person_id: str, heir: str | None) -> None:
    session.exec(
        update(GrantRow).where(col(GrantRow.person_id) == person_id).values(person_id=heir)
    )


class Roster:
    """A table's people, within a transaction that holds the table's lock."""

    def __init__(self, session: Session, table_id: str) -> None:
        self._session = session
        self._table_id = table_id
        rows = session.exec(select(PersonRow).where(PersonRow.table_id == table_id))
        self._people = {row.id: row for row in rows}

    def called(self, name: str) -> PersonRow | None:
        key = name_key(name)
        found = (row for row in self._people.values() if name_key(row.name) == key)
        return max(found, key=lambda row: (row.games, row.id), default=None)

    def follow(self, game: GameRow, names: Sequence[str]) -> None:
        """Give each of the game's names a person. A name's index outlives a rename."""
        before = list(game.people.values())
        after = list(before)
        for index, (old, new) in enumerate(zip(game.people, names, strict=False)):
            if old != new:
                after[index] = self._renamed(game, self._people[after[index]], new, after).id
        for name in names[len(before) :]:
            known = self.called(name)
            after.append(known.id if known and known.id not in after else self._add(name, game.id))
        self._count(set(after) - set(before), game.id, +1)
        self._count(set(before) - set(after), game.id, -1)
        game.people = dict(zip(names, after, strict=True))

    def forget(self, game: GameRow) -> None:
        """The game is being deleted, and with it those who played in no other."""
        self._count(game.people.values(), game.id, -1)
        for row in self._people.values():
            if not row.games and row.last_game_id == game.id:
                self._session.delete(row)

    def _renamed(
        self, game: GameRow, person: PersonRow, name: str, playing: Iterable[str]
    ) -> PersonRow:
        other = self.called(name)
        if other is None or other is person or (not other.games and other.last_game_id != game.id):
            person.name = name
            return person
        if other.id in playing:
            return person
        # The table knows this name, so the seat was that person's all along. The one who leaves
        # it is kept even with no game left, so that an undo finds them again.
        phone = select(GrantRow.device).where(GrantRow.person_id == other.id)
        if person.games == 1 and not self._session.exec(phone).first():
            _pass_seat(self._session, person.id, other.id)
        return other

    def _add(self, name: str, game_id: str) -> str:
        row = PersonRow(id=new_id(), table_id=self._table_id, name=name, last_game_id=game_id)
        self._session.add(row)
        self._people[row.id] = row
        return row.id

    def _count(self, people: Iterable[str], game_id: str, games: int) -> None:
        for person in people:
            self._people[person].games += games
            self._people[person].last_game_id = game_id
