"""Splits a line such as "Tom, Dick and Harry" into its names."""

import re
from typing import NamedTuple

from shutbox.league.list_words import has_letters

CONJUNCTION = re.compile(r"(?:^| )(?:and|und|et|y|&|\+) ")
LABEL = re.compile(r"[^,;:]+: ")
FULL_STOP = re.compile(r"(?<=\w{3})\.$")  # An initial or "Jr." keeps its stop.


class Line(NamedTuple):
    """Holds the parts of a line of names."""

    label: str  # This is any text before the names, such as "Players:".
    names: list[str]
    joined_names: list[str]  # This is the other reading of an ambiguous line such as "Berg, Anna".


def as_line(cells: list[str], separator: str | None) -> str | None:
    """Joins a row's cells into one line of names, or returns None if some cell is plainly not a name."""
    filled = [cell for cell in cells if cell]
    if not all(map(_may_be_a_name, filled)):
        return None
    if separator == ";" or any("," in cell for cell in filled):
        return "; ".join(filled)
    return ", ".join(filled)


def split_line(text: str) -> Line:
    """Splits at semicolons, or else at commas, and at "and" in any of the box's languages."""
    label = ""
    if found := LABEL.match(text):
        label = found[0].strip()
    listed = FULL_STOP.sub("", text.removeprefix(label)).strip()
    groups = _stripped(CONJUNCTION.split(listed))
    separator = ";" if ";" in listed else ","
    names = _stripped([name for group in groups for name in group.split(separator)])
    if not names or "\n" in text or not all(map(_may_be_a_name, names)):
        return Line("", [text], [])
    if separator == "," and _may_be_surnames_first(groups, names):
        return Line(label, names, groups)
    if len(names) == 2 and " y " in listed:  # A Spanish surname may be like "Ortega y Gasset".
        return Line(label, names, [listed])
    return Line(label, names, [])


def _stripped(pieces: list[str]) -> list[str]:
    return [stripped for piece in pieces if (stripped := piece.strip(" ,;"))]


def _may_be_a_name(text: str) -> bool:
    return has_letters(text) and "@" not in text


def _may_be_surnames_first(groups: list[str], pieces: list[str]) -> bool:
    are_full_names = all(" " in piece for piece in pieces)
    return all(group.count(",") == 1 for group in groups) and not are_full_names
