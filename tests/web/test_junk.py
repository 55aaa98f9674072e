"""Junk in every field, query argument and id of every route: no 500, and no refusal that writes.

The requests come from the pages themselves, and the names that no page shows from watching what
each view looks for, so a new route or field is tried unasked. For a longer search:

    JUNK_ROUNDS=40 JUNK_SEED=7 pytest tests/web/test_junk.py
"""

import csv
import io
import json
import os
import random
import re
import traceback
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from string import digits
from urllib.parse import urlencode

import pytest
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException

from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, add_people, answer_by_name
from scorekeeper.rules.game import Game
from scorekeeper.sheets.reading import read_any
from scorekeeper.store import Role
from scorekeeper.words import LANGUAGES
from tests.games import adjust
from tests.sheets.test_edited_sheets import as_csv
from tests.sheets.test_junk import ODD_IDS
from tests.store.playing import add_results, as_keeper, play
from tests.web.copies import questions
from tests.web.crawl import Ask, Page, crawl
from tests.web.forms import form_of
from tests.web.junk import TEXTS, spoiled, spoiled_json

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("JUNK_ROUNDS", "1"))
SEED = os.environ.get("JUNK_SEED", "")
HOST_KEY = "hostkey"
# Each holds every type of entry, and ends with the game's end.
SAMPLES = Path(__file__).parents[1] / "sheets" / "samples"
HOME_SHEET = "Date,Al,Bo\n2024-04-23,105,212\n2024-04-30,230,87\n"
# What a person would type into a blank field, so that junk in one field gets past the others.
TYPED = {
    r"t0": "3",
    r"t\d+|totals\d+|points|highest|bought|players_in": "12",
    r"name[01]|player|to|reason": "New {name}",
    r"cards|text": "7H 8H 9H",
    r"q": "joker",
}
# What each change is read back through.
READERS = ["", "/sheet", "/log", "/money", "/chart", "/export", "/big", "/rules", "/referee"]
READERS += ["/sheet.csv", "/sheet.xlsx", "/sheet.json", "/add/rules", "/add/paper"]


