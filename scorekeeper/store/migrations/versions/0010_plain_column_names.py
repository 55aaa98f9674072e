"""Name the columns `pulse` and `kind` after what they hold."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # Both databases rename a column in place, so no table is rebuilt.
    op.alter_column("table", "pulse", new_column_name="change_count")
    op.alter_column("game", "pulse", new_column_name="change_count")
    op.alter_column("game", "kind", new_column_name="game_type")
