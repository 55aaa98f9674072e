"""Brings what has no ids, and the cash of earlier releases, to today's model, once on the way in.

A database of schema 0004 and a table's file of format 1 come through `upgraded`, and a game file
or a sheet with no ids through `game_as_table`. The ids are made from content, so that copies which
are upgraded apart arrive at the same ones. They are stored, so how they are made must never change.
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
    """What an old payment cleared in one game, by person, and before which entry of it."""

    game: str
    entry: int
    amounts: Mapping[str, int]


class OldPayment(NamedTuple):
    """One settling-up. Its `source` is "play" where it was the cash of a game that was deleted."""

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
    """The table under permanent ids, with a pointer from each old id.

    `aliases` lead from the ids that a record had elsewhere to its own, which for a deleted record
    is itself.
    """
    games = sorted(table.games.values(), key=_first_played)
    ids = _game_ids(games)
    ids |= _distinct((each.id, _result_id(each)) for each in table.results.values())
    seasons = table.seasons.values()
    ids |= _distinct(
        (s.id, fingerprint("season", s.starts and s.starts.timestamp())) for s in seasons
    )
    played: list[GameCopy | ResultCopy] = [*games, *table.results.values()]
    first_seats = {
        person: _person_id(base_id(ids[each.id]), name)
        for each in reversed(played)
        for name, person in each.people.items()
    }
    ids |= {person: first_seats.get(person, person) for person in table.people}
    ids[table.id] = fingerprint("table", base_id(ids[played[0].id])) if played else table.id
    scored = _scored_results(table)
    ids |= {result: ids[game] for result, game in scored.items()}

    elsewhere = defaultdict(list)
    for alias, own in aliases.items():
        elsewhere[own].append(alias)
    old_payments = {payment.id for payment in payments}
    known = {own: own for own in elsewhere if own not in old_payments} | ids
    merged = {old: base_id(new) for own, new in known.items() for old in (own, *elsewhere[own])}
    deleted = {own for own in known if own not in ids} | {
        share.game for payment in payments for share in payment.shares if share.game not in ids
    }
    # Where a merge had dropped a season, its alias led nowhere.
    deleted = deleted - {""} | set(elsewhere[""])

    new_payments: dict[str, Payment] = {}
    for old in payments:
        # A deleted game that has come back tells of its own cash again.
        if old.source != "play" or not any(share.game in table.games for share in old.shares):
            for index, payment in enumerate(_split(old, ids, new_payments)):
                new_payments[payment.id] = payment
                for each in (old.id, *elsewhere[old.id]):
                    merged[fingerprint(each, index)] = payment.id
    marks = _marks(payments, table.games)
    for game in games:
        if b'"paid"' in game.log.text or any(sum(m.amounts.values()) for m in marks[game.id]):
            # One game that cannot be read must not keep the others from opening.
            with suppress(Refusal):
                found = _stamped(replace(game, id=ids[game.id]), marks[game.id])
                new_payments |= {payment.id: payment.with_people(ids) for payment in found}

    def people_of(each: GameCopy | ResultCopy) -> dict[str, str]:
        return {name: ids[person] for name, person in each.people.items()}

    renamed, in_use = _renamed(games), {*map(base_id, ids.values()), *new_payments}
    return replace(
        table,
        id=ids[table.id],
        people={
            ids[own]: person._replace(id=ids[own], renamed=renamed.get((own, person.name)))
            for own, person in table.people.items()
        },
        games={ids[g.id]: replace(g, id=ids[g.id], people=people_of(g)) for g in games},
        results={
            ids[own]: replace(result, id=ids[own], people=people_of(result))
            for own, result in table.results.items()
            if own not in scored
        },
        seasons={ids[own]: replace(season, id=ids[own]) for own, season in table.seasons.items()},
        payments=new_payments,
        merged={o: new for o, new in merged.items() if new and o != new and o not in in_use},
        deleted=deleted - in_use,
    )


def game_as_table(game: Game, started: datetime | None, salt: str, now: datetime) -> TableCopy:
    """A game that carries no ids, as a small table, with the cash in its log as payments.

    Where its first entry has a time, it gets the id that an upgrade gives to its copies. Otherwise
    its id comes from `salt`.
    """
    log = Log.of(game)
    own = _timed_id(log.file()) or fingerprint(salt, "game")
    marks = marks_in(game)
    # A file can say that someone paid who never had a seat.
    names = dict.fromkeys([*game.names, *(name for mark in marks for name in mark.amounts)])
    ids = {name: _person_id(own, name) for name in names}
    copy = GameCopy(own, log, started, {name: ids[name] for name in game.names})
    renamed = _renamed([copy])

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
        old = OldPayment(str(when), at, currency, transfers, [Share(own, 0, {})], by, source)
        payments |= {payment.id: payment for payment in _split(old, {}, payments)}
    stamped = stamped_payments(game, own, started or now, copy.people, marks)
    return TableCopy(
        "",
        people={
            person: PersonCopy(person, name, renamed=renamed.get((person, name)))
            for name, person in ids.items()
        },
        games={own: copy},
        payments=payments | {payment.id: payment for payment in stamped},
        whole=False,
    )


def _timed_id(file: Mapping[str, Any]) -> str | None:
    """From who played and the second of their first entry, as 739811e knew a deleted game again."""
    first: Mapping[str, Any] = next(iter(file["entries"]), {})
    if not first.get("at"):
        return None
    played = {field: value for field, value in first.items() if field != "paid"}
    return fingerprint(json.dumps([file["game"], file["players"], played], sort_keys=True))


def _first_played(game: GameCopy) -> tuple[datetime | None, str]:
    """Orders games alike in every copy, though one may have given a game another date."""
    stamped = (entry_time(entry.get("at")) for entry in game.log.file()["entries"])
    return next(stamped, None) or game.started, game.id


def _game_ids(games: Sequence[GameCopy]) -> dict[str, str]:
    """By old id, the new one. Games that began alike are versions of one, which were both kept."""
    ids = {game.id: _game_id(game) for game in games}
    times, found = Counter(ids.values()), Counter[str]()
    for game in (game for game in games if times[ids[game.id]] > 1):
        log = fingerprint(list(map(unstamped, game.log.file()["entries"])))
        ids[game.id] = version_id(ids[game.id], [log, found[log]])
        found[log] += 1
    return ids


def _game_id(game: GameCopy) -> str:
    file = game.log.file()
    imported = list(takewhile(lambda entry: "at" not in entry, file["entries"]))
    started = game.started and int(game.started.timestamp())
    return _timed_id(file) or fingerprint(file["game"], file["players"], started, imported)


def _result_id(copy: ResultCopy) -> str:
    result = copy.result
    totals = sorted((name_key(name), total) for name, total in result.totals.items())
    return fingerprint(result.game_type, str(result.day), totals)


def _person_id(first_game: str, name: str) -> str:
    return fingerprint(first_game, name)


def _distinct(wanted: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By old id, the new one. Of records with the same content, each later one is numbered."""
    times, found = Counter[str](), {}
    for old, new in wanted:
        found[old] = fingerprint(new, times[new]) if times[new] else new
        times[new] += 1
    return found


