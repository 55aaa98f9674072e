"""The first schema."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT, TIME = sa.String(), sa.DateTime(timezone=True)


def needed(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def belongs(child: str, parent: str, on_delete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [f"{parent}_id"], [f"{parent}.id"], name=f"fk_{child}_{parent}_id", ondelete=on_delete
    )


def upgrade() -> None:
    op.create_table(
        "table",
        needed("id", TEXT),
        needed("name", TEXT),
        needed("players_may_save", sa.Boolean),
        needed("pays_as_it_goes", sa.Boolean),
        needed("updated", TIME),
        needed("pulse", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_table"),
        sa.Index("ix_table_updated", "updated"),
    )
    op.create_table(
        "person",
        needed("id", TEXT),
        needed("table_id", TEXT),
        needed("name", TEXT),
        needed("games", sa.Integer),
        needed("last_game_id", TEXT),
        sa.PrimaryKeyConstraint("id", name="pk_person"),
        belongs("person", "table"),
        sa.Index("ix_person_table_id", "table_id"),
    )
    op.create_table(
        "game",
        needed("id", TEXT),
        needed("table_id", TEXT),
        needed("key", TEXT),
        needed("kind", TEXT),
        needed("opening", sa.JSON),
        needed("people", sa.JSON),
        needed("started", TIME),
        needed("updated", TIME),
        needed("version", sa.Integer),
        needed("tag", TEXT),
        needed("over", sa.Boolean),
        needed("pulse", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_game"),
        belongs("game", "table"),
        sa.UniqueConstraint("key", name="uq_game_key"),
        sa.Index("ix_game_table_id_started", "table_id", "started"),
        sa.Index("ix_game_table_id_updated", "table_id", "updated"),
    )
    op.create_table(
        "entry",
        needed("game_id", TEXT),
        needed("number", sa.Integer),
        sa.Column("key", TEXT),
        needed("tag", TEXT),
        needed("data", sa.JSON),
        sa.PrimaryKeyConstraint("game_id", "number", name="pk_entry"),
        belongs("entry", "game"),
        sa.UniqueConstraint("game_id", "key", name="uq_entry_game_id_key"),
    )
    op.create_table(
        "link",
        needed("table_id", TEXT),
        needed("role", sa.Integer),
        needed("token", TEXT),
        sa.PrimaryKeyConstraint("table_id", "role", name="pk_link"),
        belongs("link", "table"),
        sa.UniqueConstraint("token", name="uq_link_token"),
    )
    op.create_table(
        "grant",
        needed("device", TEXT),
        needed("table_id", TEXT),
        needed("role", sa.Integer),
        sa.Column("person_id", TEXT),
        sa.PrimaryKeyConstraint("device", "table_id", name="pk_grant"),
        belongs("grant", "table"),
        belongs("grant", "person", "SET NULL"),
        sa.UniqueConstraint("person_id", name="uq_grant_person_id"),
        sa.Index("ix_grant_table_id", "table_id"),
    )
    op.create_table(
        "report",
        needed("game_id", TEXT),
        needed("name", TEXT),
        needed("text", sa.JSON),
        sa.PrimaryKeyConstraint("game_id", "name", name="pk_report"),
        belongs("report", "game"),
    )
    setting = op.create_table(
        "setting",
        needed("key", TEXT),
        needed("value", TEXT),
        sa.PrimaryKeyConstraint("key", name="pk_setting"),
    )
    op.bulk_insert(setting, [{"key": "secret", "value": secrets.token_hex(32)}])
