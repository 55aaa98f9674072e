"""Permanent ids, sizes, and payments of one payer to one payee.

The old payments are set aside in `old_payment`, for `store/upgrading.py` to finish with.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

TEXT, TIME = sa.String(), sa.DateTime(timezone=True)


def upgrade() -> None:
    for name in ("table", "person", "game", "past_result", "season"):
        op.add_column(name, sa.Column("permanent_id", TEXT, nullable=False, server_default=""))
        op.execute(f'UPDATE "{name}" SET permanent_id = id')
    op.create_index("ix_game_permanent_id", "game", ["permanent_id"])
    for name, column in (("table", "revision"), ("table", "size"), ("game", "size")):
        op.add_column(name, sa.Column(column, sa.BigInteger, nullable=False, server_default="0"))
    op.add_column(
        "table", sa.Column("hidden", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("table", sa.Column("imports", sa.Integer, nullable=False, server_default="0"))
    op.add_column("table", sa.Column("agreed", sa.JSON))
    op.add_column("person", sa.Column("renamed", TIME))
    op.create_table(
        "former_address",
        sa.Column("address", TEXT, nullable=False),
        sa.Column("game_id", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("address", name="pk_former_address"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name="fk_former_address_game_id", ondelete="CASCADE"
        ),
        sa.Index("ix_former_address_game_id", "game_id"),
    )

    if op.get_bind().scalar(sa.text('SELECT count(*) FROM "table"')):
        op.execute("CREATE TABLE old_payment AS SELECT * FROM payment")
        op.create_index("ix_old_payment_table_id", "old_payment", ["table_id"])
    op.drop_table("payment")
    op.create_table(
        "payment",
        sa.Column("table_id", TEXT, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("currency", TEXT, nullable=False),
        sa.Column("payer", TEXT),
        sa.Column("payee", TEXT),
        sa.Column("coins", sa.BigInteger, nullable=False),
        sa.Column("by", TEXT),
        sa.Column("during", TEXT),
        sa.Column("undone", TIME),
        sa.Column("undone_by", TEXT),
        sa.Column("double_of", TEXT),
        sa.Column("went_with", TEXT),
        sa.Column("renamed", TEXT),
        sa.Column("import_number", sa.Integer, nullable=False, server_default="0"),
        sa.PrimaryKeyConstraint("table_id", "id", name="pk_payment"),
        sa.ForeignKeyConstraint(
            ["table_id"], ["table.id"], name="fk_payment_table_id", ondelete="CASCADE"
        ),
        sa.Index("ix_payment_table_id_at", "table_id", "at"),
    )
