"""Writes the sample for the present schema: `python -m tests.store.make_sample`."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store, sqlite_url
from scorekeeper.store.schema import revisions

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
    {"type": "paid", "amounts": {"Anna": 10, "Béla": -10}, "currency": "HUF"},
]


def fill(store):
    table = store.create_table("Friday ♠ שישי", "keeper").id
    store.change_table(table, players_may_save=False, pays_as_it_goes=True)
    for kind, rules, entries in (
        ("yaniv", {}, YANIV),
        ("buli", {"unit": 10, "kis_buli": "side"}, BULI),
    ):
        new = Game.start(kind, ["Anna", "Béla", "נועה"], rules)
        game = store.create_game(table, new, device="keeper", key=kind)
        for seen, entry in enumerate(entries):
            store.append(game.id, entry | STAMPS, seen=seen, key=f"key {seen + 1}")
    for device, role in (("player", Role.PLAYER), ("watcher", Role.WATCH)):
        store.open_link(store.links(table, role)[role], device)
    store.take_seat("player", table, "נועה")
    store.report(game.id, "נועה", "12", seen=len(BULI))


def contents(store):
    """What a user could notice, in the form that the sample's JSON file keeps."""
    (table,) = store.all_tables()
    return {
        "table": [table.id, table.name, table.players_may_save, table.pays_as_it_goes],
        "links": {role.name: token for role, token in store.links(table.id, Role.KEEPER).items()},
        "grants": {
            device: [access.role.name, access.seat]
            for device in DEVICES
            if (access := store.access(device, table.id))
        },
        "people": {person.name: [person.id, person.games] for person in store.people(table.id)},
        "games": {
            row.kind: {
                "id": row.id,
                "started": row.started.isoformat(),
                "people": dict(stored.people),
                "reports": store.reports(row.id),
                "summary": stored.game.summary(),
                "file": stored.game.to_json(),
            }
            for row in store.games_of(table.id)
            if (stored := store.game(row.id))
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
