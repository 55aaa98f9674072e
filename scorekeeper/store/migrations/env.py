"""Run by Alembic: at start-up on the store's connection, or by a developer's `alembic` command."""

import os

from alembic import context
from sqlalchemy import Connection

from scorekeeper.store.database import Database
from scorekeeper.store.models import METADATA


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=METADATA, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with Database(os.environ["SCOREKEEPER_DATABASE_URL"]).connect() as own:
        if own.dialect.name == "sqlite":
            own.exec_driver_sql("PRAGMA foreign_keys=OFF")  # rebuilding a table must not cascade
        run(own)
