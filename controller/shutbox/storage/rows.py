"""Rows as they are stored, and whether one is sound: by its checksum, and by what it says."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from shutbox.core.batches import Snapshot
from shutbox.core.facts.common import Fact
from shutbox.core.facts.decoding import decode
from shutbox.core.facts.shut import Scored
from shutbox.games.liars.snapshot import LiarsSnapshot
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.settings.preferences import Preferences
from shutbox.storage import schema

SNAPSHOTS: dict[str, type[Snapshot]] = {
    each.name: each for each in (Preferences, ShutSnapshot, LiarsSnapshot)
}
UNCHECKED = -1  # in the place of a checksum, for format 1, which had none


class Content(NamedTuple):
    """A fact without its id and time, so that two which say the same need only be checked once."""

    version: int
    game: str
    kind: str
    details: str
    board: str | None
    score: int | None
    amends: int | None
    crc: int

    @classmethod
    def of(cls, game: str, fact: Fact, amends: int | None = None) -> "Content":
        board, score = (
            (fact.leaderboard, fact.score) if isinstance(fact, Scored) and fact.leaderboard else (None, None)
        )
        values = schema.FACT_VERSION, game, fact.kind, json.dumps(fact.details()), board, score, amends
        return cls(*values, schema.crc(*values))


class FactRow(NamedTuple):
    id: int
    clock: int | None
    content: Content


class SnapshotRow(NamedTuple):
    name: str
    version: int
    value: str
    last_fact: int
    crc: int

    @classmethod
    def of(cls, snapshot: Snapshot, last_fact: int) -> "SnapshotRow":
        values = snapshot.name, snapshot.version, snapshot.encode().decode(), last_fact
        return cls(*values, schema.crc(*values))


def content_columns(connection: sqlite3.Connection) -> str:
    """For a SELECT. The stored checksum has the id and the time added in."""
    crc = "checksum - id - ifnull(clock, 0)" if _has_checksums(connection) else UNCHECKED
    return f"version, game, kind, details, board, score, amends, {crc}"


def snapshot_columns(connection: sqlite3.Connection) -> str:
    rest = (
        "last_fact, checksum"
        if _has_checksums(connection)
        else f"(SELECT ifnull(max(id), 0) FROM facts), {UNCHECKED}"
    )
    return f"name, version, value, {rest}"


def sound_fact(content: tuple[object, ...]) -> Fact | None:
    """Of a `Content`, or a plain tuple like one."""
    _, game, kind, details, board, score, _, crc = content
    if crc not in (UNCHECKED, schema.crc(*content[:-1])):
        return None
    fact = decode(game, kind, details)  # type: ignore[arg-type]
    return None if board is not None and not (isinstance(fact, Scored) and fact.score == score) else fact


def select(connection: sqlite3.Connection, where: str, *values: object) -> Iterator[tuple[int, Fact]]:
    """Those that are sound, each with its id."""
    for row in connection.execute(
        f"SELECT id, {content_columns(connection)} FROM facts WHERE {where}", values
    ):
        if (fact := sound_fact(row[1:])) is not None:
            yield row[0], fact


def sound_snapshot(row: SnapshotRow) -> Snapshot | None:
    if row.crc not in (UNCHECKED, schema.crc(*row[:-1])) or type(row.last_fact) is not int:
        return None
    try:
        return SNAPSHOTS[row.name].decode(row.version, row.value.encode())
    except Exception:  # noqa: BLE001 - whatever is stored, the box must start
        return None


def insert_fact(connection: sqlite3.Connection, row: FactRow) -> None:
    version, game, kind, details, board, score, amends, _ = row.content
    checksum = schema.crc(*row.content[:-1]) + row.id + (row.clock or 0)
    values = row.id, version, game, kind, details, row.clock, board, score, amends, checksum
    connection.execute("REPLACE INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def insert_snapshot(connection: sqlite3.Connection, row: SnapshotRow) -> None:
    connection.execute("REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", row)


def last_id(connection: sqlite3.Connection) -> int:
    last: int = connection.execute("SELECT ifnull(max(id), 0) FROM facts").fetchone()[0]
    return last


def _has_checksums(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA user_version").fetchone()[0] > 1)
