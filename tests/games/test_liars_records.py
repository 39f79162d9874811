import json
from pathlib import Path

from tests.support.boxes import moments, shutbox

GAME = (Path(__file__).parents[1] / "scenarios/liars/whole-game.txt").read_text()


def test_the_history_has_each_round_once_though_one_was_taken_back(tmp_path):
    moments(GAME, records={"directory": str(tmp_path)})
    (match,) = json.loads(shutbox("history", "--records", tmp_path, "--json").stdout)
    assert (match["game"], match["winners"]) == ("liars", ["Jo"])
    assert [(turn["player"], turn["ending"]) for turn in match["turns"]] == [("Sam", "out"), ("Maya", "out")]
    assert "Sam bid 2 twos, Jo called liar, found 1" in shutbox("history", "--records", tmp_path).stdout
    assert json.loads(shutbox("stats", "--records", tmp_path, "--json").stdout)["matches"] == {"liars": 1}
