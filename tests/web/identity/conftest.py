"""Two copies of a table, `a` and `b`, each kept by a phone of its own."""

import pytest

from tests.web.copies import Side


@pytest.fixture
def a(store, client):
    return Side(store, client, "Fridays")


@pytest.fixture
def b(store, phone):
    return Side(store, phone())
