import random
from statistics import mean, stdev

import pytest

from shutbox.games.shut.referee import Referee
from shutbox.games.shut.table import Table
from shutbox.rules import Rules, Solver
from shutbox.rules.match import Terms

TURNS = 6000


def best_play(rules, solver):
    chance, now = random.Random(7), 0
    referee = Referee(Table(rules, Terms()), rules.all_tiles, "reader", now)
    for _ in range(TURNS):
        now += 3000
        list(referee.flipped(rules.all_tiles, now))
        while referee.ruling.may_roll and referee.standing:
            roll = tuple(chance.randint(1, 6) for _ in range(next(iter(solver.dice(referee.standing)))))
            list(referee.thrown(roll, "reader", now))
            if referee.table.turn is None:
                break
            list(referee.flipped(referee.standing - next(iter(solver.moves(referee.standing, roll))), now))
        list(referee.tick(now + 500))
        assert referee.table.turn is None
        yield referee.table.last.score


@pytest.mark.parametrize(
    ("rules", "aim", "payoff"),
    [
        (Rules(), Solver.to_shut, lambda score: score == 0),
        (Rules(12, "subtract", "low-total"), Solver.for_score, int),
        (Rules(10, "strict", "never"), lambda rules: Solver.to_beat(rules, 30), lambda score: score < 30),
    ],
)
def test_best_play_through_the_referee_gives_what_the_solver_says(rules, aim, payoff):
    solver = aim(rules)
    results = [payoff(score) for score in best_play(rules, solver)]
    assert abs(mean(results) - solver.value()) < 3.5 * stdev(results) / TURNS**0.5
