"""Converts tables and games from before permanent ids and payments, once, as they are read.

A database of schema 0004 and a table's file of format 1 come through `upgrade_table`, and a game
file or a sheet with no ids through `game_as_table`. The ids are made from content, so that copies
which are upgraded apart arrive at the same ones. They are stored, so how they are made must never
change.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, NamedTuple

from scorekeeper.ledger.ids import base_id, fingerprint, version_id
from scorekeeper.ledger.payments import Payment, Transfers, net_received, sum_amounts, transfers_for
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import GameCopy, Log, PersonCopy, ResultCopy, TableCopy
from scorekeeper.ledger.times import entry_time
from scorekeeper.ledger.upgrading.cash import Cash, marks_in, stamped_payments
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.text import name_key


class Share(NamedTuple):
    """What an old payment cleared in one game, by person, and before which of its entries."""

    game: str
    entry: int
    amounts: Mapping[str, int]


class OldPayment(NamedTuple):
    """One settling-up as old releases stored it, with all of its transfers together.

    Its `source` is "play" where it was the cash of a game that was deleted.
    """

    id: str
    at: datetime
    currency: str
    transfers: Transfers
    shares: Sequence[Share] = ()
    by: str | None = None
    source: str = "table"
    undone: datetime | None = None


def upgrade_table(
    table: TableCopy, payments: Sequence[OldPayment], aliases: Mapping[str, str]
) -> TableCopy:
    """Return an old table under permanent ids, with today's payments. Old ids become pointers.

    `aliases` lead from the ids that a record had in other copies to its old id here. A deleted
    record's id leads to itself.
    """
    games = sorted(table.games.values(), key=_playing_order)
    ids = _permanent_ids(table, games)
    # A past result that repeats one of the games is dropped, and its id points to that game.
    repeated = _results_with_a_game(table)
    ids |= {result: ids[game] for result, game in repeated.items()}

    aliases_of = defaultdict(list)
    for alias, old_id in aliases.items():
        aliases_of[old_id].append(alias)
    old_payments = {payment.id for payment in payments}
    known = {old_id: old_id for old_id in aliases_of if old_id not in old_payments} | ids
    merged = {
        old: base_id(new) for old_id, new in known.items() for old in (old_id, *aliases_of[old_id])
    }
    deleted = {old_id for old_id in known if old_id not in ids}
    deleted |= {share.game for each in payments for share in each.shares if share.game not in ids}
    # Where a merge had dropped a season, its alias led nowhere.
    deleted = deleted - {""} | set(aliases_of[""])

    new_payments: dict[str, Payment] = {}
    for old in payments:
        # A deleted game that has come back has its own cash in its log again.
        if old.source == "play" and any(share.game in table.games for share in old.shares):
            continue
        for index, payment in enumerate(_one_per_transfer(old, ids, new_payments)):
            new_payments[payment.id] = payment
            for each in (old.id, *aliases_of[old.id]):
                merged[fingerprint(each, index)] = payment.id
    marks = _marks_by_game(payments, table.games)
    for game in games:
        if b'"paid"' in game.log.text or any(sum(m.amounts.values()) for m in marks[game.id]):
            # One game that cannot be read must not keep the others from opening.
            with suppress(Refusal):
                in_log = _payments_in_log(replace(game, id=ids[game.id]), marks[game.id])
                new_payments |= {payment.id: payment.with_people(ids) for payment in in_log}

    def people_of(each: GameCopy | ResultCopy) -> dict[str, str]:
        return {name: ids[person] for name, person in each.people.items()}

    renamed, in_use = _rename_times(games), {*map(base_id, ids.values()), *new_payments}
    return replace(
        table,
        id=ids[table.id],
        people={
            ids[old_id]: person._replace(id=ids[old_id], renamed=renamed.get((old_id, person.name)))
            for old_id, person in table.people.items()
        },
        games={ids[g.id]: replace(g, id=ids[g.id], people=people_of(g)) for g in games},
        results={
            ids[old_id]: replace(result, id=ids[old_id], people=people_of(result))
            for old_id, result in table.results.items()
            if old_id not in repeated
        },
        seasons={
            ids[old_id]: replace(season, id=ids[old_id]) for old_id, season in table.seasons.items()
        },
        payments=new_payments,
        merged={
            former: new
            for former, new in merged.items()
            if new and former != new and former not in in_use
        },
        deleted=deleted - in_use,
    )


def game_as_table(game: Game, started: datetime | None, salt: str, now: datetime) -> TableCopy:
    """Make a small table of a game that carries no ids, with the cash in its log as payments.

    If its first entry has a time, it gets the id that an upgrade gives to its copies. Otherwise its
    id is made from `salt`.
    """
    log = Log.of(game)
    game_id = _id_from_first_entry(log.file()) or fingerprint(salt, "game")
    marks = marks_in(game)
    # A file can say that someone paid who never had a seat.
    names = dict.fromkeys([*game.names, *(name for mark in marks for name in mark.amounts)])
    ids = {name: _person_id(game_id, name) for name in names}
    copy = GameCopy(game_id, log, started, {name: ids[name] for name in game.names})
    renamed = _rename_times([copy])

    settlements = defaultdict(list)
    for mark in marks:
        record = game.records[mark.number - 1]
        settlements[entry_time(record.at) or mark.number, mark.currency, record.by].append(mark)
    payments: dict[str, Payment] = {}
    for (when, currency, by), together in settlements.items():
        amounts = sum_amounts(
            {ids[name]: n for name, n in mark.amounts.items()} for mark in together
        )
        at = when if isinstance(when, datetime) else (started or now).astimezone(UTC)
        transfers = tuple(transfers_for(amounts).transfers)
        # A sheet's row has no time, and may stand for cash that was paid during play.
        source = "log" if isinstance(when, datetime) else "play"
        old = OldPayment(str(when), at, currency, transfers, [Share(game_id, 0, {})], by, source)
        payments |= {payment.id: payment for payment in _one_per_transfer(old, {}, payments)}
    stamped = stamped_payments(game, game_id, started or now, copy.people, marks)
    return TableCopy(
        "",
        people={
            person: PersonCopy(person, name, renamed=renamed.get((person, name)))
            for name, person in ids.items()
        },
        games={game_id: copy},
        payments=payments | {payment.id: payment for payment in stamped},
        whole=False,
    )


def _permanent_ids(table: TableCopy, games: Sequence[GameCopy]) -> dict[str, str]:
    """Map the old id of the table, and of each record but the payments, to its permanent id.

    A person's id comes from their first game or result, and the table's from the first of all.
    """
    ids = _game_ids(games)
    ids |= _numbered_apart((each.id, _result_id(each)) for each in table.results.values())
    ids |= _numbered_apart(
        (season.id, fingerprint("season", season.starts and season.starts.timestamp()))
        for season in table.seasons.values()
    )
    played: list[GameCopy | ResultCopy] = [*games, *table.results.values()]
    first_seats = {
        person: _person_id(base_id(ids[each.id]), name)
        for each in reversed(played)
        for name, person in each.people.items()
    }
    ids |= {person: first_seats.get(person, person) for person in table.people}
    ids[table.id] = fingerprint("table", base_id(ids[played[0].id])) if played else table.id
    return ids


def _id_from_first_entry(file: Mapping[str, Any]) -> str | None:
    """Make a game's id from its players and first entry, or return None if that has no time.

    Releases with no permanent ids knew a deleted game again by this digest, so their tombstones
    still match.
    """
    first: Mapping[str, Any] = next(iter(file["entries"]), {})
    if not first.get("at"):
        return None
    played = {field: value for field, value in first.items() if field != "paid"}
    return fingerprint(json.dumps([file["game"], file["players"], played], sort_keys=True))


def _playing_order(game: GameCopy) -> tuple[datetime | None, str]:
    """Return a key that sorts games alike in every copy, even if one has changed a game's date."""
    stamped = (entry_time(entry.get("at")) for entry in game.log.file()["entries"])
    return next(stamped, None) or game.started, game.id


