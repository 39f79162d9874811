"""Finds the players' names in a list, however it was laid out and saved."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.league.roster import name_rule
from shutbox.league.sheets import Rows, read_rows
from shutbox.rules.seats import LONGEST_NAME, is_name, tidied

# Headings in the box's languages, without accents, spaces or punctuation. The likeliest come first.
HEADINGS = {
    "name": "name names fullname playername namen spielername nom noms nomcomplet"
    " nombre nombres nombrecompleto",
    "first": "firstname forename givenname first vorname prenom",
    "last": "lastname surname familyname last nachname familienname nomdefamille apellido apellidos",
    "player": "player players member members spieler spielerin teilnehmer mitglied joueur joueurs membre"
    " participant participants jugador jugadores participante participantes",
}
KINDS = {word: kind for kind, words in HEADINGS.items() for word in words.split()}
# Which columns make a name. Beside a first name, "Name" means the last, and beside a last name the first.
LAYOUTS = (
    ("first", "last"),
    ("first", "name"),
    ("name", "last"),
    ("name",),
    ("first",),
    ("player",),
    ("last",),
)


class NameList(Struct, frozen=True):
    """What was found in a list, and enough about the list for someone to choose otherwise."""

    names: list[str]
    columns: list[str]  # each one's heading, or its first cell
    chosen: list[int]  # the columns that the names are from, counted from 1
    encoding: str | None
    left_out: list[str]  # titles
    problem: str | None = None  # why no name can be added as it stands


def read_names(raw: bytes, called: str, encoding: str | None = None, columns: Sequence[str] = ()) -> NameList:
    """Finds the names.

    `columns` are headings or numbers whose cells are joined, and `called` names the list.
    """
    rows, encoding = read_rows(raw, called, encoding, lambda row: len(row) * bool(_name_columns(row)))
    heading = _heading(rows, columns)
    titles = [number for number in rows if number < heading] if heading else _titles(rows)
    body = {
        number: row
        for number, row in rows.items()
        if number > heading and number not in titles and row != rows.get(heading)
    }
    used = sorted(
        {place for row in (*body.values(), rows.get(heading, [])) for place, cell in enumerate(row) if cell}
    )
    labels = [
        _label(place, [rows.get(heading, []), *body.values()]) for place in range(max(used, default=-1) + 1)
    ]
    chosen = [_column(each, labels, called) for each in columns] or _name_columns(rows.get(heading, []))
    chosen = chosen or (used if len(used) == 1 else [])
    joined = {
        number: " ".join(row[n] for n in chosen if n < len(row)).strip() for number, row in body.items()
    }
    cells = {number: cell for number, cell in joined.items() if cell}
    problem = _problem(cells, called, is_ambiguous=bool(used and not chosen))
    return NameList(
        [] if problem else [tidied(cell) for cell in cells.values()],
        labels,
        [place + 1 for place in chosen],
        encoding,
        [" ".join(filter(None, rows[number]))[:60] for number in titles],
        problem,
    )


def _plain(cell: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKD", cell[:60].casefold()))


def _name_columns(row: list[str]) -> list[int]:
    kinds = [KINDS.get(_plain(cell)) for cell in row]
    return next(([kinds.index(kind) for kind in layout] for layout in LAYOUTS if {*layout} <= {*kinds}), [])


def _heading(rows: Rows, columns: Sequence[str]) -> int:
    """Returns the heading's row, or 0. "Players" alone is a title if a better heading follows."""
    asked_for = {_plain(each) for each in columns if not each.isdecimal()}
    if asked_for:
        return next((number for number, row in rows.items() if asked_for <= {*map(_plain, row)}), 0)
    headings = [number for number, row in rows.items() if _name_columns(row)]
    is_best = (n for n in headings if KINDS[_plain(rows[n][_name_columns(rows[n])[0]])] != "player")
    return next(is_best, headings[0] if headings else 0)


def _titles(rows: Rows) -> list[int]:
    """Returns the title of a list with no heading: a first row that reads like one, or has a gap below."""
    first, *others = rows or [0]
    if not others or sum(map(bool, rows[first])) > 1:
        return []
    text = "".join(rows[first])
    reads_like_one = text.endswith(":") or re.search(r"\b(19|20)\d\d\b", text)
    is_set_apart = others[0] > first + 1 and len(others) > 1 and others[1] == others[0] + 1
    is_narrower = all(sum(map(bool, rows[number])) > 1 for number in others)
    return [first] if reads_like_one or is_set_apart or is_narrower else []


def _label(place: int, rows: Sequence[list[str]]) -> str:
    return next((row[place][:LONGEST_NAME] for row in rows if place < len(row) and row[place]), "")


def _column(wanted: str, labels: list[str], called: str) -> int:
    for place, label in enumerate(labels):
        if wanted == str(place + 1) or (
            not wanted.isdecimal() and _plain(wanted[:LONGEST_NAME]) == _plain(label)
        ):
            return place
    raise UserError(
        f'{called} has no column "{wanted[:40]}". Give a heading, or a number up to {len(labels)}.'
    )


def _problem(cells: dict[int, str], called: str, is_ambiguous: bool) -> str | None:
    if is_ambiguous:
        cure = _('Choose a column, or type "Name" above the names.')
        return _("{called} has several columns, and none is headed Name. {cure}").format(
            called=called, cure=cure
        )
    for number, cell in cells.items():
        if "\n" in cell or "\ufffd" in cell or not is_name(tidied(cell)):
            cure = name_rule() + " " + _("Nobody was added.")
            return _("{called}, row {number}: {cell} cannot be a name. {cure}").format(
                called=called, number=number, cell=repr(cell[:40]), cure=cure
            )
    if not cells:
        return _("{called} has no names in it. Put one on each row, under the heading Name.").format(
            called=called
        )
    return None
