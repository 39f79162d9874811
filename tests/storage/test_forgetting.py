"""Forgetting a name erases it from every file in the records folder, and changes nobody else's figures."""

import json
import re
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from shutbox.core.events import Phone
from shutbox.games.shut.play.commands import OfferName, SignScore
from shutbox.league import commands
from shutbox.storage import forgetting
from shutbox.storage.folder import Folder
from tests.support.boxes import shutbox
from tests.support.league import night

SAMPLES = Path(__file__).with_name("samples")


def files_with(name, folder):
    spellings = "|".join(re.escape(each) for each in (name, json.dumps(name)[1:-1])).encode()
    return [
        path.name
        for path in folder.rglob("*")
        if path.is_file() and re.search(spellings, path.read_bytes(), re.I)
    ]


def figures(folder):
    return {
        line["name"]: line for line in json.loads(shutbox("players", "--records", folder, "--json").stdout)
    }


def test_no_file_keeps_the_name_or_a_former_one_and_the_others_keep_their_figures(tmp_path):
    folder = tmp_path / "records"
    with night(folder, "Zosia", "Bob", "Zoë Kowal Jr", match={"ante": 1, "players": ["Bob", "Zosia"]}) as box:
        box.ask(commands.BeginSeason("Winter"))
        box.void(box.match(Zosia=43, Bob=42), "ZOSIA nudged it")
        box.match(Zosia=42, Bob=43)
        box.ask(SignScore("ZOK", next(iter(box.matches()[-1].turns))))
        box.ask(commands.RenamePlayer("Zosia", "Zoë Kowal"))
        box.ask(commands.DrawCup("Zoë Kowal's cup", ["Zoë Kowal", "Bob"]))
    shutbox("backup", tmp_path / "copy.db", "--records", folder)
    shutbox("restore", tmp_path / "copy.db", "--records", folder)
    (folder / "damaged-1.db").write_bytes(b"?" * 100 + (folder / "records.db").read_bytes()[100:])
    (folder / "stick-a1b2c3d4").mkdir()  # as a power cut during a USB backup leaves it
    shutil.copy(tmp_path / "copy.db", folder / "stick-a1b2c3d4/backup.db")
    before = figures(folder)

    assert shutbox("players", "--records", folder, "--forget", "zoë kowal").returncode == 0
    assert [files_with(name, folder) for name in ("Zosia", "ZOK", "Kowal's")] == [[], [], []]
    assert figures(folder) == {name: line for name, line in before.items() if name != "Zoë Kowal"}
    with night(folder) as box:
        assert [match["players"] for match in box.history()] == [["Anonymous 1", "Bob"]] * 2
        assert (box.state["chips"], box.state["faults"]) == ({"Anonymous 1": 1, "Bob": -1}, [])
        assert box.ties == [["Anonymous 1", "Bob", "Bob"]]
    shutbox("players", "--records", folder, "--forget", "Zoë Kowal Jr")
    assert files_with("Kowal", folder) == []
    assert shutbox("restore", folder / "replaced-1.db", "--records", tmp_path / "other").returncode == 0


@pytest.mark.parametrize(
    ("sample", "name"),
    [("v1.db", "Maya"), ("leagues/renames.db", "Thomas"), ("leagues/cup-half-played.db", "Zoë")],
)
def test_it_reaches_records_and_copies_in_older_formats(sample, name, tmp_path):
    for file in ("records.db", "backup.db", "replaced-1.db", "replaced-1.backup"):
        shutil.copy(SAMPLES / sample, tmp_path / file)
    (tmp_path / "tables-1.cache").write_text(name)
    count = len(json.loads(shutbox("history", "--records", tmp_path, "--json").stdout))
    assert shutbox("players", "--records", tmp_path, "--forget", name).returncode == 0
    assert files_with(name, tmp_path) == []
    assert len(json.loads(shutbox("history", "--records", tmp_path, "--json").stdout)) == count


