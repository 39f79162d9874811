"""The disk. Whatever happens to it, every batch is answered and play goes on."""

import logging
import sqlite3
import threading
from collections import deque
from contextlib import closing, suppress
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from shutbox.core.batches import Batch, Snapshot
from shutbox.core.driver import Driver, Report
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER, Imported, Millis, Saved
from shutbox.core.facts.common import Fact
from shutbox.core.facts.league import PlayersImported
from shutbox.core.folders import cure_for_writing
from shutbox.league.state import League
from shutbox.storage import checks, league, ledger, rows, schema
from shutbox.storage.backlog import Backlog
from shutbox.storage.folder import SMALL_BYTES, Folder
from shutbox.storage.leaderboards import Leaderboards
from shutbox.storage.repair import Losses

S = TypeVar("S", bound=Snapshot)

DISK_ERRORS = (sqlite3.Error, OSError)
RETRY_MS = 3000
DAMAGE_SHOWN_MS = 30_000
LOSS_SHOWN_MS = 3600_000
IMPORTS_MS = 3000

log = logging.getLogger(__name__)


class Condition(Enum):
    WORKING = auto()
    UNWRITABLE = auto()  # the file is sound, so it is simply tried again
    DAMAGED = auto()  # the file must be replaced before the next write
    RECOVERED = auto()  # it has been, and the warning is still on the panel


class Unwritten(NamedTuple):
    """Facts that are only in memory, and the latest snapshots, after this many saves."""

    saves: int
    facts: list[tuple[str, Fact]]
    snapshots: dict[str, Snapshot]


def _matches_lost(count: int) -> str:
    return f"Friendly matches dropped while the card was full: {count}. The chips and the league are whole."


