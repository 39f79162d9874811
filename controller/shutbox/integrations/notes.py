"""Keeps small private files beside the records, which say what the box must undo on other devices."""

import logging
from pathlib import Path
from typing import TypeVar

from msgspec import MsgspecError, json

from shutbox.core.files import replacing

T = TypeVar("T")

log = logging.getLogger(__name__)


def read_note(path: Path, kind: type[T]) -> T | None:
    """Returns the contents of a note, or None if the note is missing or damaged."""
    try:
        return json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, MsgspecError):
        log.warning("%s cannot be read, so it is ignored. The SD card may be wearing out.", path)
        return None


def write_note(path: Path, note: object, without_passwords: object = None) -> None:
    """Replaces a note, or logs why it cannot.

    On a disk that cannot keep a file private, such as a FAT stick, it writes `without_passwords` instead.
    """
    try:
        with replacing(path) as unfinished:
            others_can_read = unfinished.stat().st_mode & 0o077
            if others_can_read and without_passwords is not None:
                note = without_passwords
            unfinished.write_bytes(json.encode(note))
    except OSError as error:
        log.warning("%s cannot be written (%s). Free some space, or replace the card.", path, error.strerror)


def delete_note(path: Path) -> None:
    """Deletes a note, or logs why it cannot."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        log.warning("%s cannot be deleted (%s). Check the SD card.", path, error.strerror)