def test_a_visitors_name_and_a_phones_are_erased_too(tmp_path):
    with night(tmp_path) as box:
        for command in (SignScore, OfferName):
            box.match(Guest=43)
            box.ask(command("Wendeline", next(iter(box.matches()[-1].turns))))
        box.ask(commands.BeginSeason("Winter"), Phone("Wendeline's phone", ""))
    assert shutbox("players", "--records", tmp_path, "--forget", "Wendeline").returncode == 0
    assert files_with("Wendeline", tmp_path) == []


def test_an_unknown_name_is_refused_and_nothing_changes(tmp_path):
    with night(tmp_path, "Ann"):
        pass
    before = (tmp_path / "records.db").read_bytes()
    refused = shutbox("players", "--records", tmp_path, "--forget", "Anne")
    assert (refused.returncode, "Check the spelling" in refused.stderr) == (2, True)
    assert (tmp_path / "records.db").read_bytes() == before


def test_an_erasure_that_is_cut_short_is_finished_at_the_next_start(tmp_path, monkeypatch):
    with night(tmp_path, "Wendeline") as box:
        box.match(Wendeline=43)
    forgetting.ask_to_forget(Folder(tmp_path), "Wendeline")
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "back_up", Mock(side_effect=OSError("No space left")))
        with night(tmp_path) as box:
            assert "Records keep a name" in box.state["screen"]
    with night(tmp_path) as box:
        assert (box.state["faults"], files_with("Wendeline", tmp_path)) == ([], [])


def test_it_touches_only_the_boxs_own_files_and_names_a_copy_that_it_cannot_change(tmp_path):
    with night(tmp_path, "Wendeline") as box:
        box.match(Wendeline=43)
    foreign = [tmp_path / name for name in ("accounts.db", "notes.backup", "film.part")]
    for path in foreign:
        path.write_text("Not the box's")
    records = (tmp_path / "records.db").read_bytes()
    (tmp_path / "friday.bak").write_bytes(records)
    (tmp_path / "replaced-1.db").write_bytes(records[:60] + (99).to_bytes(4) + records[64:])
    (tmp_path / "replaced-2.db-wal").write_text("Wendeline")
    done = shutbox("players", "--records", tmp_path, "--forget", "Wendeline")
    assert (done.returncode, "except from replaced-1.db" in done.stderr) == (2, True)
    assert (files_with("Wendeline", tmp_path), {path.read_text() for path in foreign}) == (
        ["replaced-1.db"],
        {"Not the box's"},
    )


def test_a_name_is_found_however_it_was_typed_and_a_former_name_is_left_to_its_new_owner(tmp_path):
    with night(tmp_path, "Pat O'Brien", "O'Neil", "田中") as box:
        box.ask(commands.BeginSeason("Pat O\u2019Briens Pokal und 田中杯"))
        box.ask(commands.RenamePlayer("O'Neil", "Sean"))
        box.ask(commands.AddPlayers(["O\u2019Neil"]))
    for name in ("Pat O'Brien", "Sean", "田中"):
        assert shutbox("players", "--records", tmp_path, "--forget", name).returncode == 0
    with night(tmp_path) as box:
        assert (box.roster, box.league.season.name) == (["O\u2019Neil"], "Anonymouss Pokal und Anonymous杯")


def test_a_former_name_that_a_restore_brought_back_is_erased_too(tmp_path):
    folder = tmp_path / "records"
    with night(folder, "Zosia") as box:
        shutbox("backup", tmp_path / "copy.db", "--records", folder)
        box.ask(commands.RenamePlayer("Zosia", "Wendeline"))
    shutbox("restore", tmp_path / "copy.db", "--records", folder)
    assert shutbox("players", "--records", folder, "--forget", "Wendeline").returncode == 0
    assert files_with("Zosia", folder) + files_with("Wendeline", folder) == []