def _game_ids(games: Sequence[GameCopy]) -> dict[str, str]:
    """Map each game's old id to its new one. Games that began alike become versions of one game."""
    ids = {game.id: _game_id(game) for game in games}
    times, found = Counter(ids.values()), Counter[str]()
    for game in (game for game in games if times[ids[game.id]] > 1):
        log = fingerprint(list(map(unstamped, game.log.file()["entries"])))
        ids[game.id] = version_id(ids[game.id], [log, found[log]])
        found[log] += 1
    return ids


def _game_id(game: GameCopy) -> str:
    """Make a game's id from its first timed entry, or else its start and untimed entries."""
    file = game.log.file()
    imported = list(takewhile(lambda entry: "at" not in entry, file["entries"]))
    started = game.started and int(game.started.timestamp())
    return _id_from_first_entry(file) or fingerprint(
        file["game"], file["players"], started, imported
    )


def _result_id(copy: ResultCopy) -> str:
    """Make a past result's id from its kind of game, its day, and its names and totals."""
    result = copy.result
    totals = sorted((name_key(name), total) for name, total in result.totals.items())
    return fingerprint(result.game_type, str(result.day), totals)


def _person_id(first_game: str, name: str) -> str:
    """Make a person's id from the id of their first game or result, and their name in it."""
    return fingerprint(first_game, name)


