"""Every route of the app, under each role and with no grant. A new route is walked unasked."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from itertools import product

import pytest
from werkzeug.routing import AnyConverter, IntegerConverter

from scorekeeper.ledger.results import past_result
from scorekeeper.store import Role
from scorekeeper.web.uploads import carry
from tests.manual import NO_GRANT, documented_routes, reference_page, route_shape
from tests.sheets.long_games import SAMPLES, exported, sample
from tests.store.playing import add_results
from tests.web.forms import form_of
from tests.web.money_pages import upload

LINKS = Role.WATCH, Role.PLAYER, Role.KEEPER
# By each row of the manual's table of links, what it says under each link.
ALLOWED = {
    row: dict(zip(LINKS, map(str.strip, said.split("|")), strict=True))
    for row, said in re.findall(
        r"^\| \*\*(\w+)\*\*[^|]*\|(.*)\|$", reference_page("tables"), re.MULTILINE
    )
}
NEEDS = {route: row for route, row in documented_routes().items() if row != NO_GRANT}
# Enough for most forms to go through if their guard were missing.
FORM = {
    "seen": "1",
    "key": "walk",
    "name": "Anna",
    "player": "Anna",
    "caller": "Anna",
    "points": "5",
    "reason": "walk",
    "game_type": "yaniv",
    "game": "yaniv",
    "keep": "1",
}


def walk(app, kept, method):
    """Each route that takes this method, as (rule, whether it is of our table, address)."""
    samples = {
        "game_id": [kept.id],
        "table_id": [kept.table_id],
        "game_type": ["yaniv"],
        "format": ["csv", "xlsx", "pdf", "json", "txt"],
        "link": ["watch", "players", "scorekeeper"],
        "entry_type": ["hand", "adjust", "end"],
        "code": ["en"],
        "filename": ["css/base.css"],
    }
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if method not in rule.methods:
            continue
        choices = {}
        for name, converter in rule._converters.items():
            if isinstance(converter, AnyConverter):
                choices[name] = sorted(converter.items)
            else:
                plain = 1 if isinstance(converter, IntegerConverter) else "other"
                choices[name] = samples.get(name, [plain])
        for values in product(*choices.values()):
            arguments = {**(rule.defaults or {}), **dict(zip(choices, values, strict=True))}
            ours = bool({"game_id", "table_id"} & rule.arguments)
            # The table is named wherever a route might look for it, as New game does.
            url = urls.build(rule.endpoint, arguments | {"table": kept.table_id}, method=method)
            yield rule, ours, url


def state(store, kept):
    return {
        "table": store.tables.get(kept.table_id),
        "links": store.links.of_table(kept.table_id, Role.KEEPER),
        "games": [game.id for game in store.games.of_table(kept.table_id)],
        "entries": store.games.get(kept.id).game.entries,
        "reports": store.reports.of_game(kept.id),
        "people": store.people.of_table(kept.table_id),
        "results": store.past_results.of_table(kept.table_id),
        "imports": store.imports.of_table(kept.table_id),
        "seasons": store.seasons.of_table(kept.table_id),
        "payments": store.payments.of_table(kept.table_id),
    }


def everything_in(response):
    """The headers and the body, with whatever a spreadsheet or a PDF holds compressed."""
    body = response.data
    parts = [str(response.headers).encode(), body]
    if zipfile.is_zipfile(io.BytesIO(body)):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            parts += map(archive.read, archive.namelist())
    for stream in re.findall(rb"stream\r?\n(.*?)endstream", body, re.DOTALL):
        with suppress(zlib.error):
            parts.append(zlib.decompress(stream))
    return b"\n".join(parts)


def post(guest, kept, url, **options):
    return guest.post(url, data=FORM | {"table": kept.table_id}, **options)


@pytest.mark.parametrize("role", [None, Role.WATCH, Role.PLAYER])
def test_no_answer_holds_a_greater_link(app, store, kept, client, phone, role):
    guest = phone().join(kept.table_id, role) if role else phone()
    tokens = store.links.of_table(kept.table_id, Role.KEEPER)
    hidden = [token for each, token in tokens.items() if each > (role or 0)] + [client.device]
    before = state(store, kept)
    answers = [
        (url, guest.get(url + query, headers=headers))
        for _, _, url in walk(app, kept, "GET")
        for query, headers in [("", {}), ("&link=scorekeeper", {"HX-Request": "true"})]
    ]
    assert state(store, kept) == before, "a GET has written"
    answers += [(url, post(guest, kept, url)) for _, _, url in walk(app, kept, "POST")]
    for url, answer in answers:
        assert answer.status_code < 500, url
        said = everything_in(answer)
        assert not [secret for secret in hidden if secret.encode() in said], url
    if role:
        # The search does find a link where there is one.
        assert any(tokens[role].encode() in everything_in(answer) for _, answer in answers)


def test_without_a_grant_nothing_is_seen_or_written(app, store, kept, phone):
    # A scorekeeper elsewhere is still a stranger here.
    stranger = phone()
    store.tables.create("Another table", stranger.device)
    before = state(store, kept)
    for method in ("GET", "POST"):
        for _, ours, url in walk(app, kept, method):
            answer = stranger.get(url) if method == "GET" else post(stranger, kept, url)
            assert not ours or answer.status_code == 404, url
            assert "נועה".encode() not in everything_in(answer), url
    assert state(store, kept) == before


def test_the_doc_says_what_each_route_of_a_table_needs(app, kept):
    for method in ("GET", "POST"):
        for rule, ours, url in walk(app, kept, method):
            assert not ours or (method, route_shape(rule.rule)) in NEEDS, url
    assert set(NEEDS.values()) == ALLOWED.keys()


@pytest.mark.parametrize("players_may_save", [True, False])
@pytest.mark.parametrize("role", LINKS)
def test_each_link_may_do_what_the_doc_says(app, store, kept, phone, role, players_may_save):
    add_results(store, kept.table_id, [past_result("yaniv", {"Anna": 5, "Béla": 9})])
    store.tables.change(kept.table_id, players_may_save=players_may_save)
    guest = phone().join(kept.table_id, role)
    guest.post(f"/g/{kept.id}/seat", data={"name": "Anna"})
    (result,), data = store.past_results.of_table(kept.table_id), carry(b"Al,Bo\n1,2")
    more = {"table": kept.table_id, "result": result.id, "confirmed": "1", "data": data}
    routes = [(m, rule, url) for m in ("GET", "POST") for rule, _, url in walk(app, kept, m)]
    # What changes the table for the routes after it goes last.
    last = ["table.change", "table.delete_game", "table.delete"]
    routes.sort(
        key=lambda r: last.index(r[1].endpoint) if r[0] == "POST" and r[1].endpoint in last else -1
    )
    for method, rule, url in routes:
        if needs := NEEDS.get((method, route_shape(rule.rule))):
            said, before = ALLOWED[needs][role], state(store, kept) if role < Role.KEEPER else None
            allowed = said == "yes" or (said == "unless turned off" and players_may_save)
            answer = guest.get(url) if method == "GET" else guest.post(url, data=FORM | more)
            assert answer.status_code < 500 and (answer.status_code != 403) == allowed, (
                method,
                url,
            )
            assert allowed or state(store, kept) == before, (method, url)
    assert (store.tables.get(kept.table_id) is None) == (role == Role.KEEPER)


FILES = {
    "game": lambda: exported(sample("buli"), "json"),
    "sheet": lambda: exported(sample("buli"), "csv"),
    "home-made": lambda: b"Date,Al,Bo\n2024-04-23,105,212",
    "table": (SAMPLES / "table-format-1.json").read_bytes,
}


@pytest.mark.parametrize("kind", FILES)
def test_an_import_is_kept_only_by_those_who_may(store, kept, client, phone, kind):
    """Each of them sends the scorekeeper's own form, which lacks nothing."""
    _, form = form_of(upload(client, FILES[kind](), kept.table_id), "/import")
    chosen = {"table": kept.table_id}
    form = (
        form_of(client.post("/import", data=form | chosen), "/import")[1] | chosen | {"keep": "1"}
    )
    del form["csrf_token"]
    player, watcher = (phone().join(kept.table_id, role) for role in (Role.PLAYER, Role.WATCH))
    store.tables.change(kept.table_id, players_may_save=False)
    before = state(store, kept)
    for guest, status in ((phone(), 404), (watcher, 403), (player, 403)):
        for sent in (form, {name: form[name] for name in form if name != "keep"}):
            assert guest.post("/import", data=sent).status_code == status
    assert client.post("/import", data=form, csrf=False).status_code == 400
    assert state(store, kept) == before
    store.tables.change(kept.table_id, players_may_save=True)
    before = state(store, kept)
    if kind == "table":
        assert player.post("/import", data=form).status_code == 403
        assert state(store, kept) == before
    assert (client if kind == "table" else player).post("/import", data=form).status_code == 303
    assert state(store, kept)["people"] != before["people"]


