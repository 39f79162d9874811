"""Decodes text that a person wrote, however their editor saved it."""

import unicodedata

import chardetng_py
import webencodings

from shutbox.core.errors import UserError
from shutbox.core.language import _

MAX_BYTES = 1024 * 1024
# This maps Python's names for some encodings to the names that the web uses.
LABELS = {"cp874": "windows-874", "mac-roman": "macintosh", "macroman": "macintosh", "latin-1": "latin1"}


def check_size(raw: bytes, called: str) -> None:
    """Raises a `UserError` if a file is too large to be a list or settings. `called` names the file."""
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
