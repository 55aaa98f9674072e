from contextlib import ExitStack, closing

import pytest
from sqlalchemy import func, select

from scorekeeper.store import Store
from scorekeeper.store.database import Database
from scorekeeper.store.models import METADATA
from tests.store.playing import start


@pytest.fixture
def open_store(database_url):
    """Opens this test's database again, as another process would: nothing else is shared."""
    with ExitStack() as opened:
        yield lambda **options: opened.enter_context(Store.open(database_url, **options))


@pytest.fixture
def store(database_url, with_schema, open_store):
    with_schema(database_url)
    return open_store()


@pytest.fixture
def game(store):
    """Anna, Béla and Noa at a table of their own, kept by the device `keeper`."""
    return start(store)


@pytest.fixture
def database(database_url):
    """The same database, for looking behind the store's back."""
    with closing(Database(database_url)) as database:
        yield database


@pytest.fixture
def row_counts(database):
    def count():
        with database.connect() as connection:
            return {
                name: connection.scalar(select(func.count()).select_from(table))
                for name, table in METADATA.tables.items()
            }

    return count
