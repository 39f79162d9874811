"""Makes a valid database from a damaged one and its backup, keeping every row that is valid in either."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from shutbox.core.facts.common import Erased, Lost
from shutbox.games.catalog import CATALOG
from shutbox.rules.seats import BOX_ID
from shutbox.storage import derived, rows, schema
from shutbox.storage.id_migration import give_players_ids
from shutbox.storage.rows import FactRow, NameRow, SnapshotRow
from shutbox.storage.salvage import every_row

CALLED = {
    **{id: game.snapshot_called for id, game in CATALOG.items()},
    "choices": "The lock, the phones and the sound",
}


class Losses(Struct):
    """What a repair could not recover."""

    facts: list[int] = field(default_factory=list)  # their ids
    after_fact: int | None = None  # if any after this one may have gone too
    names: int = 0  # how many players have lost theirs
    snapshots: dict[str, str] = field(default_factory=dict)  # what became of each

    def __bool__(self) -> bool:
        return bool(self.facts or self.names or self.snapshots) or self.after_fact is not None

    def __str__(self) -> str:
        runs = [
            [id for _, id in run] for _, run in groupby(enumerate(self.facts), lambda pair: pair[1] - pair[0])
        ]
        ids = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:5])
        said = [f"Lost from the history: fact {ids}{' and more' * (len(runs) > 5)}."] if runs else []
        said += [] if self.after_fact is None else [f"Any play after fact {self.after_fact} is lost."]
        said += [f"Names lost: {self.names}. Rename the players who begin with ?."] if self.names else []
        said += [f"{CALLED[name]} {outcome}." for name, outcome in self.snapshots.items()]
        return " ".join(said) or "Nothing was lost."


def repair(damaged: Path, backup: Path | None, target: Path) -> Losses:
    """Writes `target`, and changes neither source. A disk that is full or failing raises its error."""
    scratch, losses = target.with_name(f"{target.name}-pages"), Losses()
    with closing(schema.open_to_write(target)) as new, new:
        try:
            newer = _copy_rows(every_row(damaged, scratch), damaged, new)
            older = _copy_rows(every_row(backup, scratch), backup, new) if backup else {}
        finally:
            scratch.unlink(missing_ok=True)
        has_ids = new.execute("SELECT 1 FROM facts WHERE version = ?", (rows.FACT_VERSION,)).fetchone()
        if has_ids:  # then the ids that an older fact's names would have are not known
            new.execute("DELETE FROM facts WHERE version != ?", (rows.FACT_VERSION,))
        last = max([rows.last_id(new), *(row.last_fact for row in (*newer.values(), *older.values()))])
        losses.facts = [id for id in range(1, last + 1) if not _has_fact(new, id)]
        for id in losses.facts:
            FactRow.of(id, "", Lost()).write(new)
        for name in rows.SNAPSHOTS:
            row = max(
                filter(None, (newer.get(name), older.get(name))), key=lambda row: row.last_fact, default=None
            )
            if row is not newer.get(name, False):
                losses.snapshots[name] = "went back to the backup" if row else "had to start afresh"
            if row:
                row.write(new)
        if not has_ids:
            give_players_ids(new)
        for name, game in CATALOG.items():
            if game.catch_up and name in losses.snapshots and last:
                _catch_up(new, name)
                losses.snapshots[name] = "were worked out again from the history"
        derived.rebuild(new)
        unnamed = "SELECT player FROM seats EXCEPT SELECT id FROM players EXCEPT SELECT ?"
        losses.names = len(new.execute(unnamed, (BOX_ID,)).fetchall())
        losses.after_fact = None if newer else last  # with no snapshot, nothing says how far play had got
        new.commit()
        new.execute("PRAGMA journal_mode = DELETE")  # one file, to be moved into place
    return losses


def _copy_rows(
    found: Iterable[tuple[Any, ...]], source: Path, new: sqlite3.Connection
) -> dict[str, SnapshotRow]:
    """Copies the valid facts and names that are still missing, and returns the newest valid snapshots."""
    snapshots, last = list[SnapshotRow](), 0
    for id, *columns in found:
        if columns[0] is None:  # a fact's id is kept as the rowid, and not in its column
            fact = FactRow(id, *columns[1:])
            # Format 1 has no checksum to show that an id is damaged, but it cannot exceed the file's size.
            if (
                fact.checksum is None
                and isinstance(fact.clock, int | None)
                and 0 < id <= source.stat().st_size
            ):
                fact = fact.with_checksum()
            # An erased signature replaces any stale copy of that signature.
            least_version = (
                fact.version + 1 if fact.kind == Erased.kind and fact.version in (1, 2) else fact.version
            )
            if not _has_fact(new, id, least_version) and fact.decode_if_valid():
                fact.write(new)
                last = max(last, id)
        elif (name := NameRow(*columns[:4])).is_valid:
            if not new.execute(
                "SELECT 1 FROM players WHERE id = ? AND last_fact >= ?", (name.id, name.last_fact)
            ).fetchone():
                rows.write_names(new, {name.id: name.name}, name.last_fact)
        else:
            snapshots.append(SnapshotRow(*columns[:5]))
    of_format_1 = (
        SnapshotRow(*row[:3], last, rows.crc(*row[:3], last)) for row in snapshots if row.checksum is None
    )
    valid = [row for row in (*snapshots, *of_format_1) if row.decode_if_valid()]
    valid.sort(key=lambda row: (row.last_fact, row.version), reverse=True)
    return {row.name: row for row in reversed(valid)}


def _has_fact(connection: sqlite3.Connection, id: int, version: object = 0) -> bool:
    return bool(
        connection.execute("SELECT 1 FROM facts WHERE id = ? AND version >= ?", (id, version)).fetchone()
    )


def _catch_up(connection: sqlite3.Connection, game: str) -> None:
    """Plays the later facts onto a game's snapshot, or all of them if there is none."""
    since = next((row.last_fact for row in rows.snapshot_rows(connection) if row.name == game), 0)
    kept, catch_up = rows.valid_snapshots(connection).get(game), CATALOG[game].catch_up
    assert catch_up
    later = rows.select(connection, "id > ? AND +game IN (?, 'league') ORDER BY id", since, game)
    for each in catch_up(kept, (fact for _, fact in later)):
        if (row := SnapshotRow.of(each, rows.last_id(connection))).decode_if_valid():
            row.write(connection)
            break
