"""Reads users' files within a size limit, and writes files so that a power cut cannot leave half of one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shutbox.core.errors import UserError
from shutbox.core.folders import created_private
from shutbox.core.text import MAX_BYTES, decode


def read_bytes(path: Path) -> bytes:
    """Reads one byte more than the limit at most, so that the caller can refuse a large file quickly."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        cure = (
            "Use sudo, or check its permissions" if isinstance(error, PermissionError) else "Check its name"
        )
        raise UserError(f"{path} cannot be read ({error.strerror}). {cure}.") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))[0]


def write_text(path: Path, text: str) -> None:
    """Replaces a file that holds no secret. It keeps its group and its mode."""
    path = path.resolve()
    with replacing(path) as unfinished:
        unfinished.write_text(text, "utf-8")
        unfinished.chmod(path.stat().st_mode if path.exists() else 0o644)
        with suppress(OSError, AttributeError):  # a new file, another's group, or Windows
            os.chown(unfinished, -1, path.stat().st_gid)


def write_private_text(path: Path, text: str, group: str | None = None) -> None:
    """Replaces a file, so that only its owner can read it, and `group` too if this system has that group."""
    path = path.resolve()
    owner = (path if path.exists() else path.parent).stat().st_uid
    with replacing(path) as unfinished:
        unfinished.write_text(text, "utf-8")
        with suppress(OSError, AttributeError):  # Only root can give a file away, and Windows has no owners.
            os.chown(unfinished, owner, -1)
        if group:
            with suppress(OSError, LookupError):
                shutil.chown(unfinished, group=group)
                unfinished.chmod(0o640)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty private file, which then replaces `path`. A power cut leaves the old one or the new."""
    unfinished = path.with_name(f"{path.name}.part")
    try:
        unfinished.unlink(missing_ok=True)
        with created_private(unfinished).open("r+b") as file:
            yield unfinished
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    sync_directory(path.parent)


def sync_directory(path: Path) -> None:
    """Flushes a directory, so that a rename survives a power cut. It does nothing on Windows."""
    if not hasattr(os, "O_DIRECTORY"):
        return
    directory = os.open(path, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)