@pytest.mark.parametrize("file", ["/t/{0.table_id}/table.json", "/g/{0.id}/sheet.json"])
@pytest.mark.parametrize("role", [None, Role.WATCH])
def test_a_file_s_ids_do_not_open_its_table(store, kept, client, phone, role, file):
    guest = phone().join(kept.table_id, role) if role else phone()
    data, before = client.get(file.format(kept)).data, state(store, kept)
    page = upload(guest, data, kept.table_id)
    went = guest.post("/import", data=form_of(page, "/import")[1] | {"keep": "1"})
    assert went.status_code == 303
    assert kept.id not in went.location and kept.table_id not in went.location
    assert state(store, kept) == before and len(store.tables.all()) == 2
    access = store.links.access(guest.device, kept.table_id)
    assert (access and access.role) == role


def test_every_write_is_a_post_that_needs_a_csrf_token(app, store, kept, client):
    methods = set().union(*(rule.methods for rule in app.url_map.iter_rules()))
    assert methods == {"GET", "HEAD", "OPTIONS", "POST"}
    before = state(store, kept)
    for _, _, url in walk(app, kept, "POST"):
        answer = post(client, kept, url, csrf=False)
        assert (answer.status_code, answer.headers.get("X-Refused")) == (400, "csrf"), url
    assert state(store, kept) == before
