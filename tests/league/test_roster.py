import json
import zipfile

import openpyxl
import pytest

from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.games.shut.play.commands import SeatPlayers
from shutbox.league import commands
from shutbox.league.name_lists import read_names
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


def names_in(raw, **options):
    found = read_names(raw, "list", **options)
    if found.problem:
        raise UserError(found.problem)
    return found.names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", ["", "Players, winter 2026\n\n", "sep={}\n", "Players{0}{0}\n"])
def test_a_list_reads_the_same_however_it_was_saved(encoding, ending, separator, above):
    text = above.format(separator) + "\n".join(separator.join(row).replace("1,50", '"1,50"') for row in TABLE)
    assert names_in(text.replace("\n", ending).encode(encoding)) == WANTED


@pytest.mark.parametrize(
    "text",
    [
        "Zoë\nSmith, Jo\n\nAl\n",
        'Zoë,,\n"Smith, Jo",,\n,,\nAl,,\n',
        ";Zoë\n;Smith, Jo\n;Al",
        pytest.param("Zoë;\nSmith, Jo;\nAl;" + "\n;" * 400_000, id="Excel's empty rows"),
        "The Red Lion\n\n NAME \n-----\nZoë\nSmith, Jo\nAl",
        "Player\nZoe\u0308\nSmith,\xa0Jo\nAl",
        'First name,Last name\nZoë,\n"Smith,",Jo\nAl,',
    ],
)
def test_one_column_needs_no_heading(text):
    assert names_in(text.encode()) == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no names"),
        ("Name,Team\n", "no names"),
        ("Ann,A\nBob,B", "none is headed Name"),
        ("Name\nAnn\nChristopher Featherstonehaugh", "row 3: .* 1 to 20"),
        ('Name\n"Ann\nBob\nCy', "row 2"),
        ("Name\nAnn\u202e", "row 2"),
        ("BEGIN:VCARD\nVERSION:3.0\nFN:Anna Weber\nEND:VCARD", "Send .xlsx or CSV"),
        ("PK\3\4 and no more", "Send .xlsx or CSV"),
        ("a\n" * 500_000, "too large"),
        ("a," * 500_000, "too large"),
        ("\n" * 1_000_000 + "a", "too large"),
        ('Name\n"' + ("a" * 9000 + "\n") * 20, "quotation mark"),
    ],
    ids=lambda value: value[:20],
)
def test_a_list_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(UserError, match=cause):
        names_in(text.encode())


@pytest.mark.parametrize(
    ("text", "encoding", "names"),
    [
        ("Vorname;Name\r\nIda;Köhler\r\nUwe;Köhler", "utf-8-sig", ["Ida Köhler", "Uwe Köhler"]),
        ("Name,Surname\nJo,Hill\nJo,Dale", "ascii", ["Jo Hill", "Jo Dale"]),
        ("NOM;Prénom;Payé\nRoux;Léa;oui", "cp1252", ["Léa Roux"]),
        ("Apellidos\tNombre\nPeña\tJosé", "cp1252", ["José Peña"]),
        ("Spieler\nJürgen", "cp1252", ["Jürgen"]),
        ("Joueurs :\nRenée", "cp1252", ["Renée"]),
        ("Jugador;Equipo\nAna;A", "ascii", ["Ana"]),
        ("The Red Lion;;\r\n;;\r\nÉlodie;;\r\nJürgen;;", "cp1252", ["Élodie", "Jürgen"]),
        ("Winter 2026\nAnn\nBob", "ascii", ["Ann", "Bob"]),
        ("Ann\n\nBob\n\nCy", "ascii", ["Ann", "Bob", "Cy"]),
        (
            "Name\r\nŁukasz\r\nMałgorzata\r\nPaweł\r\nŻaneta",
            "cp1250",
            ["Łukasz", "Małgorzata", "Paweł", "Żaneta"],
        ),
        ("Name\nИван\nМария\nСергей", "cp1251", ["Иван", "Мария", "Сергей"]),  # noqa: RUF001
    ],
)
def test_headings_titles_and_older_encodings(text, encoding, names):
    assert names_in(text.encode(encoding)) == names


