"""Finds the sound rows in a file whose first page, or whose tree of pages, is damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from types import NoneType
from typing import Any

from shutbox.core.folders import created_private
from shutbox.storage import rows, schema
from shutbox.storage.rows import UNCHECKED, Content, FactRow, SnapshotRow

PAGE = 4096
TABLE_LEAF = 13  # a page's first byte, in SQLite's file format
UNREADABLE = (sqlite3.Error, UnicodeDecodeError, MemoryError)


def salvage(damaged: Path, scratch: Path, found: sqlite3.Connection) -> None:
    """Writes them to `found`. A row with no checksum is of format 1."""
    snapshots, most_ids = [], damaged.stat().st_size
    for id, *stored in _every_row(damaged, scratch):
        if id > most_ids:  # in format 1, which has no checksum to say that the id is damaged
            continue
        if stored[0] is None:  # a fact's id is kept as the row's, and not in its column
            _, version, game, kind, details, clock, board, score, amends, checksum = stored
            if type(clock) in (int, NoneType) and type(checksum) in (int, NoneType):
                crc = UNCHECKED if checksum is None else checksum - id - (clock or 0)
                if rows.sound_fact(
                    content := Content(version, game, kind, details, board, score, amends, crc)
                ):
                    rows.insert_fact(found, FactRow(id, clock, content))
        else:
            snapshots.append(stored[:5])
    last = rows.last_id(found)
    whole = (SnapshotRow(*(row if row[4] is not None else [*row[:3], last, UNCHECKED])) for row in snapshots)
    for row in sorted(filter(rows.sound_snapshot, whole), key=lambda row: row.last_fact):  # the newest wins
        rows.insert_snapshot(found, row._replace(crc=schema.crc(*row[:-1])))


def _every_row(damaged: Path, scratch: Path) -> Iterator[Any]:
    """SQLite is given a copy under a new first page, and told that each page in turn is a whole table."""
    with closing(sqlite3.connect(created_private(scratch))) as blank:
        blank.execute(f"CREATE TABLE page ({', '.join(f'c{column}' for column in range(10))})")
    leaves = []
    with damaged.open("rb") as old, scratch.open("r+b") as copy:
        copy.seek(28)
        copy.write(bytes(4))  # the number of pages, which SQLite then takes from the file's size
        for number in range(2, damaged.stat().st_size // PAGE + 1):
            old.seek(copy.seek((number - 1) * PAGE))
            copy.write(page := old.read(PAGE))
            leaves += [number] * (page[0] == TABLE_LEAF)
    with closing(sqlite3.connect(scratch, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        connection.text_factory = lambda text: text.decode(errors="replace")
        for number in leaves:
            connection.execute("PRAGMA writable_schema = ON")
            connection.execute("UPDATE sqlite_master SET rootpage = ?", (number,))
            connection.execute("PRAGMA writable_schema = RESET")
            with suppress(*UNREADABLE):
                yield from connection.execute(
                    f"SELECT rowid, * FROM page -- {number}"
                )  # not a cached statement