class Scene:
    """A scorekeeper at a game, which is set up afresh whenever a request has changed it."""

    def __init__(self, app, game):
        self.phone, self.store, self.game = app.test_client(), app.extensions["store"], game
        self.urls, self.device = app.url_map.bind("localhost"), self.phone.device
        self.token = self.phone.get("/csrf").text
        self.old_ids = {}
        self.set_up()

    def set_up(self):
        for table in self.store.tables.of_device(self.device):
            self.store.tables.delete(table.id)
        stored = self.store.games.create(None, self.game, device=self.device, key="junk")
        self.store.people.take_seat(self.device, stored.table_id, self.game.names[0], stored.id)
        link = self.store.links.of_table(stored.table_id, Role.WATCH)[Role.WATCH]
        self.ids = {"game": stored.id, "table": stored.table_id, "link": link}
        self.store.seasons.start(stored.table_id, "Spring", stored.started, key="junk")
        self.ids["season"] = self.store.seasons.of_table(stored.table_id)[-1].id
        self.ids |= {f"person{n}": who for n, who in enumerate(stored.people.values())}
        totals = dict(zip(self.game.names, (5, 12), strict=False))
        past = past_result(self.game.game_type.key, totals, None, {})
        sheet = results_as_table([past], "junk").as_import(
            "s" * 14, "old.csv", stored.started, {"0a": "yes"}
        )
        keeper = as_keeper(self.store, stored.table_id)
        assert Import(self.store, keeper, sheet, answer_by_name, device=self.device).save()
        add_people(self.store, keeper, ["Listed"], device=self.device, key="junk")
        self.ids["result"] = self.store.past_results.of_table(stored.table_id)[0].id
        payer, payee, *_ = stored.people.values()
        cash = Payment("cash", stored.started, "EUR", payer, payee, 5)
        revision = self.store.payments.totals(stored.table_id).revision
        assert self.store.payments.put(stored.table_id, [cash], (), revision=revision)
        self.old_ids |= {value: name for name, value in self.ids.items()}
        self.before = self.state()

    def state(self):
        """The change count also rises with a report, a setting or a new game."""
        stored = self.store.games.get(self.ids["game"])
        return (
            stored and (stored.change_count, stored.game.entries),
            self.store.tables.of_device(self.device),
            self.store.payments.of_table(self.ids["table"]),
            self.store.past_results.of_table(self.ids["table"]),
        )

    def up_to_date(self, ask):
        """The same request of today's game, with its blanks filled in."""

        def renewed(text):
            return re.sub(r"\w{14,}", lambda m: self.ids.get(self.old_ids.get(m[0]), m[0]), text)

        def filled(name):
            if name == "file":
                return json.dumps(self.game.to_json())
            fits = (text for names, text in TYPED.items() if re.fullmatch(names, name))
            return next(fits, "").format(name=name)

        query, form = (
            tuple((name, renewed(value) or filled(name)) for name, value in pairs)
            for pairs in (ask.query, ask.form)
        )
        return Ask(ask.method, renewed(ask.path), query, form)

    def route(self, ask):
        try:
            return self.urls.match(ask.path, ask.method)
        except HTTPException:
            pytest.fail(f"A page leads to {ask.method} {ask.path}, which is no route")

    def sort_of(self, ask):
        """Requests of one sort take the same way through the code."""
        endpoint, arguments = self.route(ask)
        place = self.game.locate(arguments["number"]) if endpoint == "entry.show" else None
        sent = dict(ask.query + ask.form)
        return (
            ask.method,
            endpoint,
            place and place[0].move.TYPE,
            *(arguments.get(name) for name in ("entry_type", "format")),
            (sent.get("q"), len(sent) > 1) if endpoint == "referee.box_in_game" else None,
            sent.get("q") if endpoint == "referee.pin" else None,
            sent.get("seen") == "0",
            "before" in sent and ask.method == "POST",
            "confirmed" in sent,
            sent.get("file"),
            (sent.get("data"), "keep" in sent),
            tuple(arguments) if endpoint.startswith("settle.") else None,
        )

    def starts(self):
        """Where a person comes in, and what only a script asks for."""
        game, game_type = f"/g/{self.ids['game']}", self.game.game_type.key
        hand = {"lead": "0", "way": "knock", "seen": "99", "key": "k"}
        hand |= {f"t{self.game.names.index(name)}": "" for name in self.game.state.players_in}
        new_game = Page("/new", self.phone.get(f"/new?game={game_type}").text).asks
        pages = [
            f"/new?game={game_type}&table={self.ids['table']}",
            "/new/sums?unit=10&currency=HUF&count=3",
            f"/referee/{game_type}",
            f"/rules/{game_type}?text=",
        ]
        pages += ["/", game, f"/j/{self.ids['link']}", f"/host/{HOST_KEY}", f"{game}/poll?pulse=1"]
        pages += [
            "/csrf",
            "/cards?text=",
            "/picker",
            "/health",
            "/robots.txt",
            "/offline",
            "/answer",
        ]
        pages += ["/manifest.webmanifest", "/service-worker.js", "/link?table=", "/import?link="]
        pages += [
            f"{game}/rules?text=",
            f"{game}/seat?next=/",
            "/pocket/",
            "/pocket/index.html",
        ]
        table = f"/t/{self.ids['table']}"
        pages += [f"{table}/standings?game=buli&period=all&by=average"]
        pages += [
            f"{table}/standings/{self.ids['person0']}",
            f"{table}/picture?period=all",
            f"{table}/now",
        ]
        pages += [f"{game}/melds?cards=7H+8H+9H+2C&ended=1&entry=1"]
        pages += [f"{game}/handed-on?{urlencode(hand)}"]
        pages += [f"{game}/referee?q={question}" for question in self.game.game_type.questions]
        pages += [f"/referee/{game_type}?text=is+5h+6h+jk+ok&rule=runs&rules=e30"]
        forms = [(f"{game}/{page}", hand) for page in ("hand", "preview", "report", "entry/1/keep")]
        forms += [(f"{game}/hand", hand | {"seen": "0"}), (f"{game}/rematch", {})]
        newcomer = {"then1": urlencode(hand | {"t:Dana": "5", "c:Dana": "2 3", "key": "next"})}
        forms += [(f"{game}/hand", hand | {"type": "join", "player": "Dana"} | newcomer)]
        forms += [(f"{game}/report/0/discard", {}), (f"{game}/withdraw", {"seen": "0", "key": "k"})]
        debt = {"transfers": "{person0}:{person1}:5".format_map(self.ids), "currency": "HUF"}
        forms += [(f"{table}/money/debt", debt | {"amount": "2", "key": "k"})]
        paid = {"payer": self.ids["person0"], "payee": self.ids["person1"], "currency": "EUR"}
        forms += [(f"{table}/money/other", paid | {"amount": "2", "key": "k"})]
        exports = f"{table}/table.json", f"{game}/sheet.json", f"{game}/sheet.csv"
        files = (HOME_SHEET, *(self.phone.get(url).text for url in exports))
        forms += [("/import", {"file": HOME_SHEET, "table": self.ids["table"]})]
        forms += [("/import", {"file": file}) for file in files]
        forms += [
            (f"/new/summary?game={game_type}", dict(next(a.form for a in new_game if a.form)))
        ]
        return [Ask.of("GET", url) for url in pages] + [
            Ask.of("POST", url, form.items()) for url, form in forms
        ]

    def send(self, ask, headers=None, read_back=None):
        answer = ask.send(self.phone, {"X-CSRFToken": self.token, **(headers or {})})
        assert answer.status_code < 500
        if self.state() != self.before:
            saved = answer.status_code == 303 or {"X-Entry", "HX-Redirect"} & {
                *answer.headers.keys()
            }
            try:
                assert ask.method == "POST" and saved, f"{answer.status} has written"
                self.check_games(read_back)
            finally:
                self.set_up()
        return answer

    def check_games(self, page):
        """Junk that was let in must not break the game for good."""
        for listed in self.store.games.recent(self.device, 1):
            game = self.store.games.get(listed.id).game
            again = Game.from_json(json.loads(json.dumps(game.to_json())))
            assert again.summary() == game.summary()
            if listed.id == self.ids["game"]:
                assert game.entries[: self.game.version] == self.game.entries
            if page is not None:
                read = self.phone.get(f"/g/{listed.id}{page}", follow_redirects=True)
                assert read.status_code == 200


