import json

import openpyxl
import pytest

from shutbox.common.errors import UserError
from shutbox.common.textfile import as_text
from shutbox.games.shut.play.commands import SeatPlayers
from shutbox.league import commands
from shutbox.league.name_lists import names_in
from shutbox.messages.events import Button
from tests.support.boxes import shutbox
from tests.support.league import night

WANTED = ["Zoë", "Smith, Jo", "Al"]
TABLE = [
    ["Team", "Name", "Paid"],
    ["A", "Zoë", "1,50"],
    ["", "", ""],
    ["B", '"Smith, Jo"', ""],
    ["B", " Al ", "2"],
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", ["", "Players, winter 2026\n\n", "sep={}\n", "Players{0}{0}\n"])
def test_a_list_reads_the_same_however_it_was_saved(encoding, ending, separator, above):
    text = above.format(separator) + "\n".join(separator.join(row).replace("1,50", '"1,50"') for row in TABLE)
    assert names_in(as_text(text.replace("\n", ending).encode(encoding), "list"), "list") == WANTED


@pytest.mark.parametrize(
    "text",
    [
        "Zoë\nSmith, Jo\n\nAl\n",
        'Zoë,,\n"Smith, Jo",,\n,,\nAl,,\n',
        ";Zoë\n;Smith, Jo\n;Al",
        "The Red Lion\n\n NAME \n-----\nZoë\nSmith, Jo\nAl",
        "Player\nZoe\u0308\nSmith,\xa0Jo\nAl",
        'First name,Last name\nZoë,\n"Smith,",Jo\nAl,',
    ],
)
def test_one_column_needs_no_heading(text):
    assert names_in(text, "list") == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no names"),
        ("Name,Team\n", "no names"),
        ("Ann,A\nBob,B", "none is headed Name"),
        ("Name\nAnn\nChristopher Featherstonehaugh", "row 3: .* 1 to 20"),
        ('Name\n"Ann\nBob\nCy', "row 2"),
        ("Name\nAnn\u202e", "row 2"),
        ('Name\n"' + "a" * 200_000, "quotation mark"),
    ],
    ids=lambda value: value[:20],
)
def test_a_list_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(UserError, match=cause):
        names_in(text, "list")


def test_the_command_adds_to_a_new_box_and_to_one_that_is_running(tmp_path):
    def imported(*names):
        (tmp_path / "list.csv").write_text("\n".join(["Name", *names]))
        return shutbox("players", "--records", tmp_path / "records", "--import", tmp_path / "list.csv")

    assert imported("Zoë", "Ann", "ann").stdout == (
        f"Added 2. Already there: 1. The roster has 2. These are new records, in {tmp_path / 'records'}.\n"
    )
    with night(tmp_path / "records") as box:
        box.match(Ann=43, Zoë=42)
        assert imported("ZOË", "Émile").returncode == 0
        box.turn(43)
        assert box.league.roster.recent_first == ["Ann", "Zoë", "Émile"]
        refused = imported(*map(str, range(498)))
        assert (refused.returncode, "501 players" in refused.stderr) == (2, True)
    listed = json.loads(shutbox("players", "--records", tmp_path / "records", "--json").stdout)
    assert [(each["name"], each["won"]) for each in listed] == [("Ann", 0), ("Émile", 0), ("Zoë", 1)]


def test_results_outlast_a_removal_and_go_to_nobody_else(tmp_path):
    with night(tmp_path, "Tom", "Ann") as box:
        box.match(Ann=43, Tom=42)
        box.ask(commands.RemovePlayer("Tom"))
        with pytest.raises(UserError, match="was removed"):
            box.ask(commands.RenamePlayer("Ann", "tom"))
        box.ask(commands.AddPlayers(["Tom"]))
        box.ask(commands.RenamePlayer("Tom", "Thomas"))
        box.ask(commands.AddPlayers(["Tom"]))
        with pytest.raises(UserError, match="merge them"):
            box.ask(commands.RenamePlayer("Ann", "THOMAS"))
        assert [box.tables().of_player(name).won for name in ("Thomas", "Tom")] == [1, 0]
        assert box.state["best_of_the_rest"][0] == {"name": "Thomas", "score": 42}


def test_the_buttons_offer_recent_players_first_and_reach_all_500(tmp_path):
    names = [f"{letter}{number}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY" for number in range(20)]
    with night(tmp_path, *names) as box:
        box.match(Y3=43, M7=42)
        box.restart()
        box.stand_the_tiles_up()
        box.hold(Button.BACK)
        box.choose("Players")
        assert [line.label for line in box.screen.lines] == ["Y3", "M7", "A0", "A1"]
        for label in ("M7", "A0", "A0", "A guest", "More names", "T", "T9"):
            box.choose(label)
        assert box.seated == ["M7", "T9", "Player 3"]


def test_a_workbook_keeps_names_as_text(tmp_path):
    with night(tmp_path, "Zoë", "=1+1", "007") as box:
        box.match(**{"Zoë": 43, "=1+1": 42, "007": 34})
    for command in ("history", "players", "stats"):
        assert shutbox(command, "--records", tmp_path, "--xlsx", tmp_path / f"{command}.xlsx").returncode == 0
    rows = list(openpyxl.load_workbook(tmp_path / "history.xlsx").active)[1:]
    assert [(row[0].value, row[4].value, row[4].data_type, row[6].value) for row in rows] == [
        ("unknown", "Zoë", "s", 43),
        ("unknown", "=1+1", "s", 42),
        ("unknown", "007", "s", 34),
    ]


def test_a_menu_that_a_phone_has_put_out_of_date_does_no_harm(tmp_path):
    with night(tmp_path, "Ann", "Bob", "Cy", match={"players": ["Ann", "Bob"]}) as box:
        box.hold(Button.BACK)
        for label in ("House rules", "Handicaps", "Ann"):
            box.choose(label)
        box.ask(SeatPlayers(("Cy", "Bob")))
        box.choose("9")
        for _ in range(2):
            box.hold(Button.BACK)
        for label in ("Players", "Ann"):
            box.choose(label)
        box.ask(commands.RenamePlayer("Ann", "Anna"))
        box.choose("Bob")
        assert box.seated == ["Bob"]


def test_letter_case_splits_no_chips_and_the_boxs_name_is_its_own(tmp_path):
    with night(tmp_path, "Ann", "Bob", match={"ante": 1}) as box:
        box.match(ann=42, Bob=43)
        box.match(Ann=42, Bob=43)
        assert box.state["chips"] == {"Ann": 2, "Bob": -2}
        with pytest.raises(UserError, match="own name"):
            box.ask(commands.RenamePlayer("Ann", "robo"))
