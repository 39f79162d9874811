"""What a backup holds besides the records: the box's settings, its name and its Wi-Fi country."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from msgspec import MsgspecError, Struct, json

from shutbox.core.values import replace
from shutbox.settings.writing import without_passwords
from shutbox.storage import rows, schema


class BoxDetails(Struct, frozen=True):
    """It is written with no password. A backup from an early release has none of it."""

    settings: str | None = None  # the file's text
    name: str = ""
    country: str = ""


def write_details(backup: Path, details: BoxDetails) -> None:
    text = json.encode(
        replace(details, settings=details.settings and without_passwords(details.settings))
    ).decode()
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("CREATE TABLE IF NOT EXISTS box (details TEXT, checksum INTEGER)")
        connection.execute("DELETE FROM box")
        connection.execute("INSERT INTO box VALUES (?, ?)", (text, rows.crc(text)))


def read_details(backup: Path) -> BoxDetails:
    """Returns empty details if they are missing or damaged, since the records are useful without them."""
    with (
        suppress(sqlite3.Error, MsgspecError, TypeError),
        closing(schema.open_as_stored(backup)) as connection,
    ):
        text, checksum = connection.execute("SELECT details, checksum FROM box").fetchone()
        if checksum == rows.crc(text):
            return json.decode(text, type=BoxDetails)
    return BoxDetails()
