from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from shutbox.rules import Rules, RulesError, Solver
from shutbox.rules.solver import RaceSolver, in_slices
from tests.support import brute

NEVER, LOW_TOTAL = Rules(one_die="never"), Rules(one_die="low-total")


def second_player(facing):
    def share_won(left):
        if sum(left) == facing:
            return 0.5
        return 1 if sum(left) < facing else 0

    return Solver(LOW_TOTAL, share_won).value()


def first_player():
    wins = {score: 1 - second_player(score) for score in range(1, 46)} | {0: 1}
    return Solver(LOW_TOTAL, lambda left: wins[sum(left)]).value()


# docs/odds.md gives the source of each.
PUBLISHED = [
    (lambda: Solver.to_shut(NEVER).value(), "0.071432"),
    (lambda: Solver.to_shut(LOW_TOTAL).value(), "0.097614"),
    (lambda: Solver.to_shut(Rules()).value(), "0.0976137161704"),
    (lambda: Solver.to_shut(Rules(moves="two-tiles", one_die="low-total")).value(), "0.074194"),
    (first_player, "0.502810"),
    (lambda: second_player(8), "0.381212"),
]


@pytest.mark.parametrize(("solve", "figure"), PUBLISHED, ids=[figure for _, figure in PUBLISHED])
def test_published_figures_to_the_digits_given(solve, figure):
    assert f"{solve():.{len(figure.partition('.')[2])}f}" == figure


def test_the_published_digital_mean_which_was_cut_off_and_not_rounded():
    assert str(Solver.for_score(Rules(one_die="never", scoring="digital")).value()).startswith("14762.1738")


def test_the_published_fraction_exactly():
    assert Solver(LOW_TOTAL, lambda left: Fraction(not left)).value() == Fraction(956177159, 9795520512)


def test_figures_published_as_whole_doubles():
    """Their last digits are another program's rounding, so the exact values are compared with them."""
    twelve = Solver(Rules(12, one_die="never"), lambda left: Fraction(not left)).value()
    golf = Solver(NEVER, lambda left: Fraction(sum(left)), lowest=True).value()
    assert float(twelve) == pytest.approx(0.0036221811360789623, rel=1e-15, abs=0)
    assert float(golf) == pytest.approx(11.157508444202621, rel=1e-15, abs=0)


def test_only_the_mean_score_tells_choice_from_low_total():
    assert Solver.for_score(Rules()).value() < Solver.for_score(LOW_TOTAL).value()


def test_the_best_first_moves():
    solver, rolls = Solver.to_shut(Rules()), [(total // 2, total - total // 2) for total in range(2, 13)]
    best = [next(iter(solver.moves(range(1, 10), roll))) for roll in rolls]
    assert best == [*({tile} for tile in range(2, 10)), {1, 9}, {2, 9}, {3, 9}]


@pytest.mark.parametrize(("moves", "one_die"), list(product(brute.MOVES, ["choice", "low-total", "never"])))
def test_every_rule_set_agrees_with_a_plain_recursion(moves, one_die):
    start = frozenset({1, 2, 3, 5, 6, 8, 12})

    @cache
    def mean(standing):
        def after(roll):
            legal = [move for move in brute.subsets(standing) if brute.is_legal(moves, move, roll)]
            return min((mean(standing - move) for move in legal), default=brute.score("digital", standing))

        allowed = brute.dice_allowed(one_die, standing)
        return min(
            sum(after(roll) for roll in brute.ROLLS if len(roll) == count) / 6**count for count in allowed
        )

    solver = Solver.for_score(Rules(12, moves, one_die, "digital"))
    for position in brute.subsets(start):
        assert solver.value(position) == pytest.approx(mean(position))
        assert next(iter(solver.dice(position).values())) == solver.value(position)


def test_beating_a_score():
    assert Solver.to_beat(Rules(), 1).value() == Solver.to_shut(Rules()).value()
    assert (Solver.to_beat(Rules(), 0).value(), Solver.to_beat(Rules(), 46).value()) == (0, 1)
    assert Solver.to_beat(Rules(), 2).dice({2}) == {1: 1 / 6, 2: 1 / 36}


def test_slices_are_small_and_leave_nothing_to_do():
    asked = []
    solver = Solver(Rules(12), lambda left: asked.append(left) or 0)
    assert [len(asked) for _ in in_slices(solver)] == list(range(128, 4097, 128))
    assert (solver.value(), len(asked)) == (0, 4096)


def test_a_roll_that_could_not_be_thrown_is_named():
    with pytest.raises(RulesError, match=r"One die cannot be thrown on \[2, 7\]"):
        Solver.to_shut(Rules()).moves({2, 7}, [2])


def test_the_odds_without_some_tiles_are_those_of_the_tiles_that_are_left():
    assert Solver.to_shut(Rules(start_shut=[3, 1, 2])).value() == Solver.to_shut(Rules()).value(range(4, 10))


def test_in_a_race_a_dead_roll_only_costs_time():
    solver, later = RaceSolver(Rules(one_die="low-total")), RaceSolver.WORTH_A_ROLL_LATER
    assert solver.value([4]) == pytest.approx(sum((5 / 6) ** n / 6 * later ** (n + 1) for n in range(300)))
