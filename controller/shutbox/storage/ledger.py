"""Writes facts and snapshots, each batch together or not at all."""

import sqlite3
import time
from collections.abc import Iterable
from itertools import takewhile

from shutbox.core.batches import Snapshot
from shutbox.core.facts.common import Erased, Fact, TurnEnded
from shutbox.core.facts.shut import InitialsRemoved, RollCorrected, Signed
from shutbox.storage import rows
from shutbox.storage.rows import Content, FactRow, SnapshotRow


def write(
    connection: sqlite3.Connection, facts: Iterable[tuple[str, Fact]], snapshots: Iterable[Snapshot]
) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")  # `shutbox players` may be writing too
        last = rows.last_id(connection)
        for game, fact in facts:
            if isinstance(fact, InitialsRemoved):
                _erase_initials(connection, fact.fact)
            amends, last = _amended_by(fact, connection), last + 1
            rows.insert_fact(connection, FactRow(last, int(time.time()), Content.of(game, fact, amends)))
        for snapshot in snapshots:
            rows.insert_snapshot(connection, SnapshotRow.of(snapshot, last))


def amends_latest_turn(fact: Fact) -> bool:
    return (isinstance(fact, Signed) and not fact.turn) or (
        isinstance(fact, RollCorrected) and fact.reopens_turn
    )


def _erase_initials(connection: sqlite3.Connection, turn: int) -> None:
    """The one thing that is ever erased."""
    query = "SELECT id FROM facts WHERE amends = ? AND kind = ?"
    for (id,) in connection.execute(query, (turn, Signed.kind)).fetchall():
        rows.insert_fact(connection, FactRow(id, None, Content.of("", Erased())))


def latest_turns(connection: sqlite3.Connection, count: int) -> list[int]:
    """The latest first, and none from before a fact that was lost."""
    query = """
        SELECT id, kind FROM facts WHERE game != 'liars' AND kind IN ('turn', 'lost') ORDER BY id DESC LIMIT ?
    """
    found = connection.execute(query, (count,)).fetchall()
    return [id for id, _ in takewhile(lambda row: row[1] == TurnEnded.kind, found)]


def _amended_by(fact: Fact, connection: sqlite3.Connection) -> int | None:
    if amends_latest_turn(fact):
        return next(iter(latest_turns(connection, 1)), None)
    return fact.turn if isinstance(fact, Signed) else None
