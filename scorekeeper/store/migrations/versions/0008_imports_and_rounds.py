"""Imports as records, corrected results, listed people, and the rounds of a club night."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table, column in (("person", "listed"), ("game", "is_final")):
        op.add_column(
            table, sa.Column(column, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("game", sa.Column("round_number", sa.Integer, nullable=False, server_default="0"))
    op.add_column("past_result", sa.Column("corrected", sa.DateTime(timezone=True)))
    op.create_table(
        "imported_file",
        sa.Column("table_id", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("at", sa.String, nullable=False),
        sa.Column("brought", sa.JSON, nullable=False),
        sa.Column("reading", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("table_id", "id", name="pk_imported_file"),
        sa.ForeignKeyConstraint(
            ["table_id"], ["table.id"], name="fk_imported_file_table_id", ondelete="CASCADE"
        ),
    )
