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
