"""The records as rows, and as a workbook for Excel."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from shutbox.core.folders import created_private
from shutbox.league.state import League

COLUMNS = (
    "date",
    "match",
    "game",
    "rules",
    "player",
    "initials",
    "score",
    "ending",
    "plays",
    "outcome",
    "winner",
    "void reason",
    "season",
    "cup",
)
MAX_ROWS = 1_048_575  # that Excel has under a heading


def listed(details: dict[str, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in details.items() if value is not None)


def plays(turn: dict[str, Any]) -> str:
    if "summary" in turn:
        return str(turn["summary"])
    played = ((play["dice"], play["shut"]) for play in turn.get("plays", ()))
    return ", ".join(
        f"{'+'.join(map(str, dice))} shut {' '.join(map(str, shut)) or 'none'}" for dice, shut in played
    )


def turn_rows(matches: Iterable[dict[str, Any]], league: League) -> Iterator[list[object]]:
    """Returns a row for each turn, and one for a match that has no turns."""
    for match in matches:
        season, cup = league.seasons.get(match.get("season", 0)), league.cups.get(match.get("cup", 0))
        for turn in match["turns"] or [{}]:
            yield [
                *(date(match), match["number"], match["game"], listed(match["rules"])),
                *(turn.get(key, "") for key in ("player", "initials", "score", "ending")),
                *(plays(turn), match["outcome"], " & ".join(match["winners"]), match.get("void_reason", "")),
                *(competition.name if competition else "" for competition in (season, cup)),
            ]


def date(match: dict[str, Any]) -> str:
    return match["date"][:16].replace("T", " ") if match["date"] else "unknown"


def write_workbook(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes an Excel workbook, in which text is never taken for a number or a formula."""
    from xlsxwriter import Workbook  # few runs need it

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with created_private(path).open("wb") as file, Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_column(0, len(headings) - 1, 18)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, headings, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            if number % MAX_ROWS == 1 and number > 1:
                sheet = workbook.add_worksheet()
            for column, cell in enumerate(row):
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write((number - 1) % MAX_ROWS + 1, column, cell)
