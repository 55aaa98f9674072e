"""No request reads rows of other tables, so its cost does not grow with what is stored."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime

from sqlalchemy import event

from scorekeeper.ledger.combining.questions import THEIRS
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.sizes import Room
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, add_people, merge_people
from scorekeeper.play.rounds import NextRound
from scorekeeper.store import Role
from scorekeeper.store.models import METADATA
from scorekeeper.store.reports import SentFigure
from tests.games import buli, undo
from tests.store.playing import add_results, as_keeper, hand, play, rename, start

WHOLE_DATABASE = {"open", "close", "size", "back_up", "restore", "track_copies"}
FOR_OTHER_PARTS = {"games.locked", "games.add", "summaries.of_rows"}


class Watched:
    """A store, or one of its parts, that notes which of its methods are not called."""

    def __init__(self, store):
        self.store, self.called = store, set()
        parts = {name: part for name, part in vars(store).items() if not isinstance(part, Room)}
        self.parts = {name: Watched(part) for name, part in parts.items() if name[0] != "_"}

    def __getattr__(self, name):
        self.called.add(name)
        return self.parts.get(name) or getattr(self.store, name)

    def uncalled(self):
        own = {name for name in dir(type(self.store)) if name[0] != "_"} - self.called
        return own | {
            f"{key}.{name}" for key, part in self.parts.items() for name in part.uncalled()
        }


def add(store, table, theirs):
    """A copy, or a table to merge. Its version holds, wherever that is asked."""
    visit = as_keeper(store, table) if table else None
    adding = Import(store, visit, theirs, lambda _: THEIRS, device="keeper")
    assert adding.save()
    return adding


def pay(store, table, payer, payee):
    payment = Payment("cash", datetime.now(UTC), "EUR", payer, payee, 5)
    assert store.payments.put(table, [payment], (), revision=store.payments.totals(table).revision)
    store.payments.of_table(table, 10)
    store.payments.names(table)
    # Paid as it goes, taken back, and paid again under the name that was meant.
    game = store.games.create(table, buli(players=["Anna", "Bél", "Csaba"]), device="", key="buli")
    rummy = {
        "type": "hand",
        "finisher": "Anna",
        "finish": "rummy",
        "totals": {"Bél": 9, "Csaba": 9},
    }
    paid = {"paid": True}
    play(store, game.id, rummy | paid, undo(1) | paid, rummy | paid, rename("Bél", "Béla"))
    assert any(payment.during for payment in store.payments.of_table(table))


def swap_copies(store, table, game):
    """Each kind of record is added, changed and removed by an import."""
    made = add(store, None, store.table_copies.of(table))
    copy = made.table_id
    there = store.table_copies.game_address(
        copy, store.table_copies.ids_of_games(table, game)[game].game
    )
    play(store, game, hand(1))
    play(store, there, hand(2), rename("Anna", "Ann"))
    store.games.delete(next(each.id for each in store.games.of_table(copy) if each.id != there))
    store.past_results.delete(copy, [store.past_results.of_table(copy)[-1].id])
    store.seasons.delete(copy, store.seasons.of_table(copy)[-1].id)
    store.seasons.start(copy, "Cup", datetime(2020, 1, 1, tzinfo=UTC), key="cup")
    undone = replace(store.payments.get(copy, "cash"), undone=datetime.now(UTC))
    assert store.payments.put(copy, [undone], (), revision=store.payments.totals(copy).revision)
    done = add(store, table, store.table_copies.of(copy)).combined
    assert done.played_on and done.payments.changed and done.people.changed
    assert done.games.removed and done.results.removed and done.seasons.removed
    store.combining.size_after(store.table_copies.snapshot(table), done)
    add(store, table, copy)


def a_club_night(store, table):
    now, keeper = datetime.now(UTC), as_keeper(store, table)
    sheet = results_as_table([past_result("yaniv", {"Anna": 6, "Béla": 7})], "sheet", buli())
    add(store, table, sheet.as_import("sheet", "old.csv", now, {"0a": "yes"}))
    store.imports.take_back(table, store.imports.of_table(table)[0].file.id)
    add_people(store, keeper, ["Zed"], device="keeper", key="zed")
    store.people.unlist(table, store.people.of_table(table)[-1].id)
    for key in ("first", "second"):
        NextRound(store, keeper, {}, datetime.now(UTC)).start({"Group": buli()}, key)
    assert store.rounds.table_that_replaced("gone", "keeper") is None
    assert store.rounds.started_with(table, "second") and not store.rounds.finals(table)


def copies_leave(store, table, game):
    store.copy_tracker.record_game(game, store.games.get(game).tag)
    store.copy_tracker.record(table, [])
    assert not store.copy_tracker.is_only_here(game)
    assert store.games.with_ids(table, store.copy_tracker.only_here(table).games)
    store.copy_tracker.record_table(table, store.table_copies.snapshot(table).revision)


def an_evening(store):
    store.check()
    store.secret()
    table = store.tables.create("Friday", "keeper").id
    store.tables.change(table, name="Saturday")
    store.links.open(store.links.of_table(table, Role.PLAYER)[Role.PLAYER], "phone")
    game, typo = start(store, table), start(store, table, ["Ana", "Béla"])
    store.people.take_seat("phone", table, "Ana", typo.id)
    store.reports.put(typo.id, "Ana", SentFigure("5"), seen=0)
    play(store, typo.id, rename("Ana", "Anna"))
    play(store, game.id, hand())
    store._replays._games.clear()
    store.summaries.of_table(table)
    store.games.create(table, store.games.get(game.id).game, device="keeper", key="copy")
    pay(store, table, *list(game.people.values())[:2])
    store.table_copies.ids_of_games(table, game.id)
    store.games.labels(table)
    store.table_copies.matching_tables(store.table_copies.of(table), "keeper", Role.KEEPER)
    store.games.get(game.id)
    copies_leave(store, table, game.id)
    store.entries.numbers_by_key(game.id, ["key"], seen=0)
    store.reports.of_game(game.id)
    store.reports.discard(game.id, "Anna", 1)
    store.links.change_count("phone", game.id)
    store.links.change_counts([game.id, typo.id])
    store.links.grants([("phone", game.id), ("keeper", typo.id)])
    store.links.move_grants("phone", "keeper")
    store.links.find("wrong")
    store.links.access("phone", table)
    store.tables.get(table)
    store.people.of_table(table)
    store.people.colours(table)
    store.games.of_table(table, 10)
    store.games.of_table(table, 10, after=game.started)
    store.games.has_created_table(game.game, device="keeper", key="k")
    store.tables.of_device("phone")
    store.tables.all(10)
    store.games.recent("phone", 10)
    store.links.replace(table, Role.PLAYER, "keeper")
    store.games.set_details(game.id, label="Final", note="", day=date(2026, 3, 1))
    results = [past_result("yaniv", {"Anna": 5, "Bela": 9})]
    other = add_results(store, None, results).table_id
    store.seasons.start(table, "Spring", datetime.now(UTC), key="k")
    add(store, table, other)
    store.table_copies.merged_into(other, "keeper")
    store.games.new_address(other)
    add_results(store, table, [past_result("yaniv", {"Anna": 5, "Bea": 9})])
    result, _ = store.past_results.of_table(table)
    people = {person.name: person.id for person in store.people.of_table(table)}
    merge_people(store, as_keeper(store, table), people["Béla"], people["Bea"], "keeper")
    swap_copies(store, table, game.id)
    store.past_results.delete(table, [result.id])
    a_club_night(store, table)
    store.combining.delete_leftovers()
    season = store.seasons.of_table(table)[-1]
    store.seasons.rename(table, season.id, "Summer")
    store.seasons.delete(table, season.id)
    store.games.delete(game.id)
    store.tables.delete(table)


def test_every_query_uses_an_index(store, database):
    queries = {}

    @event.listens_for(store._database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, values, _context, many):
        if statement.startswith(("SELECT", "UPDATE", "DELETE")):
            queries[statement] = values[0] if many else values

    store.track_copies()
    watched = Watched(store)
    an_evening(watched)
    assert watched.uncalled() == WHOLE_DATABASE | FOR_OTHER_PARTS

    explain = "EXPLAIN QUERY PLAN " if database.file else "EXPLAIN "
    with database.connect() as connection:
        if not database.file:
            # With so few rows the planner would rightly ignore an index.
            connection.exec_driver_sql("SET enable_seqscan = off")
        for query, values in queries.items():
            plan = "\n".join(row[-1] for row in connection.exec_driver_sql(explain + query, values))
            # The host's list of all tables reads the top of an index.
            plan = plan.replace("SCAN table USING INDEX ix_table_updated", "")
            if "(SELECT 1 FROM (SELECT 1) WHERE 1!=1)" in query:  # an empty list
                plan = plan.replace("SCAN CONSTANT ROW\nSCAN (subquery-1)", "")
            assert not re.search("SCAN|AUTOMATIC|Seq Scan", plan), f"{query}\n{plan}"
            # A phone's own tables may be sorted, even if they are found by their games.
            if database.file and "FROM game" in query and 'ORDER BY "table"' not in query:
                assert "TEMP B-TREE FOR ORDER BY" not in plan, f"{query}\n{plan}"


def test_every_foreign_key_leads_an_index_so_that_deleting_scans_nothing():
    for table in METADATA.tables.values():
        unique = [c for c in table.constraints if c not in table.foreign_key_constraints]
        leading = {index.columns[0].name for index in (*table.indexes, *unique)}
        assert {key.parent.name for key in table.foreign_keys} <= leading, table.name
