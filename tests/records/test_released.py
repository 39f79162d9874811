"""Every release must open every earlier one's records. Never remake a sample: add one for a new format."""

import json
import shutil
from pathlib import Path

from shutbox.records.schema import MIGRATIONS
from tests.support.boxes import moments, shutbox

SAMPLES = Path(__file__).with_name("samples")
SETTINGS = {"dice": {"source": "keyed"}, "match": {"players": ["Maya", "=1+1"]}}


def test_there_is_a_sample_of_each_format():
    assert len(list(SAMPLES.glob("v*.db"))) == len(MIGRATIONS)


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
    assert "Rolled" in replay["screen"]
    assert "Staff code" in locked["screen"]
