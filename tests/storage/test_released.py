"""Every release must open every earlier one's records. Never remake a sample: add one for a new format."""

import csv
import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from scripts.tools.make_samples import play_on
from shutbox.storage.folder import Folder
from shutbox.storage.formats import MIGRATIONS
from tests.support.boxes import moments, shutbox
from tests.support.league import night

SAMPLES = Path(__file__).with_name("samples")
SETTINGS = {"dice": {"source": "keyed"}, "match": {"players": ["Maya", "=1+1"]}}


def test_there_is_a_sample_of_each_format():
    assert {sample.parent.name for sample in SAMPLES.glob("[0-9]/*.db")} == {
        str(number) for number in range(1, len(MIGRATIONS) + 1)
    }


@pytest.mark.parametrize(
    "scenario", sorted(SAMPLES.glob("*/*.txt")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_sample_plays_on_as_it_did_in_its_own_release(scenario):
    then = json.loads(gzip.decompress(scenario.with_suffix(".json.gz").read_bytes()))
    now = play_on(lambda *arguments: shutbox(*arguments).stdout, scenario)
    assert {key: now["stats"][key] for key in then["stats"]} == then["stats"]
    assert len(now["states"]) == len(then["states"])
    for old, new in zip(then["states"], now["states"], strict=True):
        assert {key: (new | as_before_0_4(new, old))[key] for key in old} == old
    assert turns_in(now["history"]) == turns_in(then["history"])
    assert without_row_1(now["facts"]) == without_row_1(then["facts"])


def as_before_0_4(state, old):
    """Follows the changelog's upgrade steps backwards."""
    if "high_scores" not in old:
        return {}
    shut = [{"name": name, "score": 0} for name in reversed(state["shut_boxes"]["names"])]
    return {
        "high_scores": shut + state["best_of_the_rest"],
        "fix": {key: state["fix"][key] for key in old["fix"]},
        "sounds": [
            each for each in state.get("sounds", ()) if each not in ("tumble", "new_leader", "near_miss")
        ],
    }


def turns_in(lines):
    """Returns the CSV's rows, with the matches numbered in order and only the columns of every release."""
    numbers, rows = {}, list(csv.DictReader(lines))
    for row in rows:
        row |= {
            "match": numbers.setdefault(row["match"], len(numbers)),
            "date": "",
            "void reason": "",
            "season": "",
            "cup": "",
        }
        row |= dict.fromkeys(("players", "opponent", "forfeited by", "facts lost", "handicaps"), "")
    return rows


def without_row_1(lines):
    return [
        re.sub(r", row [01]\b|, rows \[[01, ]+\]|, box \w+|(?<=\]), standing \[.*\](?=\"?$)", "", line)
        for line in lines
    ]


def test_version_1_opens_whole(tmp_path):
    shutil.copy(SAMPLES / "v1.db", tmp_path / "records.db")
    first, second = json.loads(shutbox("history", "--records", tmp_path, "--json").stdout)
    assert [(turn["player"], turn["score"], turn.get("initials")) for turn in first["turns"]] == [
        ("Maya", 43, "BAA"),
        ("=1+1", 40, None),
    ]
    assert (first["winners"], second["outcome"], second["rules"]["ante"]) == (["=1+1"], "unfinished", 1)
    steps = (
        "shut 9; hold back; choose High scores; press back; choose Last turn; press back; choose New match"
    )
    resumed, _, board, _, replay, _, locked = (
        moment.state for moment in moments(steps, records={"directory": str(tmp_path)}, **SETTINGS)
    )
    assert (resumed["roll"], resumed["pool"], resumed["faults"], resumed["sounds"]) == ([6, 3], 2, [], [])
    assert {"1. =1+1", "2. BAA"} <= set(board["screen"])
    assert (replay["screen_id"], "Rolled" in replay["screen"]) == ("replay", True)
    assert locked["screen_id"] == "code"


def test_a_league_night_in_format_3_opens_whole(tmp_path):
    shutil.copy(SAMPLES / "league.db", tmp_path / "records.db")
    with night(tmp_path) as box:
        cup, table = box.league.cup, box.table()
        assert (box.screen.id, len(cup.wins), len(box.roster)) == ("call", 6, 13)
        assert (sum(line.won for line in table), box.state["faults"]) == (36, [])


def test_a_round_that_the_release_left_with_no_answer_begins_again(tmp_path):
    shutil.copy(SAMPLES / "1/liars-bid.db", tmp_path / "records.db")
    with closing(sqlite3.connect(tmp_path / "records.db")) as connection, connection:
        stuck = (
            "'$.talks[#-1].aloud', json('true'), '$.talks[#-1].round.bid', json_object('count', 3, 'face', 6)"
        )
        connection.execute(f"UPDATE snapshots SET value = json_set(value, {stuck}) WHERE name = 'liars'")
    state = moments("press roll; press roll", records={"directory": str(tmp_path)})[-1].state
    assert (state["asks"], state["cups"]) == ("face", {"Zoë": 1, "Sam": 2})


# Where the release showed a wrong result, this is the right one.
CORRECTED = {
    "opponents-merged": {
        "figures": [
            ["Bob", 1, 1, 2, 0, 42.5],
            *([name, 0, 0, 0, 0, ""] for name in ("Cy", "Di", "Jo", "Tom")),
        ],
        "season": [["Bob", 1, 1, 2, 0, 42.5]],
    },
    "removed-player-called-back": {"ties": [["Ann", "Bob", "Ann"], ["Cy", "Di", None], ["Ann", None, None]]},
}


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("leagues/*.db")), ids=lambda path: path.stem)
def test_a_league_in_an_awkward_state_opens_whole(sample, tmp_path):
    then = json.loads(sample.with_suffix(".json").read_text("utf-8")) | CORRECTED.get(sample.stem, {})
    if sample.stem == "removed-player-called-back":
        then["state"]["player"] = "Cy"
    elif sample.stem == "renames":  # the roster's spelling is used throughout
        then = json.loads(json.dumps(then).replace('"bob"', '"Bob"'))
    elif sample.stem == "liars-renamed-in-play":
        then["state"] = json.loads(json.dumps(then["state"]).replace('"Ann"', '"Anna"'))
    elif sample.stem.startswith(
        "finalists-merged"
    ):  # the match of Jo against Jo is dropped, and its stake stays
        then["ties"], then["state"]["turns"] = [["Jo", "Jo", "Jo"]], []
        then["figures"][-1][3] = 1
    shutil.copy(sample, tmp_path / "records.db")
    with night(tmp_path) as box:
        for _ in range(2):
            assert {
                "roster": box.roster,
                "figures": [line.as_row() for line in box.figures(*box.roster)],
                "season": [line.as_row() for line in box.table()],
                "ties": box.ties if box.league.cup else [],
                "matches": [[match["players"], match["winners"]] for match in box.history()],
                "state": {key: box.state.get(key) for key in then["state"]},
            } == then
            kept = box.simulator.assembly.status.preferences
            assert (box.state["faults"], len(kept.code), kept.phones[0].name) == ([], 6, "Landlord")
            box.restart()
    assert shutbox("backup", tmp_path / "copy.db", "--records", tmp_path).returncode == 0


def test_older_records_on_a_full_card_are_played_from_and_keep_their_ids_once_there_is_room(
    tmp_path, monkeypatch
):
    shutil.copy(SAMPLES / "leagues/renames.db", tmp_path / "records.db")
    monkeypatch.setattr(Folder, "migrate", Mock(side_effect=sqlite3.OperationalError("disk is full")))
    with night(tmp_path) as box:
        (before,) = box.figures("Thomas")
        box.match(Thomas=42, Tom=43)
        box.restart()
        assert (box.figures("Thomas")[0].won, box.seated) == (before.won + 1, ["Thomas", "Tom"])
