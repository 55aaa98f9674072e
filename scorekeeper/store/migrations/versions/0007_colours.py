"""A colour for each person. A table's regulars get the first ones."""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

COLOURS = 12
PERSON = sa.table("person", *map(sa.column, ("id", "table_id", "games", "colour")))


def upgrade() -> None:
    op.add_column("person", sa.Column("colour", sa.Integer, nullable=False, server_default="0"))
    order = PERSON.c.table_id, PERSON.c.games.desc(), PERSON.c.id
    people = op.get_bind().execute(sa.select(PERSON.c.table_id, PERSON.c.id).order_by(*order))
    colours = [
        {"person": person.id, "colour": place % COLOURS}
        for _table, of_table in groupby(people.all(), lambda person: person.table_id)
        for place, person in enumerate(of_table)
    ]
    if colours:
        update = sa.update(PERSON).where(PERSON.c.id == sa.bindparam("person"))
        op.get_bind().execute(update, colours)
