"""Tables and games that put something on every screen, with the awkward names of real tables."""

import random
import secrets
from datetime import UTC, datetime, timedelta

from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, add_people, answer_by_name
from scorekeeper.rules.game import Game
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.reading import WorkbookReading
from scorekeeper.sheets.reading import read_any
from scorekeeper.store import Role
from scorekeeper.store.rounds import Round
from tests.browser.sample_table import sample_table
from tests.games import correct, entry, void
from tests.sheets.test_homemade import HOME_SHEETS
from tests.store.playing import add_results

TWO = ("Anna", "נועה")
SIX = ("Anna", "Szentgyörgyi Zsuzsanna", "נועה", "Béla", "יהונתן בן־שמעון", "Krisztofferson")
TWELVE = (*SIX, "Csaba", "Dana", "איתי", "Ődön", "Gergő", "Maya")
MELDS = "7H 8H JK / 5S 5S 5D"


def hand(players, ended_by, *totals, way=None, **more):
    """A hand of either game. None leaves a player out."""
    led = {"finisher": players[ended_by], "finish": way} if way else {"caller": players[ended_by]}
    held = {name: n for name, n in zip(players, totals, strict=False) if n is not None}
    return {"type": "hand", **led, "totals": held, **more}


def yaniv_of_six():
    """With an Assaf, a reset, a player out, cards, a correction and an entry struck out."""
    return Game.start("yaniv", SIX).extend(
        [
            hand(SIX, 0, 5, 12, 23, 50, 31, 40),
            hand(SIX, 2, 18, 25, 6, 50, 4, 48),
            hand(SIX, 1, None, 3, 27, 44, 19, 45, cards={"Anna": "KS 7H 2D"}),
            entry("adjust", "Béla", points=-10, reason="misdeal"),
            correct(1, hand(SIX, 0, 5, 21, 23, 50, 31, 40)),
            void(4),
            hand(SIX, 0, 2, 30, 41, 46, 38, 47),
            hand(SIX, 4, 4, 48, 36, 42, 7, 12),
        ]
    )


def buli_of_six():
    """With totals below zero, a kitty, a pinned ruling and a buy-back on offer."""
    return Game.start("buli", SIX, {"unit": 100, "ante_units": 1}).extend(
        [
            hand(SIX, 0, None, 12, 23, 8, 41, 30, way="rummy"),
            {"type": "ruling", "question": "melds", "asked": {"cards": MELDS}},
            hand(SIX, 0, None, 25, 9, 33, 17, 20, way="piccolo"),
            hand(SIX, 2, 6, 14, 2, 70, 11, 9, way="knock"),
        ]
    )


def games():
    of_two = Game.start("buli", TWO, {"unit": 50, "currency": "ILS"})
    three = SIX[:3]
    return {
        "unplayed": Game.start("yaniv", TWO),
        "two": of_two.add(hand(TWO, 1, 34, None, way="rummy")),
        "twelve": Game.start("yaniv", TWELVE).add(hand(TWELVE, 0, 3, *range(11, 22))),
        "won": Game.start("yaniv", SIX, {"limit": 30}).add(hand(SIX, 1, 31, 2, 33, 44, 35, 46)),
        "reopenable": Game.start("buli", three, {"unit": 100, "last_chance": True}).extend(
            [
                hand(three, 1, 60, None, 70, way="rummy"),
                hand(three, 1, 45, None, 52, way="rummy"),
            ]
        ),
        "flagged": Game.start("yaniv", three, {"limit": 40}).extend(
            [
                hand(three, 0, 5, 12, 23),
                hand(three, 2, 9, 8, 3),
                correct(1, hand(three, 0, 5, 12, 43)),
            ]
        ),
        "buli": buli_of_six(),
        "yaniv": yaniv_of_six(),
    }


def alone():
    """Games that each have a table to themselves."""
    four = ("Nagyi", "Laci", "נועה", "Zsuzsanna")
    return {
        "paying": Game.start("buli", four, {"unit": 5}).extend(
            [
                hand(four, 0, None, 45, 23, 8, way="rummy"),
                hand(four, 1, 60, None, 80, 41, way="rummy"),
                hand(four, 1, 55, None, None, 70, way="rummy"),
            ]
        ),
        "halved": Game.start("yaniv", four, {"landing": "halve_100s", "limit": 150}).extend(
            [
                hand(four, 0, 3, 40, 35, 50),
                hand(four, 0, 5, 35, 28, 49),
                hand(four, 2, 4, 25, 7, 30),
            ]
        ),
    }