def _numbered_apart(wanted: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map old ids to the `wanted` new ones. Where two want the same, the later gets a variant."""
    times, found = Counter[str](), {}
    for old, new in wanted:
        found[old] = fingerprint(new, times[new]) if times[new] else new
        times[new] += 1
    return found


def _results_with_a_game(table: TableCopy) -> dict[str, str]:
    """Map each past result to a game with the same day, people and totals, if there is one.

    Old releases counted such a game in place of the result.
    """

    def key(result: Result) -> object:
        return result.game_type, result.day, frozenset(result.totals.items())

    games_by_key = defaultdict(list)
    days = {each.result.day for each in table.results.values()}
    for game in table.games.values():
        with suppress(Refusal):
            if game.started and game.started.date() in days and (result := game.result):
                games_by_key[key(result)].append(game.id)
    past = (
        (result_id, games_by_key[key(r.result.renamed(r.people))])
        for result_id, r in table.results.items()
    )
    return {result_id: games.pop() for result_id, games in past if games}


def _rename_times(games: Iterable[GameCopy]) -> dict[tuple[str, str], datetime]:
    """Map each person and name to the time when a game last renamed them to it."""
    found: dict[tuple[str, str], datetime] = {}
    for game in (game for game in games if b'"rename"' in game.log.text):
        entries = game.log.file()["entries"]
        for entry in entries:
            undone = entries[entry["entry"] - 1] if entry["type"] == "undo" else {}
            name = entry.get("to") or (undone["player"] if undone.get("type") == "rename" else "")
            if name in game.people and (at := entry_time(entry.get("at")) or game.started):
                seat = game.people[name], name
                found[seat] = max(at, found.get(seat, at))
    return found


def _one_per_transfer(
    old: OldPayment, ids: Mapping[str, str], taken: Mapping[str, Payment]
) -> list[Payment]:
    """Turn an old settling-up into one payment for each transfer, with ids that are not `taken`."""
    games = sorted(base_id(ids.get(share.game, share.game)) for share in old.shares)
    sums = [transfer.coins for transfer in old.transfers]
    settlement_id = fingerprint(old.at.timestamp(), old.currency, games, sums)
    if fingerprint(settlement_id, 0) in taken:
        settlement_id = fingerprint(settlement_id, old.id)
    during = games[0] if old.source == "play" and games else None
    return [
        Payment(
            fingerprint(settlement_id, index),
            old.at,
            old.currency,
            *transfer,
            old.by,
            during,
            old.undone,
        ).with_people(ids)
        for index, transfer in enumerate(old.transfers)
    ]


def _marks_by_game(
    payments: Sequence[OldPayment], games: Mapping[str, GameCopy]
) -> dict[str, list[Cash]]:
    """Map each game to the shares that old payments had in it, under the game's names."""
    found = defaultdict[str, list[Cash]](list)
    for payment in _that_cleared_games(payments):
        for game, entry, amounts in payment.shares:
            if game in games:
                names = {person: name for name, person in games[game].people.items()}
                by_name = {names.get(who, who): coins for who, coins in amounts.items()}
                found[game].append(Cash(entry, payment.currency, by_name))
    return found


def _that_cleared_games(payments: Sequence[OldPayment]) -> Iterator[OldPayment]:
    """Yield the old payments whose shares took effect.

    Where debts were paid one by one, only the payment that completed the sum cleared the games.
    """
    paid_so_far = defaultdict[str, dict[str, int]](dict)
    for payment in sorted(payments, key=lambda each: (each.at, each.id)):
        if payment.undone or payment.source == "play":
            continue
        cash, claimed = (
            net_received(payment.transfers),
            sum_amounts(s.amounts for s in payment.shares),
        )
        if cash != claimed:
            paid_so_far[payment.currency] = sum_amounts([paid_so_far[payment.currency], cash])
            if paid_so_far[payment.currency] != claimed:
                continue
            del paid_so_far[payment.currency]
        yield payment


def _payments_in_log(game: GameCopy, marks: Sequence[Cash]) -> list[Payment]:
    """Return the payments for the cash that this game's log tells of."""
    assert game.started
    return stamped_payments(game.log.game(), game.id, game.started, game.people, marks)