def _scored_results(table: TableCopy) -> dict[str, str]:
    """By past result, the game with its day, people and totals, which counted in its place."""

    def keys(result: Result) -> object:
        return result.game_type, result.day, frozenset(result.totals.items())

    free = defaultdict(list)
    days = {each.result.day for each in table.results.values()}
    for game in table.games.values():
        with suppress(Refusal):
            if game.started and game.started.date() in days and (result := game.result):
                free[keys(result)].append(game.id)
    past = ((own, free[keys(r.result.renamed(r.people))]) for own, r in table.results.items())
    return {own: games.pop() for own, games in past if games}


def _renamed(games: Iterable[GameCopy]) -> dict[tuple[str, str], datetime]:
    """By person and name, when a game last gave them that name."""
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


def _split(old: OldPayment, ids: Mapping[str, str], taken: Mapping[str, Payment]) -> list[Payment]:
    """One payment for each transfer of a settling-up."""
    games = sorted(base_id(ids.get(share.game, share.game)) for share in old.shares)
    sums = [transfer.coins for transfer in old.transfers]
    own = fingerprint(old.at.timestamp(), old.currency, games, sums)
    if fingerprint(own, 0) in taken:
        own = fingerprint(own, old.id)
    during = games[0] if old.source == "play" and games else None
    return [
        Payment(
            fingerprint(own, index), old.at, old.currency, *transfer, old.by, during, old.undone
        ).with_people(ids)
        for index, transfer in enumerate(old.transfers)
    ]


def _marks(payments: Sequence[OldPayment], games: Mapping[str, GameCopy]) -> dict[str, list[Cash]]:
    """By game, the shares that cleared it, under its names."""
    found = defaultdict[str, list[Cash]](list)
    for payment in _clearing(payments):
        for game, entry, amounts in payment.shares:
            if game in games:
                names = {person: name for name, person in games[game].people.items()}
                by_name = {names.get(who, who): coins for who, coins in amounts.items()}
                found[game].append(Cash(entry, payment.currency, by_name))
    return found


def _clearing(payments: Sequence[OldPayment]) -> Iterator[OldPayment]:
    """Those whose shares held. Debts paid one by one cleared their games with the last of them."""
    ahead = defaultdict[str, dict[str, int]](dict)
    for payment in sorted(payments, key=lambda each: (each.at, each.id)):
        if payment.undone or payment.source == "play":
            continue
        cash, claimed = (
            net_received(payment.transfers),
            sum_amounts(s.amounts for s in payment.shares),
        )
        if cash != claimed:
            ahead[payment.currency] = sum_amounts([ahead[payment.currency], cash])
            if ahead[payment.currency] != claimed:
                continue
            del ahead[payment.currency]
        yield payment


def _stamped(game: GameCopy, marks: Sequence[Cash]) -> list[Payment]:
    assert game.started
    return stamped_payments(game.log.game(), game.id, game.started, game.people, marks)
