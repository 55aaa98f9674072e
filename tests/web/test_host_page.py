import re

import pytest

from scorekeeper.store import Role
from scorekeeper.web import addresses
from scorekeeper.web.screens.links import PAGE


@pytest.fixture
def host(make_app, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.7"])
    return make_app(host_key="sesame", data_location="/home/anna/scores.db").test_client()


def test_the_secret_opens_every_table_and_leaves_the_address_bar(host, store, kept):
    assert host.get("/host").status_code == 404
    assert host.get("/host/wrong").status_code == 404
    assert host.get("/host/sesame").location == "/host"
    page = host.get("/host").text
    home = "http://192.168.1.7:8000"
    links = {
        f"{home}/j/{token}" for token in store.links.of_table(kept.table_id, Role.KEEPER).values()
    }
    assert set(re.findall(r'data-url="([^"]+)"', page)) == {home, *links}
    assert "/home/anna/scores.db" in page
    assert "firewall" in page
    assert "sesame" not in page


@pytest.mark.parametrize("key", ["another", None])
def test_it_closes_at_the_next_start(host, make_app, key):
    host.get("/host/sesame")
    later = make_app(host_key=key).test_client()
    later.set_cookie("scorekeeper_session", host.get_cookie("scorekeeper_session").value)
    assert later.get("/host").status_code == 404
    assert later.get("/host/sesame").status_code == 404


def test_many_tables_come_a_page_at_a_time(host, store):
    for number in range(PAGE + 1):
        store.tables.create(f"Table {number}", "someone")
    host.get("/host/sesame")
    first, second = (host.get(f"/host?page={page}").text for page in (1, 2))
    assert (first.count("<h3>"), second.count("<h3>")) == (PAGE, 1)
    assert ("Older tables" in first, "Older tables" in second) == (True, False)
    assert host.get(f"/host?page={10**30}").status_code == 200