def played_out(rng, game_type, players):
    game = Game.start(
        game_type, players, {"limit": 60} | ({"unit": 100} if game_type == "buli" else {})
    )
    while not game.state.over:
        order = rng.sample(game.state.players_in, len(game.state.players_in))
        own, way = (None, "rummy") if game_type == "buli" else (rng.randint(3, 7), None)
        game = game.add(hand(order, 0, own, *(rng.randint(2, 30) for _ in order[1:]), way=way))
    return game


def club(store, keeper):
    """Twelve regulars with two seasons behind them, and three games under way."""
    rng, now = random.Random(13), datetime.now(UTC)
    table = store.tables.create("Kártyakör", keeper).id
    add_results(store, table, [past_result("yaniv", {"Ana": 40, "Maya": 9})], keeper)
    store.seasons.start(table, "אביב 2026", now - timedelta(weeks=3, days=1), key="spring")
    for week in range(6, -1, -1):
        order = rng.sample(TWELVE, 12)
        for n, game_type in enumerate(("yaniv", "yaniv", "buli", "buli")):
            game = played_out(rng, game_type, order[n % 2 :: 2])
            started = now - timedelta(weeks=week, hours=2, minutes=-n)
            store.games.create(table, game, device=keeper, key=f"{week} {n}", started=started)
    for n in range(3):
        four = TWELVE[n::3]
        game = Game.start("yaniv", four).add(hand(four, 0, 5, 12, 23, 9))
        running = store.games.create(table, game, device=keeper, key=str(n))
    people = {person.name: person.id for person in store.people.of_table(table)}
    ids = {"club": table, "running": running.id, "anna": people["Anna"], "guest": people["Ana"]}
    return ids | {"season": store.seasons.of_table(table)[-1].id}


def family(store, keeper):
    """A table that began with an old sheet."""
    sheets = read_any((HOME_SHEETS / "evenings.csv").read_bytes()).worksheets
    theirs = results_as_table(WorkbookReading(sheets, Choices({}, "buli")).results, "sheet")
    theirs = theirs.as_import("sheet", "Régi eredmények 2024.csv", datetime.now(UTC), {"0a": "yes"})
    adding = Import(store, None, theirs, answer_by_name, device=keeper, key="family")
    assert adding.save()
    result = store.past_results.of_table(adding.table_id)[0].id
    return {"family": adding.table_id, "import": "sheet", "result": result}


def club_nights(store, keeper):
    """One club whose first round has just been drawn, and one whose final is over."""
    names, rng, ids = [f"{name[:30]} B" for name in TWELVE], random.Random(22), {}
    rounds = {
        "drawn": Round(1, {f"Group {n + 1}": Game.start("yaniv", names[n::3]) for n in range(3)}),
        "decided": Round(2, {"Final": played_out(rng, "yaniv", names[:4])}, is_final=True),
    }
    for key, new in rounds.items():
        ids[key] = add_people(store, None, names, device=keeper, key=key, called="Klub")
        store.rounds.start(ids[key], new, after=None, replacing=(), key=key, now=datetime.now(UTC))
    return ids


class Scene:
    """`ids` names the games and tables, and `devices` a phone in each role."""

    def __init__(self, store, **devices):
        self.store = store
        self.devices = {
            who: secrets.token_urlsafe(24) for who in ("keeper", "player", "watcher", "stranger")
        } | devices
        keeper = self.devices["keeper"]
        self.ids = (
            family(store, keeper)
            | club_nights(store, keeper)
            | club(store, keeper)
            | {
                "empty": store.tables.create("שולחן של שבת", keeper).id,
                "table": store.tables.create("Friday at Zsuzsanna’s", keeper).id,
                "sample": sample_table(store, self.devices["watcher"]),
            }
        )
        for name, game in games().items():
            self.ids[name] = store.games.create(self.ids["table"], game, device=keeper, key=name).id
        for name, game in alone().items():
            self.ids[name] = store.games.create(None, game, device=keeper, key=name).id
        links = store.links.of_table(self.ids["table"], Role.KEEPER)
        store.links.open(links[Role.PLAYER], self.devices["player"])
        store.links.open(links[Role.WATCH], self.devices["watcher"])
        store.people.take_seat(self.devices["player"], self.ids["table"], "נועה", self.ids["yaniv"])

    def spare_game(self):
        """A game that a screen may change, at a table of its own."""
        game, key = Game.start("yaniv", SIX[:3]), secrets.token_hex()
        return self.store.games.create(None, game, device=self.devices["keeper"], key=key).id
