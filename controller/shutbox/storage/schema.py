"""Opens the database, and brings an older one up to date."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from zlib import crc32

from msgspec import msgpack

from shutbox.core.folders import created_private

APPLICATION_ID = 0x53484258  # "SHBX"
FACT_VERSION = 1
LONGEST_ROW = 1024 * 1024  # bytes. A row of ours is a hundred times shorter

# The nth script takes a database from version n to n + 1. A released script never changes.
MIGRATIONS = [
    f"""
    PRAGMA application_id = {APPLICATION_ID};
    CREATE TABLE facts (
        id INTEGER PRIMARY KEY,
        version INTEGER NOT NULL,
        game TEXT NOT NULL,
        kind TEXT NOT NULL,
        details TEXT NOT NULL,
        clock INTEGER,
        board TEXT,
        score INTEGER,
        amends INTEGER REFERENCES facts
    );
    CREATE INDEX boards ON facts (board, score, id) WHERE board IS NOT NULL;
    CREATE INDEX amendments ON facts (amends) WHERE amends IS NOT NULL;
    CREATE TABLE snapshots (name TEXT PRIMARY KEY, version INTEGER NOT NULL, value TEXT NOT NULL);
    """,
    # Format 1 deleted a fact to erase it. Now no id is missing, so that a lost one can be told.
    """
    ALTER TABLE facts ADD COLUMN checksum INTEGER;
    ALTER TABLE snapshots ADD COLUMN last_fact INTEGER;
    ALTER TABLE snapshots ADD COLUMN checksum INTEGER;
    WITH RECURSIVE ids (id) AS (SELECT max(id) FROM facts UNION ALL SELECT id - 1 FROM ids WHERE id > 1)
    INSERT OR IGNORE INTO facts (id, version, game, kind, details)
        SELECT id, 1, '', 'erased', '{}' FROM ids WHERE id IS NOT NULL;
    UPDATE facts SET checksum = id + ifnull(clock, 0)
        + crc(version, game, kind, details, board, score, amends);
    UPDATE snapshots SET last_fact = (SELECT ifnull(max(id), 0) FROM facts);
    UPDATE snapshots SET checksum = crc(name, version, value, last_fact);
    """,
    # Format 2 would take the league's facts for damage.
    "CREATE INDEX league ON facts (kind) WHERE game = 'league';",
    # Format 3 would take the phones' facts, and lost matches, for damage.
    "CREATE INDEX phones ON facts (id) WHERE kind = 'phone';",
]


class TooNewError(sqlite3.OperationalError):
    """A later release wrote this file. It is left as it is."""


def is_damage(error: BaseException) -> bool:
    """As against a disk that is full, read-only or busy, where the file itself is sound."""
    # A missing table is SQLITE_ERROR, and text that is not UTF-8 is Python's own error, with no code.
    garbled = getattr(error, "sqlite_errorname", "") == "SQLITE_ERROR" or str(error).startswith(
        "Could not decode"
    )
    return garbled or type(error) in (sqlite3.DatabaseError, sqlite3.DataError, sqlite3.IntegrityError)


def crc(*values: object) -> int:
    """Of values and their types."""
    return crc32(msgpack.encode(values))


def open_to_write(path: Path) -> sqlite3.Connection:
    # The store's thread uses it, and the main thread closes it.
    connection = sqlite3.connect(created_private(path), timeout=1, check_same_thread=False)
    try:
        version_of(connection)
        check_ids(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(
            "PRAGMA synchronous = FULL"
        )  # in WAL, anything less can lose a commit to a power cut
        migrate(connection)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def migrate(connection: sqlite3.Connection, to: int = len(MIGRATIONS)) -> None:
    connection.create_function("crc", -1, crc)
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for number, script in enumerate(MIGRATIONS[version:to], version + 1):
        connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")


def open_to_read(path: Path) -> sqlite3.Connection:
    try:
        return _to_read(path, "mode=ro")
    except sqlite3.OperationalError:  # on a full or read-only disk, WAL cannot make its index file
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:  # `immutable` would overlook the commits in it
            return _to_read(path, "mode=rw", index_in_memory=True)
        return _to_read(path, "mode=ro&immutable=1")


def check_ids(connection: sqlite3.Connection) -> None:
    """Format 1 deleted erased facts, and its migration fills each gap. So one high id could fill the card."""
    if connection.execute("PRAGMA user_version").fetchone()[0] == 1:
        (too_many_gaps,) = connection.execute("SELECT max(id) > 2 * count(*) FROM facts").fetchone()
        if too_many_gaps:
            raise sqlite3.DatabaseError("most of its facts are missing")


def check_structure(connection: sqlite3.Connection) -> None:
    """Reads the whole file, and compares each index with its table."""
    (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise sqlite3.DatabaseError(finding)


def _to_read(path: Path, options: str, index_in_memory: bool = False) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True, timeout=1)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_ROW)
    try:
        if index_in_memory:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        if version_of(connection) == 0:
            raise sqlite3.DatabaseError("it holds no records")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def version_of(connection: sqlite3.Connection) -> int:
    try:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        tables = _tables(connection)
    except (UnicodeDecodeError, MemoryError):  # SQLite's own message quotes the damage, or a size is absurd
        raise sqlite3.DatabaseError("its tables are garbled") from None
    if version and connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not a shutbox database")
    latest = len(MIGRATIONS)
    # Every format changes a table. So known tables, under a number that is one bit out, are damage.
    if version > latest and not any(
        (version ^ known).bit_count() == 1 and tables == _tables_of(known) for known in range(1, latest + 1)
    ):
        raise TooNewError(f"its format is version {version}, and this shutbox reads up to {latest}")
    if not 0 <= version <= latest or tables != _tables_of(version):
        raise sqlite3.DatabaseError(f"its tables are not those of format {version}")
    return version


def _tables(connection: sqlite3.Connection) -> list[tuple[object, ...]]:
    """Without any index or view that someone has added for queries of their own."""
    ours = "name IN ('facts', 'snapshots', 'boards', 'amendments', 'league', 'phones')"
    return connection.execute(
        f"SELECT type, name, tbl_name, sql FROM sqlite_master WHERE {ours} ORDER BY 2"
    ).fetchall()


@cache
def _tables_of(version: int) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(":memory:")) as connection:
        migrate(connection, version)
        return _tables(connection)
