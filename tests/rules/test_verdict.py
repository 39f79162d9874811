import pytest

from shutbox.rules import Rules, RulesError, Verdict
from tests.support import brute

POSITIONS = brute.subsets(range(1, 10))


@pytest.mark.parametrize("moves", brute.MOVES)
@pytest.mark.parametrize("roll", [(6, 3), (4, 4), (5,), (6, 6), (1, 2)])
@pytest.mark.parametrize("committed", [frozenset(range(1, 10)), frozenset({1, 2, 3, 4, 5, 8})])
def test_every_position_is_judged_and_a_fix_is_the_fewest_flips(moves, roll, committed):
    legal = [move for move in brute.subsets(committed) if brute.is_legal(moves, move, roll)]
    fair = {committed} | {committed - part for move in legal for part in brute.subsets(move)}
    for standing in POSITIONS:
        ruling = Rules(moves=moves).judge(committed, roll, standing)
        assert (ruling.verdict == Verdict.FOUL) == (standing not in fair)
        assert (ruling.verdict == Verdict.LEGAL) == (standing in {committed - move for move in legal})
        assert (standing | ruling.lift) - ruling.shut in fair
        assert len(ruling.lift | ruling.shut) == min(len(standing ^ position) for position in fair)


@pytest.mark.parametrize(
    ("standing", "verdict"),
    [([1, 2, 3, 7], "waiting"), ([2, 3, 7], "partial"), ([3, 7], "legal"), ([1, 2, 3], "foul")],
)
def test_any_iterables_of_tiles_can_be_judged(standing, verdict):
    assert Rules().judge(at_roll=iter([1, 2, 3, 7]), roll=[2, 1], standing=iter(standing)).verdict == verdict


def test_no_tile_may_be_shut_for_a_dead_roll():
    assert Rules().judge({8, 9}, (1, 1), {8, 9}).verdict == "waiting"
    assert Rules().judge({8, 9}, (1, 1), {8}).lift == {9}


@pytest.mark.parametrize(
    ("at_roll", "roll", "standing", "message"),
    [
        ([1, 10], (6, 3), [1], "This box has no tile 10. Its tiles are 1 to 9."),
        ([1], (6, 3), [0, "1"], "This box has no tile 0."),
        ("12", (6, 3), [1], "This box has no tile '1'."),
        ([1], (6, 3), 9, "9 is not a set of tiles."),
        (None, (6, 3), [1], "None is not a set of tiles."),
        ([[1]], (6, 3), [1], "is not a set of tiles."),
        ([1], 9, [1], "9 is not a roll. Give each die"),
        ([1], None, [1], "None is not a roll."),
        ([1], (), [1], "A roll is one die or two, not 0."),
        ([1], (7, 1), [1], "A die cannot show 7."),
        ([1], "63", [1], "A die cannot show '6'."),
    ],
)
def test_a_wrong_argument_is_named(at_roll, roll, standing, message):
    with pytest.raises(RulesError, match=message):
        Rules().judge(at_roll, roll, standing)
