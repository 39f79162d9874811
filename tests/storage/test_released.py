"""Every release must open every earlier one's records. Never remake a sample: add one for a new format."""

import csv
import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from scripts.make_samples import play_on
from shutbox.storage.schema import MIGRATIONS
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
        row |= {"match": numbers.setdefault(row["match"], len(numbers)), "date": "", "void reason": ""}
    return rows


def without_row_1(lines):
    return [re.sub(r", row [01]\b|, rows \[[01, ]+\]", "", line) for line in lines]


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
        cup, table = box.league.cup, box.tables().of_season(1)
        assert (box.screen.id, len(cup.wins), len(box.league.roster.names)) == ("call", 6, 13)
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
