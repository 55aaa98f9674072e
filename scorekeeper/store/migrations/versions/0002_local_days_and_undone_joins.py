"""A game's own time zone, and the names whose joining was undone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

GAME = sa.table(
    "game",
    sa.column("id"),
    sa.column("opening", sa.JSON),
    sa.column("people", sa.JSON),
    sa.column("struck_out", sa.JSON),
)
ENTRY = sa.table("entry", sa.column("game_id"), sa.column("number"), sa.column("data", sa.JSON))
PERSON = sa.table("person", sa.column("id"), sa.column("games", sa.Integer))


def upgrade() -> None:
    op.add_column("game", sa.Column("struck_out", sa.JSON))
    op.add_column("game", sa.Column("utc_offset", sa.Integer, nullable=False, server_default="0"))
    run = op.get_bind().execute
    for game_id in run(sa.select(GAME.c.id)).scalars().all():
        log = sa.select(ENTRY.c.data).where(ENTRY.c.game_id == game_id).order_by(ENTRY.c.number)
        # One game that cannot be read must not keep the others from opening.
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            _, opening, people, _ = run(GAME.select().where(GAME.c.id == game_id)).one()
            if len(people) == len(opening["players"]):
                continue
            names = struck_out(opening["players"], run(log).scalars().all())
            ids = [person for name, person in people.items() if name in names]
            run(GAME.update().where(GAME.c.id == game_id).values(struck_out=names))
            run(PERSON.update().where(PERSON.c.id.in_(ids)).values(games=PERSON.c.games - 1))


def struck_out(players: Sequence[str], log: Sequence[dict[str, Any]]) -> list[str]:
    """Return the latest names of those whose every joining was struck out or corrected away."""
    names = list(players)
    joined: dict[int, int | None] = {}  # by place in the order of play: the index of who joins
    replaced: dict[int, tuple[int, int | None]] = {}  # by entry: its place, and what stood there
    renamed: dict[int, tuple[int, str]] = {}  # by entry: a name's index, and what that name was

    def rename(number: int, index: int, new: str) -> None:
        renamed[number] = index, names[index]
        names[index] = new

    def put(number: int, place: int, index: int | None) -> None:
        replaced[number] = place, joined.get(place)
        joined[place] = index

    def joiner(move: dict[str, Any]) -> int | None:
        if move["type"] != "join":
            return None
        if move["player"] not in names:
            names.append(move["player"])
        return names.index(move["player"])

    for number, entry in enumerate(log, 1):
        match entry["type"]:
            case "rename":
                rename(number, names.index(entry["player"]), entry["to"])
            case "undo" if entry["entry"] in renamed:
                rename(number, *renamed[entry["entry"]])
            case "undo":
                put(number, *replaced[entry["entry"]])
            case "void":
                put(number, entry["entry"], None)
            case "correct":
                put(number, entry["entry"], joiner(entry["with"]))
            case "insert":
                put(number, number, joiner(entry["with"]))
            case _:
                put(number, number, joiner(entry))
    return [names[i] for i in range(len(players), len(names)) if i not in joined.values()]