def test_another_column_or_encoding_can_be_chosen():
    table = "Ann;Hill;Zoë\rBob;Dale;José".encode("mac-roman")
    assert names_in(table, columns=["1", "2"]) == ["Ann Hill", "Bob Dale"]
    assert names_in(table, columns=["3"], encoding="mac_roman") == ["Zoë", "José"]
    assert names_in(b"Team,Nick\nA,Ace", columns=["nick"]) == ["Ace"]
    for options, cause in (({"columns": ["9"]}, "number up to 3"), ({"encoding": "mack"}, "macintosh")):
        with pytest.raises(UserError, match=cause):
            names_in(table, **options)


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_workbook_is_read_as_it_is_and_one_that_unpacks_too_large_is_refused(tmp_path):
    rows = [["Winter league"], [], ["No.", "First name", "Last name"], [1, "Zoë", "Hill"], [2, "Al", None]]
    assert names_in(workbook(tmp_path / "a.xlsx", rows).read_bytes()) == ["Zoë Hill", "Al"]
    with pytest.raises(UserError, match="too large"):
        names_in(workbook(tmp_path / "b.xlsx", [[f"{n:a>30000}"] for n in range(40)]).read_bytes())
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a") as parts:
        parts.writestr("xl/more.xml", "<xf/>" * 20_000)
    with pytest.raises(UserError, match="too large"):
        names_in((tmp_path / "a.xlsx").read_bytes())


def test_names_that_look_alike_are_one_player(tmp_path):
    with night(tmp_path, "O'Neil", "O\u2019Neil", "Sam", "Sam\u200e", "Sam\u200d", "Jo") as box:
        assert box.roster == ["Jo", "O'Neil", "Sam"]
        with pytest.raises(UserError, match="O'Neil is on the roster already"):
            box.ask(commands.RenamePlayer("Jo", "O\u2019neil"))


def test_at_a_terminal_nobody_is_added_until_the_names_have_been_seen(tmp_path):
    (tmp_path / "list.csv").write_bytes("Name\rZoë\rRenée".encode("mac-roman"))
    command = "players", "--records", tmp_path / "records", "--import", tmp_path / "list.csv"
    refused = shutbox(*command, input="no\n", terminal=True)
    assert (refused.returncode, (tmp_path / "records").exists()) == (2, False)
    shutbox(*command, input="e\nmacintosh\ny\n", terminal=True)
    assert [each["name"] for each in json.loads(shutbox(*command[:3], "--json").stdout)] == ["Renée", "Zoë"]


def test_the_command_adds_to_a_new_box_and_to_one_that_is_running(tmp_path):
    def imported(*names):
        (tmp_path / "list.csv").write_text("\n".join(["Name", *names]))
        return shutbox("players", "--records", tmp_path / "records", "--import", tmp_path / "list.csv")

    assert imported("Zoë", "Ann", "ann").stdout.splitlines()[1:] == [
        *("  Zoë", "  Ann", "  ann"),
        "Added 2. Listed more than once: ann. The roster has 2."
        f" These are new records, in {tmp_path / 'records'}.",
    ]
    with night(tmp_path / "records") as box:
        box.match(Ann=43, Zoë=42)
        assert imported("ZOË", "Émile").returncode == 0
        box.turn(43)
        assert [player.name for player in box.league.roster.recent_first] == ["Ann", "Zoë", "Émile"]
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
        assert [line.won for line in box.figures("Thomas", "Tom")] == [1, 0]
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


def test_a_name_that_is_imported_and_added_from_a_phone_at_once_is_one_player(tmp_path):
    (tmp_path / "list.csv").write_text("Zed")
    with night(tmp_path, "Bob") as box:
        shutbox("players", "--records", tmp_path, "--import", tmp_path / "list.csv")
        box.ask(commands.AddPlayers(["Zed"]))
        box.restart()
        assert box.roster == ["Bob", "Zed"]
