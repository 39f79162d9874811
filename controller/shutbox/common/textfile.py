"""Text files that a person wrote, however their editor saved them."""

import os
import unicodedata
from pathlib import Path

import chardetng_py
import webencodings

from shutbox.common.errors import UserError
from shutbox.common.language import _

MAX_BYTES = 1024 * 1024
# Python's names for some encodings, which the web calls something else.
LABELS = {"cp874": "windows-874", "mac-roman": "macintosh", "macroman": "macintosh", "latin-1": "latin1"}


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


def check_size(raw: bytes, called: str) -> None:
    if len(raw) > MAX_BYTES:
        raise UserError(
            _("{called} is larger than the limit of 1 MiB. Check that it is the right file.").format(
                called=called
            )
        )


def decode(raw: bytes, called: str, encoding: str | None = None) -> tuple[str, str]:
    """Decodes as a browser does, and returns the text and its encoding. A message calls the file `called`."""
    check_size(raw, called)
    if raw and not any(raw):
        raise UserError(
            f"{called} holds only zeros, as a power cut can leave a file. Replace it, or delete it."
        )
    try:
        label = encoding or chardetng_py.detect(raw, allow_utf8=True)
        text, used = webencodings.decode(raw, LABELS.get(label.lower().replace("_", "-"), label))
    except LookupError:
        examples = "utf-8, utf-16, windows-1252, windows-1250, macintosh"
        raise UserError(f'There is no encoding "{encoding}". Use one such as {examples}.') from None
    if "\0" in text:
        raise UserError(
            _("{called} is not a text file. Save it as UTF-8 text, or as CSV.").format(called=called)
        )
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text), used.name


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
