"""Reports as plain rows by person. A figure that was sent ahead keeps a row, for no hand."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

TEXT = sa.String()
OLD = sa.table("report", sa.column("game_id"), sa.column("name"), sa.column("text", sa.JSON))
GAME = sa.table("game", sa.column("id"), sa.column("version"), sa.column("people", sa.JSON))
ENTRY = sa.table("entry", sa.column("game_id"), sa.column("number"), sa.column("data", sa.JSON))


def upgrade() -> None:
    old = sa.select(OLD, GAME.c.version, GAME.c.people).join(GAME, GAME.c.id == OLD.c.game_id)
    rows = [row for report in op.get_bind().execute(old).all() for row in _rows(report)]
    op.drop_table("report")
    table = op.create_table(
        "report",
        sa.Column("game_id", TEXT, nullable=False),
        sa.Column("person_id", TEXT, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("seen", sa.Integer),
        sa.Column("total", TEXT, nullable=False),
        sa.Column("cards", TEXT, nullable=False),
        sa.Column("absence", TEXT, nullable=False),
        sa.Column("ended_by", sa.Integer),
        sa.Column("finish", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("game_id", "person_id", "number", name="pk_report"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name="fk_report_game_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["person.id"], name="fk_report_person_id", ondelete="CASCADE"
        ),
        sa.Index("ix_report_person_id", "person_id"),
    )
    op.bulk_insert(table, rows)


def _rows(report: Any) -> Iterator[dict[str, object]]:
    """Schema 0001 held one text. Later ones held a list of [seen, hands ahead, text]."""
    if report.name not in report.people:
        return
    sent: list[Any] = report.text
    if isinstance(report.text, str):
        sent = [[report.version, 0, report.text]]
    latest = max((each for each in sent if not each[1]), key=lambda each: each[0], default=None)
    whose = {"game_id": report.game_id, "person_id": report.people[report.name]}
    for number, each in enumerate(sent, 1):
        seen, ahead, text = each
        if each is latest:
            yield whose | {"number": 0, "seen": seen} | _figure(text)
        # An earlier one's hand has been saved since, unless an Undo put it off.
        elif ahead or _undone_since(report.game_id, seen):
            yield whose | {"number": number, "seen": None} | _figure(text)


def _undone_since(game_id: str, seen: int) -> bool:
    later = sa.select(ENTRY.c.data).where(ENTRY.c.game_id == game_id, ENTRY.c.number > seen)
    return any(entry.get("type") in ("undo", "void") for entry in op.get_bind().scalars(later))


def _figure(text: str) -> dict[str, object]:
    """The text is the player's fields of the hand's form, such as {"t1": "12", "lead": "1"}."""
    fields = json.loads(text) if text.startswith("{") else {"t": text}
    # PostgreSQL's text cannot hold a NUL.
    typed = {key.rstrip("0123456789"): value.replace("\0", "") for key, value in fields.items()}
    return {
        "total": typed.get("t", ""),
        "cards": "",
        "absence": typed.get("s", ""),
        "ended_by": int(typed["lead"]) if "lead" in typed else None,
        "finish": typed.get("way", ""),
    }
