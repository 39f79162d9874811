"""Keeps a checked copy of the records. It runs apart from the store, so copying never delays a roll."""

import sqlite3

from shutbox.core.driver import Driver, Report
from shutbox.core.events import Millis
from shutbox.core.folders import cure_for_writing
from shutbox.core.troubles import Trouble
from shutbox.storage import schema
from shutbox.storage.folder import Folder
from shutbox.storage.store import DISK_ERRORS, Store

FIRST_BACKUP_MS = 10_000
BACKUP_MS = 10 * 60_000
BACKUP_MS_A_BYTE = 0.6  # a large file is copied less often, to spare the SD card


class Backups(Driver):
    """Copies the records to backup.db from time to time."""

    part = "backup"

    def __init__(self, store: Store, report: Report) -> None:
        super().__init__(report)
        self._store = store
        self._copied = 0
        self._due: Millis | None = None

    def step(self, now: Millis) -> Millis:
        folder, saves = self._store.folder, self._store.saves
        if self._due is None:
            self._due = now + FIRST_BACKUP_MS
        if now >= self._due:
            self._due = now + BACKUP_MS
            if saves != self._copied:
                self._copy(folder, saves, now)
        return self._due

    def close(self) -> None:
        """Does nothing, since it holds nothing open."""

    def _copy(self, folder: Folder, saves: int, now: Millis) -> None:
        try:
            folder.back_up()
            self._copied, self._due = saves, now + max(BACKUP_MS, folder.size * BACKUP_MS_A_BYTE)
            self._works()
        except DISK_ERRORS as error:
            if isinstance(error, sqlite3.Error) and schema.is_damage(error):
                self._store.post(error)
            else:
                self._failed(Trouble.BACKUP_FAILED, f"{error}. {cure_for_writing(folder.directory)}")
