"""The backup that a server makes by itself, on each day that it runs."""

import logging
import shutil
import threading
import time
from datetime import UTC, date, datetime
from pathlib import Path

from scorekeeper.store import Store, StoreError, StoreUnavailable, errors
from scorekeeper.store.database import translate_errors
from scorekeeper.store.files import backups_folder, remove_abandoned_files

# Seconds between looks. There is no fixed hour, at which a laptop would be off.
LOOK_EVERY = 3600
# Bytes that a backup leaves free, so that it is never the reason why a hand cannot be saved.
SPARE_ROOM = 200_000_000
# No other backup has such a name, so no other is ever deleted.
_DAILY_NAMES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-daily.db"

log = logging.getLogger(__name__)


class DailyBackups:
    """Keeps the latest `keep` daily backups in a data folder.

    They are counted and not aged, so a laptop that was off all summer still has the spring's.
    Servers that share the folder need no lock: at worst two write the same day's file, each whole.
    """

    def __init__(self, store: Store, data_folder: Path, keep: int) -> None:
        self._store, self._data_folder, self._keep = store, data_folder, keep

    def start(self) -> None:
        """Look now and then every hour, on a thread that ends with the process."""
        threading.Thread(target=self._run, name="daily backup", daemon=True).start()

    def _run(self) -> None:
        while True:
            try:
                self.update(datetime.now(UTC).date())
            except StoreError as error:
                log.error("The daily backup failed, and is tried again in an hour: %s", error)
            except Exception:
                log.exception("The daily backup failed, and is tried again in an hour.")
            time.sleep(LOOK_EVERY)

    def update(self, today: date) -> None:
        """Make today's backup unless it is there, and delete the oldest beyond those to keep."""
        # If the database has been lost, copies of the new, empty one must not push the others out.
        if not self._store.tables.all(limit=1):
            return
        with translate_errors(errors.FOLDER_UNWRITABLE):
            file = backups_folder(self._data_folder) / f"{today}-daily.db"
            remove_abandoned_files(file.parent)
            try:
                if not file.exists():
                    self._require_room(file.parent)
                    self._store.back_up(file, check=True)
            finally:
                # After a failure too, so that a host can free a full disk by keeping fewer.
                self._delete_oldest(file)

    def _require_room(self, folder: Path) -> None:
        needed, free = self._store.size() + SPARE_ROOM, shutil.disk_usage(folder).free
        if free < needed:
            detail = f"it needs {needed // 10**6} MB, and {folder} has {free // 10**6} MB free"
            raise StoreUnavailable(errors.FULL(), detail)

    def _delete_oldest(self, todays: Path) -> None:
        # Today's counts as the latest, even if a wrong clock has given others a later date.
        files = sorted(todays.parent.glob(_DAILY_NAMES), key=lambda file: (file == todays, file))
        for file in files[: -self._keep]:
            file.unlink(missing_ok=True)
