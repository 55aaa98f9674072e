"""Backup files: where they go, and writing them so that half of one is never left."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from scorekeeper.store.database import make_private_file, shown_url, translate_errors
from scorekeeper.store.errors import FOLDER_UNWRITABLE
from scorekeeper.store.ids import new_id

_SQLITE_FILES = ("", "-journal", "-wal", "-shm")
_ABANDONED_AFTER = 3600  # seconds


def backups_folder(data_folder: Path) -> Path:
    """Return the folder of a data folder's backups, making it if need be."""
    folder = data_folder / "backups"
    with translate_errors(FOLDER_UNWRITABLE):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def dated_file(data_folder: Path, label: str) -> Path:
    """Return an unused name among a data folder's backups."""
    folder = backups_folder(data_folder)
    stem = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}-{label}"
    files = (folder / (f"{stem}-{n}.db" if n > 1 else f"{stem}.db") for n in count(1))
    return next(file for file in files if not file.exists())


def set_aside(url: str) -> Path:
    """Move a damaged SQLite database out of the way, with its log, and say where to."""
    file = Path(shown_url(url))
    aside = dated_file(file.parent, "damaged")
    with translate_errors():
        for suffix in _SQLITE_FILES:
            with suppress(FileNotFoundError):
                Path(f"{file}{suffix}").rename(f"{aside}{suffix}")
    return aside


@contextmanager
def atomic_file(file: Path) -> Iterator[Path]:
    """Give a file to fill, which takes the real name once it is complete and on the disk."""
    partial = file.with_name(f".{new_id()}.partial")
    with translate_errors(FOLDER_UNWRITABLE):
        try:
            make_private_file(partial)
            yield partial
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(file)
        finally:
            for suffix in _SQLITE_FILES:
                Path(f"{partial}{suffix}").unlink(missing_ok=True)


def remove_abandoned_files(folder: Path) -> None:
    """Delete what `atomic_file` was filling when its process was killed."""
    for file in folder.glob(".*.partial*"):
        # A recent one may be another process's, which will finish or delete it.
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > _ABANDONED_AFTER:
                file.unlink()


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy one moment of a database that may be in use, to a single file with no log beside it."""
    with (
        translate_errors(),
        closing(sqlite3.connect(source)) as reader,
        closing(sqlite3.connect(target)) as writer,
    ):
        # `backup` would retry a locked database for ever. This gives up, and holds the moment.
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
        reader.backup(writer)
        writer.execute("PRAGMA journal_mode=DELETE").fetchall()
