"""Text files that a person wrote, however their editor saved them."""

import os
import unicodedata
from pathlib import Path

from shutbox.common.errors import UserError

MAX_BYTES = 1024 * 1024
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from None
    return as_text(raw, str(path))


def as_text(raw: bytes, path: str) -> str:
    if len(raw) > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of 1 MiB. Check that it is the right file.")
    if raw and not any(raw):
        raise UserError(
            f"{path} holds only zeros, as a power cut can leave a file. Replace it, or delete it."
        )
    text = raw.decode() if raw.isascii() and all(raw) else _decoded(raw)
    if "\0" in text:
        raise UserError(f"{path} is not a text file. Save it as plain text, or a spreadsheet as CSV.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)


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


def _decoded(raw: bytes) -> str:
    from charset_normalizer import from_bytes  # it takes 3 MiB, and most settings files are ASCII

    # It ranks readings by how like prose they are, which garbles a short file with an emoji in it.
    readings = from_bytes(raw, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    return max(map(str, readings), key=_share_of_ascii, default="\0")


def _share_of_ascii(text: str) -> float:
    return len(text.replace("\0", "").encode("ascii", "ignore")) / (len(text) or 1)
