"""Checks a whole database. Each check raises DatabaseError if it finds damage."""

import sqlite3

from shutbox.core.batches import Snapshot
from shutbox.storage import rows, schema


def check(connection: sqlite3.Connection) -> None:
    """Checks the file's structure, and every fact, name and snapshot in it."""
    schema.check_structure(connection)
    snapshots(connection)
    if not all(rows.NameRow(*row).is_valid for row in connection.execute("SELECT * FROM players")):
        raise sqlite3.DatabaseError("a player's name is garbled")
    valid = sum(
        row.version == rows.FACT_VERSION and bool(row.decode_if_valid())
        for row in rows.fact_rows(connection, "1")
    )
    if invalid := rows.last_id(connection) - valid:
        raise sqlite3.DatabaseError(f"{invalid} of its facts are garbled or missing")


def snapshots(connection: sqlite3.Connection) -> dict[str, Snapshot]:
    """Returns every snapshot, or raises DatabaseError if one is damaged."""
    found, last = rows.valid_snapshots(connection), rows.last_id(connection)
    for row in rows.snapshot_rows(connection):
        if row.name not in found or row.last_fact > last:
            raise sqlite3.DatabaseError(f"its snapshot {row.name!r} is garbled, or ahead of the facts")
    return found
