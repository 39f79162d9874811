"""Reads the cells of small tables from an Excel workbook, or from text with any usual separator."""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import NamedTuple, TypeAlias

from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.core.text import MAX_BYTES, check_size, decode

SEPARATORS = "\t;,|"
RULING = "-_=*.` "  # A cell that has only these characters counts as empty.
MAX_ROWS, MAX_COLUMNS, LONGEST_LINE = 2000, 50, 20_000
MAX_SHEETS = 60
MAX_LINES = 20_000  # This includes the empty lines.
# openpyxl keeps an object for each XML element, except those in the cells and their texts.
MAX_WORKBOOK_PARTS, MAX_ELEMENTS, MAX_KEPT_ELEMENTS = 200, 40_000, 10_000
ZIP, OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"

Rows: TypeAlias = dict[int, list[str]]  # The keys are the rows' numbers. Empty rows are left out.


class Sheet(NamedTuple):
    """Holds a sheet of a workbook, or the whole of a text file."""

    rows: Rows
    name: str = ""
    was_open: bool = True  # The workbook was saved with this sheet showing.
    separator: str | None = None  # Only text has a separator.


def read_sheets(
    raw: bytes, called: str, encoding: str | None, heading_width: Callable[[list[str]], int]
) -> tuple[list[Sheet], str | None]:
    """Returns at least one sheet, and for text its encoding.

    `heading_width` must return 0 for a row that is not a heading.
    """
    check_size(raw, called)
    if raw.startswith(ZIP):
        return _workbook_sheets(raw, called) or [Sheet({})], None
    if raw.startswith(OLD_EXCEL):
        raise UserError(_wrong_kind(called))
    text, encoding = decode(raw, called, encoding)
    if text.lstrip()[:11].upper() == "BEGIN:VCARD":
        raise UserError(_wrong_kind(called))
    # Excel can save a million empty rows after the last name.
    last_line_end = text.find("\n", len(text.rstrip(f"\n {SEPARATORS}")))
    if last_line_end >= 0:
        text = text[:last_line_end]
    if text.count("\n") > MAX_LINES:
        raise too_large(called)
    try:
        separator = _separator(text, called, heading_width)
        return [Sheet(_filled(_split(text, separator, called), called), separator=separator)], encoding
    except csv.Error:
        raise UserError(
            _("{called} has a quotation mark that is never closed. Save it again as CSV.").format(
                called=called
            )
        ) from None


def _wrong_kind(called: str) -> str:
    return _("{called} is not a list that the box can read. Send .xlsx or CSV, or paste the names.").format(
        called=called
    )


def too_large(called: str) -> UserError:
    """Returns the error for a list that is over one of the limits."""
    return UserError(
        _("{called} is too large for a list of names. Copy the names into a new file.").format(called=called)
    )


def _separator(text: str, called: str, heading_width: Callable[[list[str]], int]) -> str:
    """Returns the separator that splits a heading, or else most of the rows.

    A name may have a comma in it.
    """
    samples = {
        separator: list(islice((row for row in _split(text, separator, called) if any(row)), 50))
        for separator in SEPARATORS
    }
    widths = {separator: max(map(heading_width, rows), default=0) for separator, rows in samples.items()}
    if any(widths.values()):
        return max(widths, key=widths.__getitem__)
    splitting = (each for each, rows in samples.items() if 2 * sum(len(row) > 1 for row in rows) > len(rows))
    return next(splitting, SEPARATORS[0])


def _split(text: str, separator: str, called: str) -> Iterator[list[str]]:
    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            if len(line) > LONGEST_LINE:
                raise too_large(called)
            if line.lstrip('"').startswith("sep="):  # This is a hint for Excel, and not a row.
                yield "\n"
            else:
                yield line

    return (row[:MAX_COLUMNS] for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True))


def _filled(rows: Iterable[list[str]], called: str) -> Rows:
    filled: Rows = {}
    for number, row in enumerate(rows, 1):
        if any(row) and any(cells := [cell.strip() if cell.strip(RULING) else "" for cell in row]):
            filled[number] = cells
        if len(filled) > MAX_ROWS:
            raise too_large(called)
    return filled


def _is_small(workbook: zipfile.ZipFile) -> bool:
    parts = workbook.infolist()
    if len(parts) > MAX_WORKBOOK_PARTS or sum(part.file_size for part in parts) > MAX_BYTES:
        return False
    texts = {
        part.filename: workbook.read(part) for part in parts if not part.filename.startswith("xl/media/")
    }
    elements = {name: text.count(b"<") - text.count(b"</") for name, text in texts.items()}
    kept = (count for name, count in elements.items() if not re.match("xl/(worksheets/|sharedStrings)", name))
    has_entities = any(b"<!ENTITY" in text for text in texts.values())  # which can expand without limit
    return sum(elements.values()) <= MAX_ELEMENTS and sum(kept) <= MAX_KEPT_ELEMENTS and not has_entities


def _workbook_sheets(raw: bytes, called: str) -> list[Sheet]:
    """Returns the sheets that are neither hidden nor empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as parts:
            if not _is_small(parts):
                raise too_large(called)
        with _without_numpy(), warnings.catch_warnings(action="ignore"):
            from openpyxl import load_workbook

            with closing(load_workbook(io.BytesIO(raw), read_only=True, data_only=True)) as workbook:
                if len(workbook.worksheets) > MAX_SHEETS:
                    raise too_large(called)
                sheets = []
                for sheet in workbook.worksheets:
                    if sheet.sheet_state != "visible":
                        continue
                    values = sheet.iter_rows(max_row=2 * MAX_ROWS, max_col=MAX_COLUMNS, values_only=True)
                    if rows := _filled(map(_as_text, values), called):
                        sheets.append(Sheet(rows, sheet.title, was_open=sheet is workbook.active))
                return sheets
    except UserError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have errors of their own
        raise UserError(_wrong_kind(called)) from error


def _as_text(values: tuple[object, ...]) -> list[str]:
    """Returns a workbook's row as text, without the empty cells at its end."""
    if values.count(None) == len(values):
        return []
    cells = ["" if value is None else str(value) for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


@contextmanager
def _without_numpy() -> Iterator[None]:
    """Hides numpy from openpyxl, which would import it and cost a running box 15 MiB."""
    hidden = sys.modules.setdefault("numpy", None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if hidden:
            del sys.modules["numpy"]
