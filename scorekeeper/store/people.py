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
    """Each table's people, and their seats. A seat ties a person to one phone."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_table(self, table_id: str) -> list[Person]:
        """List everyone who has a game or is on the table's list, the most games first."""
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
            person_id = (
                None if name is None else _id_of_person_named(session, table_id, name, game_id)
            )
            if person_id != grant.person_id:
                leave_seat(session, grant)
                leave_seat(session, phone_of(session, person_id) if person_id else None)
                grant.person_id = person_id
            table.change_count += 1

    def unlist(self, table_id: str, person_id: str) -> None:
        """Take someone off the table's list. If they have no game, they also lose their seat."""
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            person = session.get(PersonRow, safe_id(person_id))
            if person and person.table_id == table.id:
                person.listed = False
                if not person.games:
                    leave_seat(session, phone_of(session, person.id))
                table.change_count += 1


def _id_of_person_named(session: Session, table_id: str, name: str, game_id: str | None) -> str:
    """Return who has this name in the game, or else at the table. Raises `Illegal`."""
    game = session.get(GameRow, safe_id(game_id)) if game_id else None
    if game and game.table_id == table_id and name in game.people:
        return game.people[name]
    person = Roster(session, table_id).find_by_name(name)
    if person is None or not _is_member(person):
        raise Illegal(NOT_PLAYING(name=name), "seat")
    return person.id


def _is_member(person: PersonRow) -> bool:
    """Return whether the table shows this person. Others remain only for what names them."""
    return person.games > 0 or person.listed


def _players_of(game: GameRow | PastResultRow) -> set[str]:
    """Return the people who count as having played: all but those whose join was undone."""
    struck_out = game.struck_out or () if isinstance(game, GameRow) else ()
    return {person for name, person in game.people.items() if name not in struck_out}


class Roster:
    """Keeps a table's people in step with its games, in a transaction that holds its lock."""

    def __init__(self, session: Session, table_id: str) -> None:
        self._session = session
        self._table_id = table_id
        rows = session.exec(select(PersonRow).where(PersonRow.table_id == table_id))
        self._people = {row.id: row for row in rows}

    def find_by_name(self, name: str) -> PersonRow | None:
        """Return the person with this name, in any letter case.

        Of several, it prefers a member, then the exact spelling, then the most games.
        """
        key, spelling = name_key(name), spelling_key(name)
        return max(
            (row for row in self._people.values() if name_key(row.name) == key),
            key=lambda row: (
                _is_member(row),
                spelling_key(row.name) == spelling,
                row.games,
                row.id,
            ),
            default=None,
        )

    def _find_by_any_name(self, name: str, names_in_game: Sequence[str]) -> PersonRow | None:
        """Return the person with this name, or else one who got it through a merge of two people.

        The second is passed over if their own name is in the game as well.
        """
        key, present = name_key(name), set(map(name_key, names_in_game))
        merged = (
            row
            for row in self._people.values()
            if key in map(name_key, row.other_names or ()) and name_key(row.name) not in present
        )
        return self.find_by_name(name) or next(merged, None)

    def assign_people(self, row: GameRow, game: Game) -> None:
        """Set `row.people` to the person behind each of the game's names, adding any who are new.

        Names are matched to those in the row by position, which a rename does not change.
        """
        person_ids = self._people_after_renames(row, game)
        for name in game.names[len(person_ids) :]:
            known = self._find_by_any_name(name, game.names)
            if known and known.id not in person_ids:
                if not _is_member(known):
                    known.name = name
                person_ids.append(known.id)
            else:
                person_ids.append(self._add(name, row.id))
        players_before = _players_of(row)
        row.people = dict(zip(game.names, person_ids, strict=True))
        row.struck_out = list(game.struck_out)
        self._count_game(_players_of(row) - players_before, row.id, +1)
        self._count_game(players_before - _players_of(row), row.id, -1)

    def remove_game(self, game: GameRow | PastResultRow) -> None:
        """Stop counting a game that is being deleted, and delete the people who had only it.

        Someone stays who is on the table's list, in a payment, or struck out of another game.
        """
        self._count_game(_players_of(game), game.id, -1)
        unused = [
            person
            for person in self._people.values()
            if not _is_member(person) and person.last_game_id == game.id
        ]
        if not unused:
            return
        other_games = select(GameRow.people).where(
            GameRow.table_id == self._table_id, GameRow.id != game.id
        )
        named = {person for people in self._session.exec(other_games) for person in people.values()}
        parties = select(PaymentRow.payer, PaymentRow.payee).distinct()
        named.update(*self._session.exec(parties.where(PaymentRow.table_id == self._table_id)))
        for person in unused:
            if person.id not in named:
                self._session.delete(person)

    def _people_after_renames(self, row: GameRow, game: Game) -> list[str]:
        """Return the person in each of the row's seats, once the game's renames are applied."""
        person_ids, struck_out = list(row.people.values()), game.struck_out
        former_names = {record.renamed.old for record in game.records if record.renamed}
        renamed = [
            (seat, new)
            for seat, (old, new) in enumerate(zip(row.people, game.names, strict=False))
            if old != new
        ]
        # The struck-out go first, since they may be making way for the others.
        for seat, name in sorted(renamed, key=lambda pair: pair[1] not in struck_out):
            person = self._people[person_ids[seat]]
            if name in struck_out and person.games:
                person_ids[seat] = self._add(name, row.id)
            else:
                person_ids[seat] = self._rename(row, person, name, person_ids, former_names).id
        return person_ids

    def _rename(
        self,
        game: GameRow,
        person: PersonRow,
        name: str,
        playing: Iterable[str],
        former_names: set[str],
    ) -> PersonRow:
        """Apply a rename in a game, and return the person who then has the seat.

        A name that the table does not know renames the person. One that it knows gives the seat to
        its bearer, unless they are `playing` already. `former_names` are those that were given up
        in this game.
        """
        other = self.find_by_name(name)
        # Someone with no games counts only if an earlier rename took this game from them. An
        # imported person has no `last_game_id`, so then the log's former names tell.
        if other and not _is_member(other):
            had_this_seat = (
                other.last_game_id == game.id if other.last_game_id else name in former_names
            )
            other = other if had_this_seat else None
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
        """Add a person to the table, and return their id."""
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

    def _count_game(self, people: Iterable[str], game_id: str, change: int) -> None:
        """Add `change` to each person's number of games."""
        for person in people:
            self._people[person].games += change
            self._people[person].last_game_id = game_id


def phone_of(session: Session, person_id: str) -> GrantRow | None:
    """Return the grant of the phone that holds this person's seat."""
    return session.exec(select(GrantRow).where(GrantRow.person_id == person_id)).first()


def leave_seat(session: Session, phone: GrantRow | None) -> None:
    """Take a phone's seat away, with the figures that it has sent from there."""
    if phone and phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == phone.person_id))
        phone.person_id = None
        session.flush()


def pass_seat(session: Session, phone: GrantRow | None, new_person_id: str | None) -> None:
    """Move a phone and its reports to another person's seat, when the two prove to be one.

    If that person already has a phone, that phone keeps the seat and this one is left with none.
    """
    if not (phone and new_person_id):
        return
    if phone_of(session, new_person_id):
        leave_seat(session, phone)
        return
    if phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == new_person_id))
        sent = col(ReportRow.person_id) == phone.person_id
        session.exec(update(ReportRow).where(sent).values(person_id=new_person_id))
    phone.person_id = new_person_id
