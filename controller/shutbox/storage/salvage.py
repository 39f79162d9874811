"""Reads the rows of a damaged database one page at a time, so that a bad page hides no other."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from shutbox.core.folders import created_private
from shutbox.storage import schema

PAGE = 4096
TABLE_LEAF = 13  # a page's first byte, in SQLite's file format
UNREADABLE = (sqlite3.Error, UnicodeDecodeError, MemoryError)
COLUMNS = 10  # as many as the widest table has


def every_row(path: Path, scratch: Path) -> Iterator[tuple[Any, ...]]:
    """Yields each row of any table as its rowid and ten columns. The newest copy of a row comes first."""
    if not path.exists():
        return
    with_log = scratch.with_name(f"{scratch.name}-log")
    try:
        # Only opening it in the usual way reads its write-ahead log, which holds the latest play.
        with closing(schema.open_as_stored(path)) as original:
            with suppress(*UNREADABLE):  # the index is a second copy of the names
                names = original.execute("SELECT * FROM players INDEXED BY players_by_name WHERE name >= ''")
                yield from ((0, *row, *[None] * (COLUMNS - len(row))) for row in names)
            with closing(sqlite3.connect(created_private(with_log))) as copy:
                original.backup(copy)
        yield from _rows_by_page(with_log, scratch)
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise  # a full disk says nothing against the file, so the repair is tried again later
    finally:
        with_log.unlink(missing_ok=True)
    yield from _rows_by_page(path, scratch)


def _rows_by_page(damaged: Path, scratch: Path) -> Iterator[tuple[Any, ...]]:
    """SQLite is given a copy under a new first page, and told that each page in turn is a whole table."""
    scratch.unlink(missing_ok=True)
    with closing(sqlite3.connect(created_private(scratch))) as blank:
        blank.execute(f"CREATE TABLE page ({', '.join(f'c{column}' for column in range(COLUMNS))})")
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
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, schema.LONGEST_ROW)
        connection.text_factory = lambda text: text.decode(errors="replace")
        for number in leaves:
            connection.execute("PRAGMA writable_schema = ON")
            connection.execute("UPDATE sqlite_master SET rootpage = ?", (number,))
            connection.execute("PRAGMA writable_schema = RESET")
            for direction in (
                "ASC",
                "DESC",
            ):  # a bad row ends the query, so the rest are read from the far end
                with suppress(*UNREADABLE):
                    # The comment keeps the statement from being taken from the cache.
                    yield from connection.execute(
                        f"SELECT rowid, * FROM page ORDER BY rowid {direction} -- {number}"
                    )
                    break
