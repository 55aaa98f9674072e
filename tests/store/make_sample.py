"""Writes the sample for the present schema: `python -m tests.store.make_sample`."""

import json
import sys
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper.ledger.results import Result, past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.importing import Import, add_people, answer_by_name, merge_people
from scorekeeper.play.past_results import correct_result
from scorekeeper.play.paying import Books, PaymentForm, pay, undo
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store, sqlite_url
from scorekeeper.store.reports import SentFigure
from scorekeeper.store.schema import revisions
from tests.store.playing import add_results, reported

SAMPLES = Path(__file__).parent / "samples"
DEVICES = ("keeper", "player", "watcher")
STAMPS = {"at": "2026-03-01T19:30:00+00:00", "by": "Béla"}


def hand(totals, **fields):
    names = ("Anna", "Béla", "נועה", "Dan")
    reported = {name: n for name, n in zip(names, totals, strict=False) if n is not None}
    return {"type": "hand", **fields, "totals": reported}


YANIV = [
    {"type": "paper", "totals": {"Anna": 40, "Béla": 188, "נועה": 75}},
    hand((5, 12, 23), caller="Anna"),
    hand((9, 6, None), caller="Béla", cards={"נועה": "A 2 JK"}),
    {"type": "join", "player": "Dan", "seat": 2},
    hand((3, 20, 8), caller="Anna", sat_out=["Dan"]),
    {"type": "adjust", "player": "Dan", "points": -5, "reason": "=misdeal <b>"},
    {"type": "seats", "order": ["Béla", "Anna", "Dan", "נועה"], "next": "Dan"},
    {"type": "rules", "rules": {"penalty": 25}, "from": "next"},
    {"type": "ruling", "question": "throw", "asked": {"cards": "6C 7C JK 9C"}},
    {"type": "correct", "entry": 2, "with": hand((5, 12, 32), caller="Anna")},
    {"type": "insert", "before": 3, "with": hand((11, 14, 2), caller="נועה")},
    {"type": "void", "entry": 5},
    {"type": "undo", "entry": 12},
    {"type": "leave", "player": "Dan"},
    {"type": "rename", "player": "Dan", "to": "Dániel"},
    {"type": "end"},
]
BULI = [
    {
        "type": "paper",
        "totals": {"Anna": 10, "Béla": 80, "נועה": 30},
        "balances": {"Anna": 20, "Béla": -40, "נועה": -10},
    },
    hand((None, 35, 12), finisher="Anna", finish="rummy", paid=True),
    {"type": "buy_back", "player": "Béla"},
    hand(
        (7, None, 2),
        finisher="נועה",
        finish="knock",
        thrown_in=["Béla"],
        cards={"נועה": "7H 8H 9H / 5S 5C 5D / JC JK KC / 2D"},
    ),
    {"type": "rules", "rules": {"rummy_bonus": 15}, "from": "start"},
    {"type": "ruling", "question": "melds", "asked": {"cards": "7H 8H 9H / 5S 5S 5D"}},
]


