"""Reads the rows of a damaged database one page at a time, so that a bad page hides no other."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from shutbox.core.folders import created_private
from shutbox.storage import schema

PAGE = 4096
TABLE_LEAF = 13  # In SQLite's file format, this is the first byte of a page that holds rows.
PAGE_COUNT_OFFSET = 28  # The file's header holds the number of pages here.
UNREADABLE = (sqlite3.Error, UnicodeDecodeError, MemoryError)
COLUMNS = 10  # The widest table has this many columns.


def every_row(path: Path, scratch: Path) -> Iterator[tuple[Any, ...]]:
    """Yields each row of any table as its rowid and ten columns. The newest copy of a row comes first."""
    if not path.exists():
        return
    with_log = scratch.with_name(f"{scratch.name}-log")
    try:
        # Only opening it in the usual way reads its write-ahead log, which holds the latest play.
        with closing(schema.open_as_stored(path)) as original:
            with suppress(*UNREADABLE):  # The index is a second copy of the names.
                names = original.execute("SELECT * FROM players INDEXED BY players_by_name WHERE name >= ''")
                for row in names:
                    padding = [None] * (COLUMNS - len(row))
                    yield (0, *row, *padding)
            with closing(sqlite3.connect(created_private(with_log))) as copy:
                original.backup(copy)
        yield from _rows_by_page(with_log, scratch)
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise  # The disk may only be full, so the repair is tried again later.
    finally:
        with_log.unlink(missing_ok=True)
    yield from _rows_by_page(path, scratch)


def _rows_by_page(damaged: Path, scratch: Path) -> Iterator[tuple[Any, ...]]:
    """Yields the rows of a copy of the file, by telling SQLite that each page in turn is a whole table."""
    leaves = _copy_under_a_new_schema(damaged, scratch)
    with closing(sqlite3.connect(scratch, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, schema.LONGEST_ROW)
        connection.text_factory = lambda text: text.decode(errors="replace")
        for number in leaves:
            connection.execute("PRAGMA writable_schema = ON")
            connection.execute("UPDATE sqlite_master SET rootpage = ?", (number,))
            connection.execute("PRAGMA writable_schema = RESET")
            # A bad row ends the query, so the remaining rows are then read from the other end.
            for direction in ("ASC", "DESC"):
                with suppress(*UNREADABLE):
                    # The comment keeps the statement from being taken from the cache.
                    yield from connection.execute(
                        f"SELECT rowid, * FROM page ORDER BY rowid {direction} -- {number}"
                    )
                    break


def _copy_under_a_new_schema(damaged: Path, scratch: Path) -> list[int]:
    """Copies a file with a new first page that defines one table. Returns the pages that hold rows."""
    scratch.unlink(missing_ok=True)
    columns = ", ".join(f"c{column}" for column in range(COLUMNS))
    with closing(sqlite3.connect(created_private(scratch))) as blank:
        blank.execute(f"CREATE TABLE page ({columns})")
    leaves = []
    with damaged.open("rb") as old, scratch.open("r+b") as copy:
        copy.seek(PAGE_COUNT_OFFSET)
        copy.write(bytes(4))  # SQLite then takes the number of pages from the file's size.
        old.seek(PAGE)
        copy.seek(PAGE)
        for number in range(2, damaged.stat().st_size // PAGE + 1):
            page = old.read(PAGE)
            copy.write(page)
            if page[0] == TABLE_LEAF:
                leaves.append(number)
    return leaves
