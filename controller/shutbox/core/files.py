"""Reads users' files within a size limit, and writes files so that a power cut cannot leave half of one."""

import os
from pathlib import Path

from shutbox.core.errors import UserError
from shutbox.core.text import MAX_BYTES, decode


def read_bytes(path: Path) -> bytes:
    """Reads one byte more than the limit at most, so that the caller can refuse a large file quickly."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))[0]


def write_text(path: Path, text: str) -> None:
    """A power cut leaves the old file or the new one, and never an empty one."""
    path = path.resolve()
    unfinished = path.with_name(f"{path.name}.part")
    with unfinished.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        unfinished.chmod(path.stat().st_mode if path.exists() else 0o644)
        os.fsync(file.fileno())
    unfinished.replace(path)
    sync_directory(path.parent)


def sync_directory(path: Path) -> None:
    """Makes a file's new name last. Windows cannot open a directory, so there it does nothing."""
    if not hasattr(os, "O_DIRECTORY"):
        return
    directory = os.open(path, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)