@pytest.fixture
def looked_for(monkeypatch):
    """Gathers the names that the app looks for in a query or a form."""
    names = set()
    for method in ("__getitem__", "__contains__", "getlist"):

        def watch(self, name, *args, real=getattr(ImmutableMultiDict, method), **kwargs):  # noqa: B008
            names.add(name)
            return real(self, name, *args, **kwargs)

        monkeypatch.setattr(ImmutableMultiDict, method, watch)
    return names


def sample(game_type, finished):
    file = json.loads((SAMPLES / f"{game_type}-format-1.json").read_text(encoding="utf-8"))
    game = Game.from_json(file | {"entries": file["entries"][: None if finished else -1]})
    assert game.state.over == finished
    return game


def explore(scene, looked_for):
    """Each place where junk can go, and the real requests that have that place."""
    places = defaultdict(list)

    def send(found):
        ask = scene.up_to_date(found)
        looked_for.clear()
        answer = scene.send(ask)
        endpoint, arguments = scene.route(ask)
        query, body = dict(ask.query), "form" if ask.method == "POST" else "query"
        # The CSRF token has tests of its own, and cookies are looked up in the same way as fields.
        names = {*looked_for, *query, *dict(ask.form)} - {"csrf_token"}
        names = sorted(name for name in names if not name.startswith("scorekeeper_"))
        here = [("query" if name in query else body, name) for name in names]
        here += [("path", name) for name in arguments]
        for part, name in here or [("query", "unknown")]:
            places[ask.method, endpoint, name.rstrip(digits)].append((found, (part, name), here))
        if answer.location:
            return [Ask.of("GET", answer.location)]
        return Page(ask.path, answer.text).asks if answer.mimetype == "text/html" else []

    crawl(scene.starts(), send, scene.sort_of)
    return places


def junk_request(rng, scene, real, place, neighbours):
    ask = scene.up_to_date(real)
    fields = [other for other in neighbours if other[0] != "path" and other != place]
    if fields and rng.random() < 0.25:
        ask = spoiled(rng, ask, *rng.choice(fields))
    part, name = place
    return spoiled(rng, ask, part, str(scene.route(ask)[1][name]) if part == "path" else name)


@pytest.mark.parametrize("finished", [False, True], ids=["running", "finished"])
@pytest.mark.parametrize("game_type", ["yaniv", "buli"])
def test_junk_is_never_a_500_and_a_refusal_never_writes(
    request, make_app, looked_for, tmp_path, game_type, finished
):
    rng = random.Random(request.node.name + SEED)
    (pocket := tmp_path / "pocket").mkdir()
    (pocket / "index.html").write_text("<h1>Pocket</h1>")
    limits = {"new_tables_per_hour": 10**6, "wrong_links_per_hour": 10**6}
    app = make_app(host_key=HOST_KEY, pocket=pocket, **limits)
    scene, faults, statuses = Scene(app, sample(game_type, finished)), {}, set()
    places = explore(scene, looked_for)
    unreached = set(app.view_functions) - {endpoint for _method, endpoint, _name in places}
    assert not unreached, "no page leads there: add it to Scene.starts"
    if finished:
        # The routes outside a table cannot tell, and have had their turn with the running game.
        ours = {rule.endpoint for rule in app.url_map.iter_rules() if "_id>" in rule.rule}
        places = {key: choices for key, choices in places.items() if key[1] in ours}
    for choices in [*places.values()] * ROUNDS:
        ask = junk_request(rng, scene, *rng.choice(choices))
        headers = {"Accept-Language": rng.choice(list(LANGUAGES))}
        headers |= rng.choice([{}, {}, {"HX-Request": "true"}])
        try:
            statuses.add(scene.send(ask, headers, rng.choice(READERS)).status_code)
        except Exception as error:
            # One example of each fault, so that a long search reports them all.
            where = traceback.extract_tb(error.__traceback__)[-1][:2]
            faults.setdefault(where, f"{ask.shortly()} {headers}\n{traceback.format_exc(-6)}")
    if faults:
        pytest.fail("\n".join(faults.values()), pytrace=False)
    # The junk was neither all let in nor all turned away at the door.
    assert statuses >= {200, 303, 400, 404, 422}


