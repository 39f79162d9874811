"""The records directory: its lock, its backup, and what to do when the database is damaged."""

import logging
import os
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from shutbox.core.errors import UserError
from shutbox.core.files import sync_directory
from shutbox.core.folders import created_private
from shutbox.settings.model import Settings
from shutbox.storage import checks, rows, schema
from shutbox.storage.repair import Losses, mend

SERVICE_HOME = Path("/var/lib/shutbox")
RECORD_FILES = ("*.db", "*.db-wal", "*.db-shm", "*.backup", "tables-*.cache")
SMALL_BYTES = 4 * 1024 * 1024  # small enough to check or copy while someone waits

log = logging.getLogger(__name__)


def default_directory() -> Path:
    if state := os.environ.get("STATE_DIRECTORY"):
        return Path(state.split(":")[0])
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "shutbox")


def records_directory(settings: Settings) -> Path:
    named = settings.records.directory
    return Path(named).expanduser().absolute() if named else default_directory()


def as_the_service_sees(folder: str) -> Path:
    """Its home is also its working directory."""
    return SERVICE_HOME / Path("." if folder == "~" else folder.removeprefix("~/")).expanduser()


class Folder:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.database, self.backup = directory / "records.db", directory / "backup.db"
        self.to_restore = (
            directory / "to-restore.db"
        )  # a checked copy, which is moved into place at the next start
        self._lock: sqlite3.Connection | None = None
        self._copying = threading.Lock()

    @property
    def size(self) -> int:
        return self.database.stat().st_size if self.database.exists() else 0

    @property
    def inodes(self) -> list[int]:
        """Of the database and its log, to tell whether they are still the files that were opened."""
        return [path.stat().st_ino for path in (self.database, Path(f"{self.database}-wal")) if path.exists()]

    def create(self) -> None:
        """Makes the directory, and makes private any records that an earlier release left readable."""
        self.directory.mkdir(0o700, parents=True, exist_ok=True)
        for path in (path for pattern in RECORD_FILES for path in self.directory.glob(pattern)):
            with suppress(OSError):  # a FAT stick has no modes
                path.chmod(0o600)

    def claim(self) -> None:
        """Takes the lock that keeps a second box out. It is released when the process ends, however it ends.

        The lock is a transaction on an empty database, because SQLite locks files on every operating system.
        """
        if self._lock is not None:
            return
        self.create()
        lock = sqlite3.connect(self.directory / "box.lock", timeout=0, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            lock.close()
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            cure = "Stop it (the service with `sudo systemctl stop shutbox`), or name another directory."
            raise UserError(f"Another box is using {self.directory}. {cure}") from None
        self._lock = lock

    def release(self) -> None:
        if self._lock is not None:
            self._lock.close()
        self._lock = None

    def give_to_its_owner(self) -> None:
        """After a command under sudo, the service must still be able to write everything."""
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            owner = self.directory.stat()
            for path in self.directory.iterdir():
                with suppress(FileNotFoundError):
                    os.lchown(path, owner.st_uid, owner.st_gid)

    def finish_restoring(self) -> Path | None:
        """Returns where the records that were here are kept. A power cut only leaves it to the next start."""
        if not self.to_restore.exists():
            return None
        aside = self.set_aside("replaced", backup_too=True)
        self.to_restore.replace(self.database)
        sync_directory(self.directory)
        return aside if aside.exists() else None

    def mend(self) -> Losses:
        """Both old files are kept, and the mended one is backed up."""
        incoming = self.directory / "incoming.db"
        with self._copying:
            for leftover in self.directory.glob(f"{incoming.name}*"):
                leftover.unlink()
            losses = mend(self.database, self.backup, incoming)
            aside = self.set_aside("damaged", backup_too=True)
            incoming.replace(self.database)
        log.error("The damaged records are kept as %s. %s", aside, losses)
        with suppress(sqlite3.Error, OSError):
            self.back_up()
        return losses

    def write_again(self, connection: sqlite3.Connection) -> None:
        """From a connection whose files have been deleted, and which still holds them open. It is closed."""
        self.release()
        self.claim()
        incoming = self.directory / "incoming.db"
        with self._copying:
            with closing(sqlite3.connect(created_private(incoming))) as copy:
                connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            self.set_aside("replaced")
            connection.close()
            incoming.replace(self.database)
        sync_directory(self.directory)

    def back_up(self) -> None:
        with self._copying:
            copy_checked(self.database, self.backup, at_least=self.backed_up_to() or 0)

    def backed_up_to(self) -> int | None:
        """The last fact that the backup surely holds. Records that lack it have lost something.

        None if the backup is damaged.
        """
        with suppress(sqlite3.Error), closing(schema.open_to_read(self.backup)) as connection:
            checks.snapshots(connection)
            query = f"SELECT {rows.snapshot_columns(connection)} FROM snapshots"
            return max((rows.SnapshotRow(*row).last_fact for row in connection.execute(query)), default=0)
        return None if self.backup.exists() else 0

    def set_aside(self, label: str, backup_too: bool = False) -> Path:
        names = (self.directory / f"{label}-{number}.db" for number in count(1))
        aside = next(name for name in names if not name.exists() and not name.with_suffix(".backup").exists())
        # The log goes first: left behind, it would be played into whatever file takes this one's place.
        for suffix in ("-wal", "-shm", ""):
            if (part := Path(f"{self.database}{suffix}")).exists():
                shutil.move(part, f"{aside}{suffix}")
        if backup_too and self.backup.exists():
            self.backup.replace(aside.with_suffix(".backup"))
        return aside


def copy_checked(source: Path, target: Path, at_least: int = 0) -> None:
    """`target` becomes a sound copy in one step, or stays as it was. `source` may be in use."""
    unfinished = target.with_name(f"{target.name}.part")
    try:
        unfinished.unlink(missing_ok=True)
        with (
            closing(schema.open_to_read(source)) as original,
            closing(sqlite3.connect(created_private(unfinished))) as copy,
        ):
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, to be carried away
            checks.check(copy)
            if rows.last_id(copy) < at_least:
                raise sqlite3.DatabaseError("it holds less than its backup")
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
    sync_directory(target.parent)
