"""What a backup holds besides the records: the box's settings, its name and its Wi-Fi country."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from msgspec import MsgspecError, Struct, json

from shutbox.core.values import replace
from shutbox.storage import rows, schema


class BoxDetails(Struct, frozen=True):
    """The box's settings, name and Wi-Fi country. A backup from an early release has none of them."""

    settings: str | None = None  # This is the text of the settings file.
    name: str = ""
    country: str = ""


def write_details(backup: Path, details: BoxDetails) -> None:
    """Stores the details in a backup, without the passwords that are in the settings."""
    from shutbox.settings.writing import without_passwords  # The box starts sooner without tomlkit.

    if details.settings:
        details = replace(details, settings=without_passwords(details.settings))

    text = json.encode(details).decode()
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("CREATE TABLE IF NOT EXISTS box (details TEXT, checksum INTEGER)")
        connection.execute("DELETE FROM box")
        connection.execute("INSERT INTO box VALUES (?, ?)", (text, rows.crc(text)))


def read_details(backup: Path) -> BoxDetails:
    """Returns a backup's details. Missing or damaged ones are empty, since the records do not need them."""
    with (
        suppress(sqlite3.Error, MsgspecError, TypeError),
        closing(schema.open_as_stored(backup)) as connection,
    ):
        text, checksum = connection.execute("SELECT details, checksum FROM box").fetchone()
        if checksum == rows.crc(text):
            return json.decode(text, type=BoxDetails)
    return BoxDetails()
