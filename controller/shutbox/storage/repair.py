"""Makes a sound database from a damaged one and its backup, keeping every row that is sound in either."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path
from types import NoneType
from typing import Any

from shutbox.core.facts.common import Fact, Lost
from shutbox.games.shut.rebuilding import caught_up
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.storage import rows, schema
from shutbox.storage.rows import Content, FactRow, SnapshotRow
from shutbox.storage.salvage import UNREADABLE, salvage

GIVE_UP_AFTER = 1000  # ids in a row that no file can give, beyond the last that is known of
CALLED = {
    "shut": "The match and the chips",
    "liars": "Liar's Dice",
    "choices": "The lock, the phones and the sound",
}


@dataclass
class Losses:
    facts: list[int] = field(default_factory=list)  # their ids
    after_fact: int | None = None  # if any after this one may have gone too
    snapshots: dict[str, str] = field(default_factory=dict)  # what became of each

    def __bool__(self) -> bool:
        return bool(self.facts or self.snapshots) or self.after_fact is not None

    def __str__(self) -> str:
        runs = [
            [id for _, id in run] for _, run in groupby(enumerate(self.facts), lambda pair: pair[1] - pair[0])
        ]
        ids = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:5])
        said = [f"Lost from the history: fact {ids}{' and more' * (len(runs) > 5)}."] if runs else []
        said += [] if self.after_fact is None else [f"Any play after fact {self.after_fact} is lost."]
        said += [f"{CALLED[name]} {outcome}." for name, outcome in self.snapshots.items()]
        return " ".join(said) or "Nothing was lost."


def mend(damaged: Path, backup: Path, target: Path) -> Losses:
    """Neither source is changed. A disk that is full or failing raises its error."""
    with ExitStack() as files:
        found_at, pages_at = (target.with_name(f"{target.name}-{part}") for part in ("found", "pages"))
        for scratch in (found_at, pages_at):
            files.callback(scratch.unlink, missing_ok=True)
        new = files.enter_context(closing(schema.open_to_write(target)))
        salvaged = files.enter_context(closing(schema.open_to_write(found_at)))
        if damaged.exists():
            with salvaged:
                salvage(damaged, pages_at, salvaged)
        # Only opening it in the usual way reads its log too, which holds the latest play.
        sources = _open(damaged, files), salvaged, _open(backup, files)
        opened, found, older = map(_snapshot_rows, sources)
        newer = found | opened
        last_known = max((row.last_fact for row in (*newer.values(), *older.values())), default=0)
        losses = Losses()
        with new:
            _copy_facts(
                [source for source in sources if source], new, max(last_known, rows.last_id(salvaged)), losses
            )
            _copy_snapshots(newer, older, new, losses)
        if not newer:  # nothing says how far it had got
            losses.after_fact = rows.last_id(new)
        new.execute("PRAGMA journal_mode = DELETE")  # one file, to be moved into place
        return losses


def _open(path: Path, files: ExitStack) -> sqlite3.Connection | None:
    try:
        return files.enter_context(closing(schema.open_to_read(path))) if path.exists() else None
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise  # a full disk says nothing against the file: try again later
        return None


def _select(source: sqlite3.Connection, query: str, key: object) -> Any:
    with suppress(*UNREADABLE):
        return source.execute(query, (key,)).fetchone()
    return None


def _snapshot_rows(source: sqlite3.Connection | None) -> dict[str, SnapshotRow]:
    """The sound ones. They are sought without the index, which may be what is damaged."""
    query = source and f"SELECT {rows.snapshot_columns(source)} FROM snapshots WHERE +name = ? LIMIT 1"
    found = [_select(source, query, name) for name in rows.SNAPSHOTS] if source and query else []
    return {row.name: row for row in map(SnapshotRow._make, filter(None, found)) if rows.sound_snapshot(row)}


def _copy_facts(
    sources: Sequence[sqlite3.Connection], new: sqlite3.Connection, last_known: int, losses: Losses
) -> None:
    """One id at a time, so that a damaged page hides no other."""
    queries = [
        (each, f"SELECT clock, {rows.content_columns(each)} FROM facts WHERE id = ?") for each in sources
    ]
    missing: list[int] = []
    for id in count(1):
        copies = (row for source, query in queries if (row := _select(source, query, id)))
        if row := next(
            (row for row in copies if rows.sound_fact(row[1:]) and type(row[0]) in (int, NoneType)), None
        ):
            rows.insert_fact(new, FactRow(id, row[0], Content(*row[1:])))
            last_known = max(last_known, id)
        elif id > last_known + GIVE_UP_AFTER:
            break
        else:
            missing.append(id)
    losses.facts = [id for id in missing if id <= last_known]
    for id in losses.facts:
        rows.insert_fact(new, FactRow(id, None, Content.of("", Lost())))


def _copy_snapshots(
    newer: dict[str, SnapshotRow], older: dict[str, SnapshotRow], new: sqlite3.Connection, losses: Losses
) -> None:
    for name in rows.SNAPSHOTS:
        row = max(
            filter(None, (newer.get(name), older.get(name))), key=lambda row: row.last_fact, default=None
        )
        snapshot = row and rows.sound_snapshot(row)
        if row is not newer.get(name, False):
            losses.snapshots[name] = "went back to the backup" if row else "had to start afresh"
        if name in losses.snapshots and name == ShutSnapshot.name and rows.last_id(new):
            assert snapshot is None or isinstance(snapshot, ShutSnapshot)
            snapshot = caught_up(snapshot, _facts_after(row.last_fact if row else 0, new))
            losses.snapshots[name] = "were worked out again from the history"
        if snapshot:
            rows.insert_snapshot(new, SnapshotRow.of(snapshot, rows.last_id(new)))


def _facts_after(id: int, connection: sqlite3.Connection) -> Iterator[Fact]:
    return (
        fact for _, fact in rows.select(connection, "id > ? AND +game IN ('shut', 'league') ORDER BY id", id)
    )
