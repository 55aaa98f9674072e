"""A migration writes the same rows whatever becomes of the app's code."""

import ast
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import NullPool, create_engine

from scorekeeper.store import sqlite_url
from scorekeeper.store.schema import MIGRATIONS, alembic_config

SAMPLES = Path(__file__).parent / "samples"
PINNED = json.loads((SAMPLES / "bills-0001-payments.json").read_text(encoding="utf-8"))
JOINS, PAYMENTS = (
    import_module(f"scorekeeper.store.migrations.versions.{name}")
    for name in ("0002_local_days_and_undone_joins", "0004_payments")
)


@pytest.fixture
def bills(tmp_path):
    return shutil.copy(SAMPLES / "bills-0001.db", tmp_path / "scorekeeper.db")


def payments_at_0004(file):
    """Upgrade that far, and return the payments without their random ids."""
    with create_engine(sqlite_url(file), poolclass=NullPool).begin() as connection:
        command.upgrade(alembic_config(connection), "0004")
        rows = connection.exec_driver_sql("SELECT * FROM payment ORDER BY at").mappings().all()
    lists = ("transfers", "shares", "rest")
    return [
        {key: json.loads(row[key]) if key in lists else row[key] for key in row if key != "id"}
        for row in rows
    ]


def paid(coins, payer="Al"):
    return {"type": "paid", "amounts": {payer: -coins, "Bo": coins}, "currency": "HUF"}


def amend(kind, number, move=None):
    place = "before" if kind == "insert" else "entry"
    return {"type": kind, place: number} | ({"with": move} if move else {})


def rename(old, new):
    return {"type": "rename", "player": old, "to": new}


@pytest.mark.parametrize("file", sorted(MIGRATIONS.glob("versions/*.py")), ids=lambda f: f.stem)
def test_a_migration_imports_none_of_our_code(file):
    imported = set()
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add("scorekeeper" if node.level else node.module)
    packages = {name.partition(".")[0] for name in imported}
    assert packages - sys.stdlib_module_names <= {"alembic", "sqlalchemy"}


def test_the_first_releases_marks_become_the_same_payments(bills):
    assert payments_at_0004(bills) == PINNED


@pytest.mark.parametrize("damage", ["{}", "[]", "not JSON", '{"type": "undo", "entry": 999}'])
def test_a_game_that_cannot_be_read_loses_only_its_own_payments(bills, damage):
    game = PINNED[0]["shares"][0][0]
    with closing(sqlite3.connect(bills)) as old, old:
        old.execute("UPDATE entry SET data = ? WHERE number = 1 AND game_id = ?", [damage, game])
    assert payments_at_0004(bills) == [row for row in PINNED if row["shares"][0][0] != game]


@pytest.mark.parametrize(
    ("later", "standing"),
    [
        ([amend("void", 1)], []),
        ([amend("undo", 1)], []),
        ([amend("void", 1), amend("undo", 2)], [(1, "Al", 5)]),
        ([amend("correct", 1, paid(7))], [(1, "Al", 7)]),
        ([amend("correct", 1, paid(7)), amend("undo", 2)], [(1, "Al", 5)]),
        ([amend("correct", 1, {"type": "end"})], []),
        ([amend("insert", 1, paid(7))], [(2, "Al", 7), (1, "Al", 5)]),
        ([rename("Al", "Cy"), paid(7, "Cy")], [(1, "Cy", 5), (3, "Cy", 7)]),
        ([rename("Al", "Cy"), amend("undo", 2)], [(1, "Al", 5)]),
        ([amend("void", 1), rename("Al", "Cy"), amend("undo", 2)], [(1, "Cy", 5)]),
        ([amend("void", 1), {"type": "join", "player": "D'A"}, paid(7, "D’A")], [(4, "D'A", 7)]),
    ],
)
def test_marks_follow_the_amendments_of_their_log(later, standing):
    marks = PAYMENTS.standing_marks(["Al", "Bo"], [paid(5), *later])
    assert [(mark.number, mark.amounts) for mark in marks] == [
        (number, {payer: -coins, "Bo": coins}) for number, payer, coins in standing
    ]


def test_groups_that_add_up_to_zero_are_settled_apart():
    dues = {"a": -7, "b": -6, "c": 4, "d": 3, "e": 5, None: 1}
    assert PAYMENTS.fewest_transfers(dues) == [
        ("a", "c", 4),
        ("a", "d", 3),
        ("b", "e", 5),
        ("b", None, 1),
    ]


@pytest.mark.parametrize(
    ("later", "names"),
    [
        ([], []),
        ([rename("Cy", "Di"), amend("undo", 1)], ["Di"]),
        ([amend("void", 1), amend("undo", 2)], []),
        ([amend("correct", 1, {"type": "join", "player": "Di"})], ["Cy"]),
    ],
)
def test_a_name_is_struck_out_when_no_joining_of_it_stands(later, names):
    assert JOINS.struck_out(["Al", "Bo"], [{"type": "join", "player": "Cy"}, *later]) == names
