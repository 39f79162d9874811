import json

import pytest

from tests.support.boxes import shutbox


def odds(*options):
    return json.loads(shutbox("odds", "--json", *options).stdout)


def test_json_is_unrounded_and_moves_come_best_first():
    answer = odds("--one-die", "Never", "--roll", "6,3")
    assert answer["mean_score"] == pytest.approx(11.157508444202621, rel=1e-14)
    chances = [move["shut_chance"] for move in answer["moves"]]
    assert (answer["moves"][0]["tiles"], len(chances), chances) == ([9], 8, sorted(chances, reverse=True))


def test_a_dead_roll_and_a_shut_box():
    assert odds("--open", "1,4,7", "--roll", "1,1")["moves"] == []
    assert (odds("--open", "")["shut_chance"], str(odds("--open", "")["mean_score"])) == (1, "0.0")


def test_the_tables():
    rows = [line.split() for line in shutbox("odds").stdout.splitlines()]
    assert ["any,", "never", "7.1432%"] in [row[:3] for row in rows]
    assert ["12", "3+9"] in [row[:2] for row in rows]
    assert "Beat 5" in shutbox("odds", "--open", "1,2,3", "--roll", "3", "--beat", "5").stdout


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--open 1,12", "no tile 12"),
        ("--open 1,1", "tile 1 twice"),
        ("--open one", 'cannot be "one"'),
        ("--roll 9", "cannot show 9"),
        ("--roll 4", "One die cannot be thrown"),
        ("--open 1,2 --one-die low-total --roll 1,2", "Two dice cannot be thrown"),
        ("--tiles 11", "9, 10, 12"),
        ("--moves strct", 'Did you mean "strict"?'),
    ],
)
def test_the_impossible_is_named(options, complaint):
    done = shutbox("odds", *options.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
