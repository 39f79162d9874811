"""What `history` and a replay say about a match."""

import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from shutbox.core.events import Button
from shutbox.core.values import replace
from shutbox.games.shut.game import ShutTheBox
from shutbox.league import commands
from shutbox.storage import disputes
from tests.support.boxes import final, moments, shutbox
from tests.support.league import night


def test_a_replay_keeps_refused_dice_to_their_own_step_and_draws_a_foul_as_it_lay(tmp_path):
    steps = "roll 6 3; roll 1 1; shut 9; roll 5 4; shut 5; shut 7; wait 600; lift 7; shut 4"
    steps += "; roll 1 1; shut 2; roll 1 1"
    moments(steps, records={"directory": str(tmp_path)})
    with night(tmp_path) as box, box.reading() as connection:
        (match,) = box.matches()
        replay = list(disputes.steps_of(connection, match, *match.turns))
    assert [(step.kind, step.dice, {*range(1, 10)} - {*step.standing}) for step in replay[:6]] == [
        ("roll", [6, 3], set()),
        ("refusal", [1, 1], set()),
        ("move", [6, 3], {9}),
        ("roll", [5, 4], {9}),
        ("foul", [5, 4], {9, 7, 5}),
        ("move", [5, 4], {9, 5, 4}),
    ]


def test_a_shared_win_names_every_winner(tmp_path):
    script = (Path(__file__).parents[1] / "scenarios/rows/one-roll-stalls.txt").read_text()
    winners = moments(script, records={"directory": str(tmp_path)})[-1].state["winners"]
    assert len(winners) == 2
    assert f"won by {winners[0]} and {winners[1]}" in shutbox("history", "--records", tmp_path).stdout


def test_the_workbook_has_the_season_the_cup_and_everyones_present_name(tmp_path):
    with night(tmp_path, "Ann", "Bob") as box:
        box.ask(commands.BeginSeason("Winter"))
        box.ask(commands.DrawCup("The Cup", ["Ann", "Bob"]))
        box.turn(43)
        box.turn(42)
        box.ask(commands.RenamePlayer("Bob", "Robert"))
    shutbox("history", "--records", tmp_path, "--xlsx", tmp_path / "history.xlsx")
    headings, *rows = openpyxl.load_workbook(tmp_path / "history.xlsx").active.values
    last = dict(zip(headings, rows[-1], strict=True))
    assert [last[column] for column in ("player", "winner", "season", "cup")] == [
        "Robert",
        "Robert",
        "Winter",
        "The Cup",
    ]


def test_wide_characters_line_up_in_a_terminal(tmp_path):
    with night(tmp_path, "山田太郎", "Annelise"):
        pass
    narrow, wide = shutbox("players", "--records", tmp_path).stdout.splitlines()[2:]
    assert narrow.removeprefix("Annelise") == wide.removeprefix("山田太郎")


@pytest.mark.parametrize("table", ["standings", "players"])
def test_one_changed_copy_of_a_figure_or_a_name_is_found_and_repaired_with_no_backup(table, tmp_path):
    with night(tmp_path, "Ann", "Bob") as box:
        box.match(Ann=43, Bob=42)
        before = box.figures("Ann", "Bob")
    with closing(sqlite3.connect(tmp_path / "records.db")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    data = bytearray((tmp_path / "records.db").read_bytes())
    data[data.index(before[1].id.encode(), (page - 1) * 4096) + 16] ^= 1
    (tmp_path / "records.db").write_bytes(data)
    (tmp_path / "backup.db").unlink()
    with night(tmp_path) as box:
        assert box.figures("Ann", "Bob") == before
        assert "Nothing was lost" in box.simulator.assembly.store.advice


def test_a_state_that_would_not_load_is_never_saved(tmp_path, monkeypatch):
    kept, snapshot = {"records": {"directory": str(tmp_path)}}, ShutTheBox.snapshot

    def seated_twice(game):
        table = game.state.table
        setup = replace(table.setup, terms=replace(table.terms, seats=table.terms.seats * 2))
        return replace(snapshot(game), table=replace(table, setup=setup))

    moments("roll 6 3", **kept)
    with monkeypatch.context() as patch:
        patch.setattr(ShutTheBox, "snapshot", seated_twice)
        assert "Records lack this match" in final("shut 9", **kept)["screen"]
    assert (final("wait 0", **kept)["roll"], final("wait 0", **kept)["faults"]) == ([6, 3], [])


def test_a_replay_begins_with_the_rolls_that_were_refused_before_the_turns_first(tmp_path):
    with night(tmp_path, dice={"source": "serial"}, match={"players": ["Ann", "Bob"]}) as box:
        for _player in range(2):
            box.stand_the_tiles_up()
            box.roll((5,))
            box.turn(43)
        box.hold(Button.BACK)
        box.choose("Last turn")
        assert {"Bob", "Refused"} <= {*box.state["screen"]}
        (match,) = box.matches()
        with box.reading() as connection:
            firsts = [next(disputes.steps_of(connection, match, turn)) for turn in match.turns]
    assert [(step.kind, step.dice, len(step.standing)) for step in firsts] == [("refusal", [5], 9)] * 2
