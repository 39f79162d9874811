"""Reads and writes the rows of facts, snapshots and names, each of which has a checksum."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import msgpack

from shutbox.core.batches import Snapshot
from shutbox.core.facts import common, league
from shutbox.core.facts.common import Fact
from shutbox.core.facts.decoding import decode
from shutbox.core.facts.shut import Scored
from shutbox.core.values import replace
from shutbox.games.catalog import CATALOG
from shutbox.games.registration import GameSnapshot
from shutbox.rules.seats import PlayerId
from shutbox.settings.preferences import Preferences

SNAPSHOTS: dict[str, type[Snapshot]] = {
    Preferences.name: Preferences,
    **{id: game.snapshot for id, game in CATALOG.items()},
}
# The keys are the values of the `game` column.
FACT_MODULES = {"": common, league.GAME: league, **{id: game.facts for id, game in CATALOG.items()}}
FACT_VERSION = 2  # in version 1, facts held names in place of ids


def crc(*values: object) -> int:
    """Returns the CRC-32 of the encoded values."""
    return crc32(msgpack.encode(values))


class FactRow(NamedTuple):
    """Holds a row of the `facts` table."""

    id: int
    version: int
    game: str
    kind: str
    details: str
    clock: int | None
    board: str | None
    score: int | None
    amends: int | None
    checksum: int

    @classmethod
    def of(
        cls, id: int, game: str, fact: Fact, clock: int | None = None, amends: int | None = None
    ) -> "FactRow":
        """Returns the row that stores a fact."""
        board, score = None, None
        if isinstance(fact, Scored) and fact.leaderboard:
            board, score = fact.leaderboard, fact.score
        details = json.dumps(fact.details())
        return cls(id, FACT_VERSION, game, fact.kind, details, clock, board, score, amends, 0).with_checksum()

    def with_checksum(self) -> "FactRow":
        return self._replace(checksum=self._checksum())

    def decode_if_valid(self) -> Fact | None:
        """Returns the row's fact, or None if the row is damaged."""
        if not isinstance(self.clock, int | None) or self.checksum != self._checksum():
            return None
        if self.game not in FACT_MODULES:
            return None
        fact = decode(FACT_MODULES[self.game], self.kind, self.details)
        if self.board is None:
            return fact
        if isinstance(fact, Scored) and fact.score == self.score:
            return replace(fact, leaderboard=self.board)
        return None

    def write(self, connection: sqlite3.Connection) -> None:
        connection.execute("REPLACE INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", self)

    def _checksum(self) -> int:
        return crc(*self[1:5], *self[6:9]) + self.id + (self.clock or 0)


class SnapshotRow(NamedTuple):
    """Holds a row of the `snapshots` table."""

    name: str
    version: int
    value: str
    last_fact: int
    checksum: int

    @classmethod
    def of(cls, snapshot: Snapshot, last_fact: int) -> "SnapshotRow":
        """Returns the row that stores a snapshot, which reflects the facts up to `last_fact`."""
        values = snapshot.name, snapshot.version, snapshot.encode().decode(), last_fact
        return cls(*values, crc(*values))

    def decode_if_valid(self) -> Snapshot | None:
        """Returns the row's snapshot, or None if the row is damaged or cannot be understood."""
        if self.checksum != crc(*self[:-1]):
            return None
        try:
            return SNAPSHOTS[self.name].decode(self.version, self.value.encode())
        except Exception:  # noqa: BLE001 - whatever is stored, the box must start
            return None

    def write(self, connection: sqlite3.Connection) -> None:
        """Updates the row in place, which writes fewer pages than replacing it."""
        connection.execute(
            """INSERT INTO snapshots VALUES (:name, :version, :value, :last_fact, :checksum)
            ON CONFLICT (name) DO UPDATE
            SET version = :version, value = :value, last_fact = :last_fact, checksum = :checksum""",
            self._asdict(),
        )


class NameRow(NamedTuple):
    """Holds a row of the `players` table. Its `last_fact` tells a repair which of two copies is the newer."""

    id: PlayerId
    name: str
    last_fact: int
    checksum: int

    @property
    def is_valid(self) -> bool:
        return self.checksum == crc(*self[:-1])


def write_names(connection: sqlite3.Connection, names: Mapping[PlayerId, str], last_fact: int) -> None:
    """Stores the players' names, replacing any that they had."""
    values = ((id, name, last_fact, crc(id, name, last_fact)) for id, name in names.items())
    connection.executemany("REPLACE INTO players VALUES (?, ?, ?, ?)", values)


def fact_rows(connection: sqlite3.Connection, where: str, *values: Any) -> Iterator[FactRow]:
    """Yields the rows of facts that meet an SQL condition, whether or not they are valid."""
    return map(FactRow._make, connection.execute(f"SELECT * FROM facts WHERE {where}", values))


def select(connection: sqlite3.Connection, where: str, *values: Any) -> Iterator[tuple[int, Fact]]:
    """Yields the valid facts that meet a condition, each with its id."""
    for row in fact_rows(connection, where, *values):
        if (fact := row.decode_if_valid()) is not None:
            yield row.id, fact


def fact_at(connection: sqlite3.Connection, id: int | None) -> Fact | None:
    """Returns the fact with this id, or None if it is missing or damaged."""
    return dict(select(connection, "id = ?", id)).get(id or 0)


def snapshot_rows(connection: sqlite3.Connection) -> list[SnapshotRow]:
    return [*map(SnapshotRow._make, connection.execute("SELECT * FROM snapshots"))]


def valid_snapshots(connection: sqlite3.Connection) -> dict[str, Snapshot]:
    """Returns the undamaged snapshots, by name."""
    return {row.name: snapshot for row in snapshot_rows(connection) if (snapshot := row.decode_if_valid())}


def game_snapshots(connection: sqlite3.Connection) -> list[GameSnapshot]:
    """Returns the games' undamaged snapshots."""
    return [each for each in valid_snapshots(connection).values() if isinstance(each, GameSnapshot)]


def last_id(connection: sqlite3.Connection) -> int:
    """Returns the id of the latest fact, or 0 if there is none."""
    last: int = connection.execute("SELECT ifnull(max(id), 0) FROM facts").fetchone()[0]
    return last
