"""Writes facts and snapshots, and reads back what the box needs."""

import json
import sqlite3
import time
from collections.abc import Iterable

from shutbox.facts import PLACES, Batch, HighScore, Record
from shutbox.records.schema import FACT_VERSION

# A corrected turn drops off its board, and the latest initials replace the player's name.
BOARD = """
    SELECT id, json_extract(details, '$.player'), score,
        (SELECT json_extract(details, '$.initials') FROM facts
            WHERE amends = turn.id AND kind = 'initials' ORDER BY id DESC LIMIT 1)
    FROM facts AS turn
    WHERE board = ? AND NOT EXISTS (SELECT 1 FROM facts WHERE amends = turn.id AND kind = 'correction')
    ORDER BY score, id LIMIT ?
"""


def write(connection: sqlite3.Connection, batches: Iterable[Batch]) -> None:
    import msgspec  # here, so that it loads on the store's thread and not before the first picture

    snapshots: dict[str, object] = {}
    with connection:
        for batch in batches:
            snapshots |= batch.snapshots
            for game, fact in batch.facts:
                _append(connection, game, fact)
        rows = [
            (name, FACT_VERSION, msgspec.json.encode(value).decode()) for name, value in snapshots.items()
        ]
        connection.executemany("REPLACE INTO snapshots VALUES (?, ?, ?)", rows)


def snapshots(connection: sqlite3.Connection) -> dict[str, bytes]:
    """As bytes, so that one which is garbled does not take the others with it."""
    return dict(connection.execute("SELECT name, CAST(value AS BLOB) FROM snapshots"))


def high_scores(connection: sqlite3.Connection, board: str) -> tuple[HighScore, ...]:
    rows = connection.execute(BOARD, (board, PLACES)).fetchall()
    latest = _latest(connection, "turn") if rows else None
    return tuple(
        HighScore(fact, signed or name, score, bool(signed), fact == latest)
        for fact, name, score, signed in rows
    )


def _append(connection: sqlite3.Connection, game: str, fact: Record) -> None:
    if fact.kind == "initials removed":  # the one thing that is ever erased
        connection.execute(
            "DELETE FROM facts WHERE amends = ? AND kind = 'initials'", (fact.details["fact"],)
        )
    amends = _latest(connection, fact.amends) if fact.amends else None
    score = fact.details["score"] if fact.board else None
    row = (
        FACT_VERSION,
        game,
        fact.kind,
        json.dumps(fact.details),
        int(time.time()),
        fact.board,
        score,
        amends,
    )
    connection.execute("INSERT INTO facts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def _latest(connection: sqlite3.Connection, kind: str) -> int | None:
    row = connection.execute(
        "SELECT id FROM facts WHERE kind = ? ORDER BY id DESC LIMIT 1", (kind,)
    ).fetchone()
    return row[0] if row else None