class TwoCopies(Scene):
    """Another copy of the table has gone its own way, so that adding it raises questions."""

    def set_up(self):
        super().set_up()
        store, table = self.store, self.ids["table"]
        theirs = store.table_copies.of(table)
        theirs = replace(theirs, payments={"also": replace(theirs.payments["cash"], id="also")})
        copy = Import(store, None, theirs, lambda _question: None, device=self.device)
        assert copy.save()
        self.other, self.other_game = copy.table_id, copy.game_id()
        play(store, self.ids["game"], adjust("Anna", 1))
        play(store, self.other_game, adjust("Anna", 2))
        add_results(store, self.other, [past_result("buli", {"Anna": 5, "Zed": 9})])
        self.before = self.state()

    def first_look(self, rng, kind, junk_in_file):
        table = self.ids["table"]
        if kind == "merge":
            return Ask.of("GET", f"/t/{table}/merge?other={self.other}")
        url = f"/t/{self.other}/table.json" if kind == "table" else f"/g/{self.other_game}/{kind}"
        file = HOME_SHEET if kind == "home-made" else self.phone.get(url).text
        if junk_in_file and kind == "sheet.csv":
            rows = list(csv.reader(io.StringIO(file)))
            rng.choice(rows[-2:])[rng.choice([2, 3, 6])] = rng.choice(rng.choice([ODD_IDS, TEXTS]))
            file = as_csv(rows)
        elif junk_in_file and kind != "home-made":
            data = json.loads(file)
            parts = ["ids"] if "ids" in data else [key for key in data if key != "games"]
            junk = spoiled_json(rng, {key: data.pop(key) for key in parts})
            file = json.dumps(junk | data)
        return Ask.of("POST", "/import", [("file", file), ("table", table)])

    def keep_step(self, rng, page):
        """The form that keeps it at this table, with every question answered somehow."""
        url, form = form_of(page, self.other if page.request.method == "GET" else "/import")
        del form["csrf_token"]
        form |= {"table": self.ids["table"]}
        for _ in range(4):
            form |= {
                key: rng.choice(each) for key, each in questions(page).items() if key not in form
            }
            page = self.send(Ask.of("POST", url, form.items()))
            form["seen"] = form_of(page, url)[1]["seen"]
            if questions(page).keys() <= form.keys():
                break
        return Ask.of("POST", url, [*form.items(), ("keep", "1")])

    def check_games(self, page):
        for table in self.store.tables.of_device(self.device):
            assert read_any(self.phone.get(f"/t/{table.id}/table.json").data)
            for screen in ("", "/money", "/standings?period=all"):
                assert self.phone.get(f"/t/{table.id}{screen}").status_code == 200


@pytest.mark.parametrize("kind", ["sheet.json", "sheet.csv", "table", "home-made", "merge"])
def test_junk_in_the_step_that_keeps_an_import(request, make_app, kind):
    """Its form holds only for the table that it was shown for, so each is drawn afresh."""
    rng, statuses = random.Random(request.node.name + SEED), set()
    scene = TwoCopies(make_app(new_tables_per_hour=10**6), sample("buli", finished=False))
    for turn in range(12 * ROUNDS):
        junk_in_file = turn % 2 and kind not in ("home-made", "merge")
        page = scene.send(scene.first_look(rng, kind, junk_in_file))
        if page.status_code == 200:
            ask = scene.keep_step(rng, page)
            if turn and not junk_in_file:
                ask = spoiled(rng, ask, "form", rng.choice(ask.form)[0])
            page = scene.send(ask)
        assert turn or page.status_code == 303
        statuses.add(page.status_code)
    assert statuses & {400, 404, 422}


@pytest.mark.parametrize(
    ("number", "posted", "expected"),
    [
        (1, {"totals0": "11", "totals1": "45"}, {"totals": {"Anna": 11, "Béla": 45, "נועה": 30}}),
        (6, {"player": "Dana"}, {"seat": 2}),
        (11, {"reason": "a slip"}, {"points": -10}),
    ],
)
def test_a_figure_left_out_of_a_correction_stays_as_it_was(store, client, number, posted, expected):
    game = sample("buli", finished=False)
    stored = store.games.create(None, game, device=client.device, key="k")
    form = posted | {"seen": game.version, "key": "k", "confirmed": "1"}
    assert client.post(f"/g/{stored.id}/entry/{number}", data=form).status_code == 303
    assert store.games.get(stored.id).game.entries[-1]["with"].items() >= expected.items()
