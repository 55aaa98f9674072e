"""The `database_url` fixture: an empty database of each kind, for every test that asks."""

import os
import secrets
import shutil
from pathlib import Path

import pytest

from tests.marks import slow
from tests.missing import cannot_run

POSTGRES_SETTING = "SCOREKEEPER_TEST_POSTGRES_URL"


@pytest.fixture(params=["sqlite", *slow(["postgres"])])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_database_url")


@pytest.fixture
def sqlite_database_url(tmp_path):
    from scorekeeper.store import sqlite_url  # not for the tests that need no database

    return sqlite_url(tmp_path / "data" / "scorekeeper.db")


@pytest.fixture(scope="session")
def with_schema(tmp_path_factory):
    """Gives a new SQLite database its schema from a copy, which is quicker than migrating."""
    from sqlalchemy import make_url

    from scorekeeper.store import Store, sqlite_url

    empty = tmp_path_factory.mktemp("schema") / "empty.db"
    Store.open(sqlite_url(empty)).close()

    def prepare(url):
        if url.startswith("sqlite") and not (file := Path(make_url(url).database)).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(empty, file)
        return url

    return prepare


@pytest.fixture
def postgres_database_url(postgres):
    """A schema of its own, which is much quicker to make than a database."""
    from sqlalchemy import make_url

    schema = f"test_{secrets.token_hex(8)}"
    postgres.execute(f"CREATE SCHEMA {schema}")
    own = {"options": f"-csearch_path={schema}", "application_name": schema}
    url = make_url(os.environ[POSTGRES_SETTING]).update_query_dict(own)
    yield url.render_as_string(hide_password=False)
    postgres.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(scope="session")
def postgres():
    """A connection to the PostgreSQL server that the tests may use."""
    if not os.environ.get(POSTGRES_SETTING):
        cannot_run(f"{POSTGRES_SETTING} is not set")
    import psycopg

    with psycopg.connect(os.environ[POSTGRES_SETTING], autocommit=True) as connection:
        connection.execute("SET lock_timeout = '20s'")
        yield connection
