"""Which rows of a list are taken as names, and how someone at a terminal chooses otherwise."""

import io
import json

import openpyxl
import pytest

from shutbox.core.errors import UserError
from shutbox.league.name_lists import read_names
from tests.league.test_roster import names_in
from tests.support.boxes import shutbox

PAIR = ["Anna Berg", "Tom Hale"]
THREE = ["Tom", "Dick", "Harry"]
HEADED = [["Name"], ["Anna Berg"], ["Tom Hale"]]
NOTES = [["Autumn league"], ["Tuesdays at 8"]]


def workbook(hidden=(), active=0, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for title in hidden:
        book[title].sheet_state = "hidden"
    book.active = active
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def imported(tmp_path, raw, *options, **how):
    """Returns the command's result, and the names that are then on the roster."""
    (tmp_path / "list").write_bytes(raw)
    command = "players", "--records", tmp_path / "records"
    result = shutbox(*command, "--import", tmp_path / "list", *options, **how)
    return result, [player["name"] for player in json.loads(shutbox(*command, "--json").stdout)]


@pytest.mark.parametrize(
    "label",
    [
        *("Total", "TOTAL:", "Grand total", "Sub-total", "Sum", "Count", "Total paid", "Total (2 players)"),
        *("2 players", "Players: 2", "Number of players", "Summe", "Gesamt", "Anzahl Spieler"),
        *("Total général", "Somme", "Nombre de joueurs", "Suma", "Totales", "Recuento"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "Name,Paid\nAnna Berg,5\nTom Hale,5\n{},10",
        "Name;Paid\nAnna Berg;5\n{0};5\nTom Hale;5\n\n{0};10",
        "No.,Name,Paid\n1,Anna Berg,5\n2,Tom Hale,5\n{},2,10",
        "Anna Berg,5\nTom Hale,5\n{},10",
        "1,Anna Berg\n2,Tom Hale\n{},2",
        "Anna Berg\nTom Hale\n{}",
    ],
)
def test_a_total_is_left_out(label, layout):
    found = read_names(layout.format(label).encode(), "list")
    assert (found.names, found.rows[-1].remark) == (PAIR, "total")


@pytest.mark.parametrize(
    "text", ["Anna Berg\nTom Hale\n2", "Anna Berg,5\nTom Hale,5\nPlayers,2", "Anna Berg,5\nTom Hale,5\n,10"]
)
def test_a_count_with_no_word_for_a_total_is_left_out(text):
    assert names_in(text.encode()) == PAIR


@pytest.mark.parametrize(
    "name",
    [
        "Count Basie",
        "Suma Rao",
        "Player 2",
        "50 Cent",
        "007",
        "A. Smith",
        "1. FC Ulm",
        "Tom & Jo",
        "Berg, Jo",
    ],
)
def test_a_name_that_resembles_something_else_is_kept(name):
    for names in ([name, *THREE], [*THREE, name]):
        assert names_in("\n".join(names).encode()) == names


@pytest.mark.parametrize(
    "text",
    [
        "Tom\n\nDick\nHarry\n",
        "\n\nTom\nDick\n\n\nHarry",
        "Tom\nDick,5\nHarry,5",
        "Autumn league\nTuesdays at 8\n\nTom\nDick\nHarry",
        "Tom\nDick\n\nReserves:\nHarry",
        "Tom, Dick, Harry\n",
        "Tom,Dick,Harry,",
        "Tom; Dick; Harry",
        "Tom\tDick\tHarry",
        "Tom, Dick and Harry.",
        "Tom, Dick, and Harry",
        "Tom; Dick & Harry",
        "Tom and Dick and Harry",
        "Tom, Dick und Harry",
        "Tom, Dick et Harry",
        "Tom, Dick y Harry",
        "Tonight: Tom, Dick, Harry",
        "Players:\nTom, Dick, Harry",
        "Winter 2026\n\nTom; Dick; Harry\n3 players",
        "1. Tom, 2. Dick, 3. Harry",
        "1. Tom\n2. Dick\n3. Harry\n4.\n5.",
        "Who is in?\n1) Tom\n2) Dick\n3) Harry",
        "1.Tom\n2.Dick\nHarry",
        "1 Tom\n2 Dick\n3 Harry",
        "1 - Tom\n2 - Dick\n3 - Harry",
        "1.\tTom\n2.\tDick\n3.\tHarry",
        "a)\tTom\nb)\tDick\nc)\tHarry",
        *(f"{mark}Tom\n{mark}Dick\n{mark}Harry" for mark in ("- ", "-", "* ", "• ", "•\t", "☐ ", "- [x] ")),
    ],
)
def test_a_typed_list_reads_like_a_clean_one(text):
    assert names_in(text.encode()) == THREE


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Anna Berg, Tom Hale", PAIR),
        ("Tom & Dick", ["Tom", "Dick"]),
        ("Tom; Dick", ["Tom", "Dick"]),
        ("Berg, Anna; Hale, Tom", ["Berg, Anna", "Hale, Tom"]),
        ('"Berg, Anna","Hale, Tom"', ["Berg, Anna", "Hale, Tom"]),
        ("Name\nBerg, Anna", ["Berg, Anna"]),
        ("Anna Berg,5", ["Anna Berg"]),
        ("Tom B.", ["Tom B."]),
    ],
)
def test_one_line_of_one_or_two_names(text, names):
    assert names_in(text.encode()) == names