def fill(store):
    table = store.tables.create("Friday ♠ שישי", "keeper").id
    store.tables.change(table, players_may_save=False, pays_as_it_goes=True)
    for game_type, rules, entries in (
        ("yaniv", {}, YANIV),
        ("buli", {"unit": 10, "kis_buli": "side"}, BULI),
    ):
        new = Game.start(game_type, ["Anna", "Béla", "נועה"], rules)
        game = store.games.create(table, new, device="keeper", key=game_type, round_number=2)
        for seen, entry in enumerate(entries):
            store.entries.append(game.id, entry | STAMPS, seen=seen, key=f"key {seen + 1}")
    for device, role in (("player", Role.PLAYER), ("watcher", Role.WATCH)):
        store.links.open(store.links.of_table(table, role)[role], device)
    store.people.take_seat("player", table, "נועה")
    store.reports.put(
        game.id, "נועה", SentFigure("12", "10 2", ended_by=0, finish="rummy"), seen=len(BULI)
    )
    store.games.set_details(game.id, label="Final", note="Döntő\nגמר", day=date(2026, 3, 1))
    store.seasons.start(table, "Spring", datetime(2026, 2, 1, tzinfo=UTC), key="spring")
    past = Result("yaniv", {"Ani": 80, "Béla": 210}, {"Ani": 1, "Béla": 2}, date(2019, 5, 4))
    add_results(store, table, [past])
    people = {person.name: person.id for person in store.people.of_table(table)}
    visit = TableVisit(store.tables.get(table), Role.KEEPER, "Béla", people["Béla"])
    merge_people(store, visit, people["Anna"], people["Ani"], "keeper")
    for coins in (5, 7):
        transfer = Transfer(people["Béla"], people["Anna"], coins)
        pay(store, visit, PaymentForm("key", "HUF", (transfer,)))
    undo(store, visit, store.payments.of_table(table)[0].id)
    store.games.delete(store.games.create(table, new, device="keeper", key="deleted").id)
    sheet = results_as_table([past_result("buli", {"Anna": 12, "Béla": 101})], "sheet")
    sheet = sheet.as_import("sheet", "régi.csv", datetime(2026, 3, 2, tzinfo=UTC), {"0a": "yes"})
    assert Import(store, visit, sheet, answer_by_name, device="keeper").save()
    mended, result = (
        past_result("buli", {"Anna": 21, "Béla": 101}),
        store.past_results.of_table(table)[-1],
    )
    correct_result(store, visit, result.id, mended, device="keeper", key="mended")
    add_people(store, visit, ["Zoli"], device="keeper", key="listed")


def contents(store):
    """What a user could notice, in the form that the sample's JSON file keeps."""
    (table,) = store.tables.all()
    copy = store.table_copies.of(table.id)
    return {
        "table": [table.id, table.name, table.players_may_save, table.pays_as_it_goes],
        "links": {
            role.name: token for role, token in store.links.of_table(table.id, Role.KEEPER).items()
        },
        "grants": {
            device: [access.role.name, access.seat]
            for device in DEVICES
            if (access := store.links.access(device, table.id))
        },
        "people": {
            person.name: [person.id, person.games] for person in store.people.of_table(table.id)
        },
        "seasons": [[each.name, str(each.starts)] for each in store.seasons.of_table(table.id)],
        "past results": [
            [each.game_type, str(each.day), each.totals, each.places]
            for each in store.past_results.of_table(table.id)
        ],
        "imports": [
            [each.file.name, str(each.file.at), each.results]
            for each in store.imports.of_table(table.id)
        ],
        "corrected": [str(each.corrected) for each in copy.results.values()],
        "payments": [
            [str(each.at), each.by, each.currency, bool(each.undone), list(each.transfer)]
            for each in reversed(store.payments.of_table(table.id))
            if not each.during
        ],
        "dues": [
            sorted([who, coins] for who, coins in owed.items())
            for owed in Books.load(store, table.id).owed.values()
        ],
        "ids": [copy.id, *map(sorted, (copy.people, copy.games, copy.payments, copy.deleted))],
        "games": {
            row.game_type: {
                "id": row.id,
                "started": row.started.isoformat(),
                "people": dict(stored.people),
                "label": [row.label, row.note],
                "round": [row.round_number, row.is_final],
                "reports": reported(store, row.id),
                "reports ahead": [
                    [r.name, r.sent.total] for r in store.reports.of_game(row.id) if r.number
                ],
                "summary": stored.game.summary(),
                "file": stored.game.to_json(),
            }
            for row in store.games.of_table(table.id)
            if (stored := store.games.get(row.id))
        },
    }


if __name__ == "__main__":
    sample = SAMPLES / f"{revisions()[-1]}.db"
    if sample.exists():
        sys.exit(f"{sample} exists, and a sample is never remade.")
    SAMPLES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, Store.open(sqlite_url(Path(folder) / "new.db")) as store:
        fill(store)
        store.back_up(sample)
        text = json.dumps(contents(store), ensure_ascii=False, indent=1)
    sample.with_suffix(".json").write_text(text + "\n", encoding="utf-8")
