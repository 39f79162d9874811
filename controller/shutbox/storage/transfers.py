"""Backups that leave the box, and backups that are restored to it."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from shutbox.core.batches import Snapshot
from shutbox.core.errors import UserError
from shutbox.core.events import Phone
from shutbox.core.facts.common import Fact
from shutbox.core.files import sync_directory
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.settings.preferences import Preferences
from shutbox.storage import checks, derived, ledger, rows, schema
from shutbox.storage.box_details import BoxDetails, write_details
from shutbox.storage.folder import Folder
from shutbox.storage.store import Store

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


def checked_copy(sent: Path, ready: Path) -> Snapshots:
    """Does what `copy_facts` does, for a file that a user has chosen."""
    try:
        return copy_facts(sent, ready)
    except schema.TooNewError as error:
        raise UserError(
            _("That backup cannot be read: {error}. Nothing was changed. Upgrade the box.").format(
                error=error
            )
        ) from None
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise  # the card is at fault, and not the backup
        cure = _("Nothing was changed. Choose a file that the box made, whose name ends in .db.")
        raise UserError(
            _("That is not a valid backup ({error}). {cure}").format(error=error, cure=cure)
        ) from None


def write_backup(store: Store, path: Path, details: BoxDetails) -> None:
    """Writes a backup that includes whatever a full card has not taken, and leaves out the lock code."""
    held, snapshots = store.unwritten(), copy_facts(store.folder.database, path)
    is_held = held.saves == store.unwritten().saves  # or the card has taken them meanwhile
    facts, snapshots = (held.facts, snapshots | held.snapshots) if is_held else ([], snapshots)
    finish_copy(path, facts, _without_the_code(snapshots))
    write_details(path, details)


def finish_copy(path: Path, facts: Iterable[tuple[str, Fact]], snapshots: Snapshots) -> None:
    with closing(sqlite3.connect(path)) as connection:
        ledger.write(connection, facts, snapshots.values())


def _without_the_code(snapshots: Snapshots) -> Snapshots:
    """Leaves out the code and the passwords. A pairing stays, since it is only a digest of a secret."""
    kept = preferences_in(snapshots)
    had_a_code = bool(kept.code) or kept.code_left_out
    kept = replace(kept, code=(), removed_code=(), wrong_codes=0, passwords={}, code_left_out=had_a_code)
    return {**snapshots, kept.name: kept}


def with_the_lock_in_force(backup: Snapshots, present: Snapshots, same_box: bool = False) -> Snapshots:
    """Returns the backup's snapshots, changed so that restoring them cannot weaken the present lock.

    Unless it is the `same_box` on a new card, it keeps its own id, so that no two boxes share one.
    """
    ours, theirs = preferences_in(present), preferences_in(backup)
    if not (ours.code or ours.removed_code):
        return backup if same_box else {**backup, theirs.name: replace(theirs, box_id=ours.box_id)}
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
    ours, theirs = preferences_in(present), preferences_in(backup)
    fields = ("overrides", "sections", "passwords", "stick", "last_copy", "last_day")
    equipment = {field: getattr(ours, field) for field in fields}
    phones = (asked_by,) if theirs.code and not ours.code else ours.phones  # a first code ends other pairings
    return {**backup, theirs.name: replace(theirs, phones=phones, code_left_out=False, **equipment)}


def with_this_phone(backup: Snapshots, phone: Phone) -> Snapshots:
    """Adds the phone that restores a whole box to those that were paired with it."""
    theirs = preferences_in(backup)
    return {**backup, theirs.name: replace(theirs, phones=tuple(dict.fromkeys((*theirs.phones, phone))))}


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


def preferences_in(snapshots: Snapshots) -> Preferences:
    kept = snapshots.get(Preferences.name)
    return kept if isinstance(kept, Preferences) else Preferences()
