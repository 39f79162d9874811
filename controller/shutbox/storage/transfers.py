"""Backups that leave the box over the network, and backups that are restored to it."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from shutbox.core.batches import Snapshot
from shutbox.core.events import Phone
from shutbox.core.facts.common import Fact
from shutbox.core.files import sync_directory
from shutbox.core.values import replace
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.settings.preferences import Preferences
from shutbox.storage import checks, derived, ledger, rows, schema
from shutbox.storage.folder import Folder

Snapshots = Mapping[str, Snapshot]


def copy_facts(source: Path, target: Path) -> dict[str, Snapshot]:
    """Checks a database, copies its facts and names into a new one, and returns its snapshots.

    Nothing else is copied: no snapshot, no trigger, and no freed page that could still hold a lock code.
    """
    with closing(schema.open_to_read(source)) as old, closing(schema.open_to_write(target)) as new, new:
        new.execute("PRAGMA journal_mode = DELETE")  # one file, to be carried away
        old.execute("BEGIN")  # so that every query sees the same facts
        checks.check(old)
        for table in ("facts", "players"):
            found = old.execute(f"SELECT * FROM {table}")
            new.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(found.description))})", found)
        derived.rebuild(new)
        return checks.snapshots(old)


def finish_copy(path: Path, facts: Iterable[tuple[str, Fact]], snapshots: Snapshots) -> None:
    with closing(sqlite3.connect(path)) as connection:
        ledger.write(connection, facts, snapshots.values())


def without_secrets(snapshots: Snapshots) -> Snapshots:
    """Leaves out the lock code and the pairings."""
    kept = replace(_preferences(snapshots), code=(), removed_code=(), wrong_codes=0, phones=())
    return {**snapshots, kept.name: kept}


def with_the_lock_in_force(backup: Snapshots, present: Snapshots) -> Snapshots:
    """Returns the backup's snapshots, changed so that restoring them cannot weaken the present lock.

    The box also keeps its own id, so that two boxes which restore one backup do not share an id.
    """
    ours, theirs = _preferences(present), _preferences(backup)
    if not (ours.code or ours.removed_code):
        return {**backup, theirs.name: replace(theirs, box_id=ours.box_id)}
    our_game, their_game = present.get(ShutSnapshot.name), backup.get(ShutSnapshot.name)
    stays_locked = (
        isinstance(our_game, ShutSnapshot)
        and isinstance(their_game, ShutSnapshot)
        and their_game.table.setup.preset.locked
        and their_game.setup_from_file.preset == our_game.setup_from_file.preset  # or the file's would apply
    )
    was_locked = isinstance(our_game, ShutSnapshot) and our_game.table.setup.preset.locked
    kept = replace(
        ours,
        always_locked=ours.always_locked or theirs.always_locked or (was_locked and not stays_locked),
        **{field: getattr(theirs, field) for field in ("muted", "game", "overrides")},
    )
    return {**backup, kept.name: kept}


def with_the_equipment_in_use(backup: Snapshots, present: Snapshots, asked_by: Phone) -> Snapshots:
    """Keeps the present phones and equipment, so that the phone which restores can still reach the box."""
    ours, theirs = _preferences(present), _preferences(backup)
    phones = (asked_by,) if theirs.code and not ours.code else ours.phones  # a first code ends other pairings
    return {**backup, theirs.name: replace(theirs, phones=phones, overrides=ours.overrides)}


def present_snapshots(folder: Folder) -> Snapshots:
    """Returns the snapshots from the records, or from their backup if the records cannot be read."""
    for path in (folder.database, folder.backup):
        with suppress(sqlite3.Error), closing(schema.open_to_read(path)) as connection:
            if Preferences.name in (snapshots := rows.valid_snapshots(connection)):
                return snapshots
    return {}


def stage(ready: Path, folder: Folder) -> None:
    """Commits a restore. Only renaming files remains, and after a power cut the next start does that."""
    ready.replace(folder.to_restore)
    sync_directory(folder.directory)


def _preferences(snapshots: Snapshots) -> Preferences:
    kept = snapshots.get(Preferences.name)
    return kept if isinstance(kept, Preferences) else Preferences()
