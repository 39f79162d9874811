"""What the CSV and the workbooks say about a match, and that text in a workbook stays text."""

import csv
import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest

from shutbox.core.events import Button
from shutbox.league.state import League
from shutbox.storage import spreadsheets
from tests.support.boxes import shutbox
from tests.support.league import night


def texts_in(path):
    """Reads each cell's text as Excel does. openpyxl does not decode escapes such as _x0001_."""
    with zipfile.ZipFile(path) as parts:
        sheet = ElementTree.fromstring(parts.read("xl/worksheets/sheet1.xml"))
    texts = []
    for cell in sheet.iterfind(".//{*}c"):
        runs = [run.text for run in cell.iterfind(".//{*}t")]
        decoded = [re.sub("_x([0-9a-fA-F]{4})_", lambda code: chr(int(code[1], 16)), run) for run in runs]
        texts.append("".join(decoded))
    return texts


@pytest.mark.parametrize(
    "text",
    [
        *("<r>A&B</r>", "<r><t>A</t></r>", "]]>&amp;", "{=1+1}", "=1+1", "007", "mailto:a", " a "),
        *("_x0041_", "_x005F_", "_x0041_x0042_", "<r>_x0041_x0042_&</r>", "a\0\1\x1b\r\n\tb", "a\uffff"),
    ],
    ids=ascii,
)
def test_text_stays_text_in_a_heading_and_in_a_cell(text, tmp_path):
    spreadsheets.write_workbook(tmp_path / "book.xlsx", [text], [[text]])
    assert texts_in(tmp_path / "book.xlsx") == [text, text]


def exported(folder):
    """Returns the rows of the history's CSV, once it has checked that the workbook has the same."""
    rows = list(csv.reader(shutbox("history", "--records", folder, "--csv").stdout.splitlines()))
    shutbox("history", "--records", folder, "--xlsx", folder / "history.xlsx")
    sheet = openpyxl.load_workbook(folder / "history.xlsx").active
    assert [[str(cell or "") for cell in row] for row in sheet.values] == rows
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def test_handicaps_are_in_the_last_column(tmp_path):
    with night(tmp_path, match={"players": ["Ann", "Bob"], "handicaps": {"Ann": [8, 9], "Bob": [9]}}) as box:
        box.flip([8, 9], True)
        box.wait(2600)
        box.roll((1, 1))
    (row,) = exported(tmp_path)
    assert list(row)[12:14] == ["season", "cup"]
    assert row.popitem() == ("handicaps", "Ann without 8 9, Bob without 9")


def test_a_forfeit_names_who_gave_up_and_the_opponent_who_never_played(tmp_path):
    with night(tmp_path, match={"players": ["Ann"], "opponent": "best"}) as box:
        box.roll((6, 3))
        box.hold(Button.BACK)
        box.choose("New match")
        box.choose("Yes")
    (row,) = exported(tmp_path)
    columns = "outcome", "players", "opponent", "forfeited by", "handicaps"
    assert [row[column] for column in columns] == ["forfeited", "Ann & Robo", "best", "Ann", ""]


def test_a_damaged_match_says_how_many_facts_it_lost(tmp_path):
    with night(tmp_path, "Ann", "Bob") as box:
        box.match(Ann=43, Bob=42)
        (match,) = box.history()
    rows = spreadsheets.turn_rows([match | {"facts_lost": 2}], League())
    assert [row[spreadsheets.COLUMNS.index("facts lost")] for row in rows] == [2, 2]
