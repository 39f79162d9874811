"""Whether a whole database is sound. Each check raises DatabaseError if not."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Any

from shutbox.core.batches import Snapshot
from shutbox.core.facts.common import Fact
from shutbox.storage import rows, schema

MAX_DISTINCT, LONGEST_TO_KEEP = 2000, 500  # rows, and characters. Together they bound the memory


def check(connection: sqlite3.Connection) -> None:
    """Reads every row."""
    schema.check_ids(connection)
    schema.check_structure(connection)
    snapshots(connection)
    if unsound := sum(count for fact, _, count in tally(connection) if fact is None):
        raise sqlite3.DatabaseError(f"{unsound} of its facts are garbled")
    (count,) = connection.execute("SELECT count(*) FROM facts").fetchone()
    if count != rows.last_id(connection) and schema.version_of(connection) > 1:
        raise sqlite3.DatabaseError("some of its facts are missing")


def snapshots(connection: sqlite3.Connection) -> dict[str, Snapshot]:
    found, last = {}, rows.last_id(connection)
    query = f"SELECT {rows.snapshot_columns(connection)} FROM snapshots"
    for row in map(rows.SnapshotRow._make, connection.execute(query)):
        if (snapshot := rows.sound_snapshot(row)) is None or row.last_fact > last:
            raise sqlite3.DatabaseError(f"its snapshot {row.name!r} is garbled, or ahead of the facts")
        found[row.name] = snapshot
    return found


def tally(connection: sqlite3.Connection) -> Iterator[tuple[Fact | None, str, int]]:
    """Facts, each with its game and how many rows it stands for. A garbled one is None."""
    select = f"SELECT {rows.content_columns(connection)} FROM facts WHERE kind"
    text = (
        "details || game || kind || version || ifnull(board, '') || ifnull(score, '') || ifnull(amends, '')"
    )
    is_short = f"ifnull(length(CAST({text} AS BLOB)) <= {LONGEST_TO_KEEP}, 0)"
    for content in connection.execute(f"{select} IS 'turn' OR NOT {is_short}"):  # hardly two are alike
        yield rows.sound_fact(content), content[1], 1
    alike = Counter[Any]()
    for content in connection.execute(f"{select} IS NOT 'turn' AND {is_short}"):
        alike[content] += 1
        if len(alike) > MAX_DISTINCT:
            yield from ((rows.sound_fact(content), content[1], count) for content, count in alike.items())
            alike.clear()
    yield from ((rows.sound_fact(content), content[1], count) for content, count in alike.items())