@pytest.mark.parametrize("text", ["Berg, Anna", "Berg, Anna and Hale, Tom", "José Ortega y Gasset"])
def test_a_line_that_may_be_one_name_or_two_is_not_guessed(text):
    with pytest.raises(UserError, match="may be one name or two"):
        names_in(text.encode())


def test_one_line_cannot_hold_more_names_than_a_list_has_rows():
    with pytest.raises(UserError, match="too large"):
        names_in(b"a & " * 2001 + b"a")


@pytest.mark.parametrize(
    "sheets",
    [
        {"Notes": NOTES, "Players": HEADED},
        {"One": NOTES, "Two": HEADED, "Three": []},
        {"One": [], "Two": HEADED[1:]},
        {"One": [["Name"]], "Two": HEADED},
        {"One": NOTES, "Spieler": HEADED[1:]},
        {"Notes": NOTES, "Two": HEADED[1:]},
        {"Results": [["Name"], ["Old Joe"]], "Members": HEADED},
        {"Old": [["Name"], ["Old Joe"]], "New": HEADED, "active": 1},
        {"Players": [["Name"], ["Old Joe"]], "New": HEADED[1:], "hidden": ["Players"], "active": 1},
        {"One": [PAIR]},
    ],
)
def test_the_names_may_be_on_any_sheet(sheets):
    assert names_in(workbook(**sheets)) == PAIR


def test_a_workbook_with_no_names_or_too_many_sheets_is_refused():
    with pytest.raises(UserError, match="no names"):
        names_in(workbook(One=[]))
    with pytest.raises(UserError, match="too large"):
        names_in(workbook(**{f"Week {number}": HEADED for number in range(61)}))


def test_a_sheet_must_be_chosen_if_two_are_equally_likely(tmp_path):
    raw = workbook(One=NOTES, Two=HEADED[1:])
    for options, cure in (((), "2 'Two'. Name one with --sheet"), (("--sheet", "3"), "number up to 2")):
        result, roster = imported(tmp_path, raw, *options)
        assert (result.returncode, cure in result.stderr, roster) == (2, True, [])
    assert imported(tmp_path, raw, input="sheet\n2\nyes\n", terminal=True)[1] == PAIR
    assert "of sheet 'Two'" in imported(tmp_path, raw, "--sheet", "two")[0].stdout


def test_a_script_is_told_what_was_left_out_and_what_is_in_doubt(tmp_path):
    assert imported(tmp_path, b"Tom\n\nDick\nHarry\nTotal")[0].stdout.splitlines()[:2] == [
        "Taken as a name, though it is set apart like a title: 'Tom'",
        "Left out as a total: 'Total'",
    ]


def test_a_terminal_shows_every_row_and_any_can_be_put_back_or_left_out(tmp_path):
    names = [f"Guest {number:03}" for number in range(100)]
    raw = "\n".join(["Zoe", "Name,Paid", *names, "Robo", "Bad\x1b[2J", ",5", "Suma"]).encode()
    result, roster = imported(tmp_path, raw, input="y\nr\n999\nr\n1, 5-104 106\ny\n", terminal=True)
    assert result.stdout.splitlines()[1:107] == [
        "    1  Left out as a title: 'Zoe'",
        "    2  Left out as a heading: 'Name'",
        *(f"{number:>5}  {name}" for number, name in enumerate(names, 3)),
        "  103  Robo  (cannot be a name)",
        "  104  Bad[2J  (cannot be a name)",
        "  105  Left out as it has no name: '5'",
        "  106  Left out as a total: 'Suma'",
    ]
    assert "There is no row '999'" in result.stdout
    assert "    5  Left out by you: 'Guest 002'" in result.stdout
    assert roster == ["Guest 000", "Guest 001", "Suma", "Zoe"]


@pytest.mark.parametrize(("rows", "names"), [("1", ["Berg, Anna"]), ("2 3", ["Anna", "Berg"])])
def test_either_reading_of_an_ambiguous_line_can_be_chosen(rows, names, tmp_path):
    assert imported(tmp_path, b"Berg, Anna", input=f"rows\n{rows}\nyes\n", terminal=True)[1] == names
