"""No request reads rows of other tables, so its cost does not grow with what is stored."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime

from sqlalchemy import event

from scorekeeper.ledger.results import past_result
from scorekeeper.store import Role
from scorekeeper.store.models import METADATA
from tests.store.playing import hand, play, rename, start

WHOLE_DATABASE = {"open", "close", "back_up", "restore", "summaries.fill_in"}
FOR_OTHER_PARTS = {"games.writing", "summaries.of_rows"}


class Watched:
    """A store, or one of its parts, that notes which of its methods are not called."""

    def __init__(self, store):
        self.store, self.called = store, set()
        self.parts = {name: Watched(part) for name, part in vars(store).items() if name[0] != "_"}

    def __getattr__(self, name):
        self.called.add(name)
        return self.parts.get(name) or getattr(self.store, name)

    def uncalled(self):
        own = {name for name in dir(type(self.store)) if name[0] != "_"} - self.called
        return own | {
            f"{key}.{name}" for key, part in self.parts.items() for name in part.uncalled()
        }


def an_evening(store):
    store.check()
    store.secret()
    table = store.tables.create("Friday", "keeper").id
    store.tables.change(table, name="Saturday")
    store.links.open(store.links.of_table(table, Role.PLAYER)[Role.PLAYER], "phone")
    game, typo = start(store, table), start(store, table, ["Ana", "Béla"])
    store.people.take_seat("phone", table, "Ana", typo.id)
    store.reports.put(typo.id, "Ana", "5", seen=0)
    play(store, typo.id, rename("Ana", "Anna"))
    play(store, game.id, hand())
    store._replays._usual.clear()
    store.summaries.of_table(table)
    play(store, game.id, {"type": "paid", "amounts": {"Anna": 5, "Zed": -5}, "currency": "EUR"})
    store.games.create(table, store.games.get(game.id).game, device="keeper", key="copy")
    (paid,) = store.payments.of_table(table)
    store.payments.add(table, replace(paid, id="other"), {paid.id: False})
    store.payments.undo(table, "other")
    store.payments.names(table)
    copy = store.table_copies.of(table)
    store.table_copies.home_of(copy, "keeper", Role.KEEPER)
    store.table_copies.preview(table, copy)
    store.table_copies.add(None, copy, (), device="another")
    store.games.get(game.id)
    store.reports.of_game(game.id)
    store.links.change_count("phone", game.id)
    store.links.change_counts([game.id, typo.id])
    store.links.grants([("phone", game.id), ("keeper", typo.id)])
    store.links.hand_over("phone", "keeper")
    store.links.find("wrong")
    store.links.access("phone", table)
    store.tables.get(table)
    store.people.of_table(table)
    store.games.of_table(table, 10)
    store.games.of_table(table, 10, after=game.started)
    store.games.made_its_table(game.game, device="keeper", key="k")
    store.tables.of_device("phone")
    store.tables.all(10)
    store.games.recent("phone", 10)
    store.games.origins(table)
    store.links.replace(table, Role.PLAYER, "keeper")
    store.games.describe(game.id, label="Final", note="", day=date(2026, 3, 1))
    results = [past_result("yaniv", {"Anna": 5, "Bela": 9})]
    other = store.past_results.add(None, results, device="keeper")
    store.past_results.count_new(table, results)
    store.seasons.start(table, "Spring", datetime.now(UTC), key="k")
    store.merges.tables(table, other.table_id, {})
    store.merges.successor(other.table_id, "keeper")
    (result,) = store.past_results.of_table(table)
    store.merges.people(table, game.people["Béla"], list(result.places)[1])
    store.past_results.delete(table, other.ids)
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
            assert not re.search("SCAN|AUTOMATIC|Seq Scan", plan), f"{query}\n{plan}"
            if database.file and "FROM game" in query:
                assert "TEMP B-TREE FOR ORDER BY" not in plan, f"{query}\n{plan}"


def test_every_foreign_key_leads_an_index_so_that_deleting_scans_nothing():
    for table in METADATA.tables.values():
        unique = [c for c in table.constraints if c not in table.foreign_key_constraints]
        leading = {index.columns[0].name for index in (*table.indexes, *unique)}
        assert {key.parent.name for key in table.foreign_keys} <= leading, table.name