class Store(Driver):
    """Other threads only post to its inbox."""

    part = "records"

    def __init__(self, folder: Folder, report: Report) -> None:
        super().__init__(report)
        self.folder = folder
        self.connection: sqlite3.Connection | None = None
        self.saves = 0
        self._inbox: deque[Batch | sqlite3.Error] = deque()
        self._condition = Condition.WORKING
        self._retry_at: Millis = 0
        self._warn_until, self._warn_for = NEVER, DAMAGE_SHOWN_MS
        self._inodes: list[int] = []
        self._busy = (
            threading.RLock()
        )  # a slow disk can leave the store's thread at work while the box closes
        self.league_at_start = League()
        self._switched_on_at = 0  # the last fact then
        self._at_start = self._read_at_start()
        self._imports_seen_to, self._leaderboards = self._switched_on_at, Leaderboards(self._switched_on_at)
        self._backlog = Backlog(records_were_read=self._at_start is not None)

    def recall(self, kind: type[S]) -> S | None:
        """A snapshot, as it was when the box started."""
        snapshot = (self._at_start or {}).get(kind.name)
        return snapshot if isinstance(snapshot, kind) else None

    def post(self, message: Batch | sqlite3.Error) -> None:
        """A batch to save, or damage that has been found."""
        self._inbox.append(message)
        self.wake()

    def unwritten(self) -> Unwritten:
        """Returns what the disk has not taken. Any thread may ask."""
        with self._busy:
            return Unwritten(self.saves, list(self._backlog.facts), dict(self._backlog.snapshots))

    def step(self, now: Millis) -> Millis:
        with self._busy:
            newest = self._empty_inbox()
            if self._has_work and now >= self._retry_at:
                self._try_to_write(now)
            if newest:
                self._report(Saved(newest.number, written=not self._backlog))
            self._look_for_imports()
            if self._has_work:
                return max(self._retry_at, now + 1)
            if self._condition == Condition.RECOVERED:
                self._warn_until = min(self._warn_until, now + self._warn_for)
                if now < self._warn_until:
                    return self._warn_until
            self._condition = Condition.WORKING
            self._works()
            return NEVER

    def wait(self, timeout: Millis) -> None:
        super().wait(min(timeout, IMPORTS_MS))

    def close(self) -> None:
        with self._busy:
            self._retry_at = 0
            self.step(0)
            self._disconnect()
        with suppress(*DISK_ERRORS):
            if self.saves and self.folder.size < SMALL_BYTES:
                self.folder.back_up()
        self.folder.release()

    @property
    def _has_work(self) -> bool:
        return bool(self._backlog) or self._condition == Condition.DAMAGED

    def _empty_inbox(self) -> Batch | None:
        newest = None
        for _ in range(len(self._inbox)):
            if isinstance(message := self._inbox.popleft(), Batch):
                self._backlog.add(newest := message)
            else:
                self._found_damage(message)
        return newest

    def _look_for_imports(self) -> None:
        """`shutbox players` writes to the file while the box runs."""
        with suppress(sqlite3.Error):
            found = (
                league.of_kind(self.connection, PlayersImported, self._imports_seen_to)
                if self.connection
                else ()
            )
            for self._imports_seen_to, fact in list(found):
                self._report(Imported(fact))

    def _read_at_start(self) -> dict[str, Snapshot] | None:
        try:
            with suppress(sqlite3.OperationalError):  # a read-only card takes no lock, but can be read
                self.folder.claim()
            self.folder.finish_restoring()
            try:
                return self._read()
            except sqlite3.Error as error:
                if not schema.is_damage(error):
                    raise
                self._found_damage(error)
                self._recover()
                return self._read()
        except DISK_ERRORS as error:
            log.error("The records cannot be read (%s), so the box starts without them", error)
            return None

    def _read(self) -> dict[str, Snapshot]:
        if not self.folder.database.exists():
            if self.folder.backup.exists():
                raise sqlite3.DatabaseError("the file is missing")
            return {}
        with closing(schema.open_to_read(self.folder.database)) as connection:
            if self.folder.size < SMALL_BYTES:  # a larger one is checked by its first backup, a moment later
                checks.check(connection)
            if (backed_up_to := self.folder.backed_up_to()) is None:
                self._warn("had a bad backup", "A new one will be made. The SD card may be wearing out.")
            elif rows.last_id(connection) < backed_up_to:
                raise sqlite3.DatabaseError("it holds less than its backup")
            self._switched_on_at, self.league_at_start = rows.last_id(connection), league.read(connection)
            return checks.snapshots(connection)

    def _try_to_write(self, now: Millis) -> None:
        try:
            if self._condition == Condition.DAMAGED:
                losses = self._recover()
                self._backlog.latest_turn_is_lost = losses.after_fact is not None
            self._write()
            self._retry_at = 0
        except (*DISK_ERRORS, UserError) as error:
            self._disconnect()
            self._write_failed(error, now)

    def _write_failed(self, error: Exception, now: Millis) -> None:
        first_try = self._condition != Condition.DAMAGED and not self._retry_at
        if schema.is_damage(error):
            self._found_damage(error)
        elif self._condition != Condition.DAMAGED:
            self._condition = Condition.UNWRITABLE
        self._retry_at = now + RETRY_MS
        if isinstance(error, schema.TooNewError):
            self._failed("are too new", f"{error}. Upgrade shutbox.")
        elif first_try and self._condition == Condition.DAMAGED:  # the backup may mend it at once
            self._retry_at = now + 1
        else:
            lost, cure = self._backlog.matches_lost, cure_for_writing(self.folder.directory)
            held = "Play goes on, but switching off would lose it. A phone can still download it in a backup."
            if lost:
                self._failed("are losing matches", f"{_matches_lost(lost)} {held} {cure}")
            else:
                self._failed("are not saving", f"{error}. {held} {cure}")

    def _write(self) -> None:
        if self.connection and self.folder.inodes != self._inodes:
            self.folder.write_again(self.connection)
            self.connection = None
            self._warn("were deleted", "They have been written again. To wipe them, stop the box first.")
        self.folder.claim()
        self.connection = self.connection or schema.open_to_write(self.folder.database)
        backlog, key = self._backlog, self._backlog.leaderboard
        ledger.write(self.connection, backlog.facts, backlog.snapshots.values())
        if backlog.matches_lost:
            self._warn("lost some matches", _matches_lost(backlog.matches_lost), LOSS_SHOWN_MS)
        backlog.written()
        self._inodes = self.folder.inodes
        self.saves += 1
        if key:
            self._report(self._leaderboards.of(self.connection, key))

    def _found_damage(self, error: Exception) -> None:
        log.error("The records are damaged: %s", error)
        self._condition = Condition.DAMAGED

    def _recover(self) -> Losses:
        self._disconnect()
        losses = self.folder.mend()
        self._leaderboards = Leaderboards(self._switched_on_at)
        advice = f"They have been mended. {losses} The SD card may be wearing out."
        self._warn("were damaged", advice, LOSS_SHOWN_MS if losses else DAMAGE_SHOWN_MS)
        return losses

    def _warn(self, trouble: str, advice: str, length: int = DAMAGE_SHOWN_MS) -> None:
        self._condition, self._warn_until, self._warn_for = Condition.RECOVERED, NEVER, length
        self._failed(trouble, advice)

    def _disconnect(self) -> None:
        if self.connection:
            with suppress(sqlite3.Error):
                self.connection.close()
        self.connection = None
