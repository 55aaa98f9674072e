"""No request reads rows of other tables, so its cost does not grow with what is stored."""

import re

from sqlalchemy import event

from scorekeeper.store import Role, Store
from scorekeeper.store.models import METADATA
from tests.store.playing import hand, play, rename, start

WHOLE_DATABASE = {"open", "close", "back_up", "restore"}


class Watched:
    """A store that notes which of its methods are called."""

    def __init__(self, store):
        self.store, self.called = store, set()

    def __getattr__(self, name):
        self.called.add(name)
        return getattr(self.store, name)


def an_evening(store):
    store.check()
    store.secret()
    table = store.create_table("Friday", "keeper").id
    store.change_table(table, name="Saturday")
    store.open_link(store.links(table, Role.PLAYER)[Role.PLAYER], "phone")
    game, typo = start(store, table), start(store, table, ["Ana", "Béla"])
    store.take_seat("phone", table, "Ana", typo.id)
    store.report(typo.id, "Ana", "5", seen=0)
    play(store, typo.id, rename("Ana", "Anna"))
    play(store, game.id, hand())
    store._replays._kept.clear()
    store.digests(table)
    store.append_together(table, [game.id, typo.id], lambda _: {"type": "end"}, key="k")
    store.game(game.id)
    store.reports(game.id)
    store.pulse("phone", game.id)
    store.access("phone", table)
    store.table(table)
    store.people(table)
    store.games_of(table, 10)
    store.tables_of("phone")
    store.all_tables(10)
    store.recent_games("phone", 10)
    store.replace_link(table, Role.PLAYER, "keeper")
    store.delete_game(game.id)
    store.delete_table(table)


def test_every_query_uses_an_index(store, database):
    queries = {}

    @event.listens_for(store._database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, values, _context, many):
        if statement.startswith(("SELECT", "UPDATE", "DELETE")):
            queries[statement] = values[0] if many else values

    watched = Watched(store)
    an_evening(watched)
    offered = {name for name in dir(Store) if not name.startswith("_")}
    assert offered - watched.called == WHOLE_DATABASE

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
