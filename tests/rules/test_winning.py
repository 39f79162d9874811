import json
import math
import random

import pytest

from shutbox.rules import Rules
from shutbox.rules.solver import endings
from shutbox.rules.winning import Contest, solver_to_win, winning
from tests.support.boxes import shutbox


def odds(*options):
    return json.loads(shutbox("odds", "--json", *options).stdout)


def test_the_published_figures_for_two_players():
    two = "--players", 2, "--one-die", "low-total"
    assert (round(odds(*two)["win_chance"], 6), round(odds(*two, "--scores", 8)["win_chance"], 6)) == (
        0.502810,
        0.381212,
    )


def test_a_tie_is_shared_and_a_shut_box_has_won_already():
    stuck = "--players", 3, "--one-die", "never", "--open", 1, "--scores"
    assert [odds(*stuck, scores)["win_chance"] for scores in ("1,1", "1,9", "9,9", "0")] == pytest.approx(
        [1 / 3, 1 / 2, 1, 0]
    )


def test_the_best_move_for_each_aim_is_marked():
    moves = odds("--open", "1,2,3,4,6,9", "--roll", "6,4", "--beat", 10)["moves"]
    for aim, best in (("shut_chance", max), ("mean_score", min), ("beat_chance", max)):
        assert next(move[aim] for move in moves if aim in move["best_for"]) == best(
            move[aim] for move in moves
        )
    assert shutbox("odds", "--open", "1,2,3,6", "--roll", 6).stdout.count("* ") == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--scores", 8), "--players 2"),
        (("--players", 2, "--scores", "8,9"), "--players 3"),
        (("--players", 2, "--scores", 46), "No turn scores 46"),
        (("--players", 2, "--tiles", 12, "--scoring", "digital"), "10,000,000"),
    ],
)
def test_a_mistake_is_named(options, cause):
    result = shutbox("odds", *options)
    assert (result.returncode, cause in result.stderr) == (2, True)


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.slow
def test_the_chances_agree_with_simulated_play(players):
    rules, chance, games = Rules(), random.Random(players), 20_000
    solvers, dice, moves, shares = {}, {}, {}, [0] * players
    for _ in range(games):
        scores = []
        while len(scores) < players and 0 not in scores:
            contest, standing = Contest.of(scores, players), rules.opening
            solver = solvers.get(contest) or solvers.setdefault(contest, solver_to_win(rules, contest))
            while standing:
                if (contest, standing) not in dice:
                    dice[contest, standing] = next(iter(solver.dice(standing)))
                roll = tuple(chance.choices(range(1, 7), k=dice[contest, standing]))
                if (key := (contest, standing, len(roll), sum(roll))) not in moves:
                    moves[key] = next(iter(solver.moves(standing, roll)), None)
                if not moves[key]:
                    break
                standing -= moves[key]
            scores.append(sum(standing))
        for place, score in enumerate(scores):
            shares[place] += (score == min(scores)) / scores.count(score)
    first = Contest.of([], players)
    exact = winning(rules).chances(first, endings(solvers[first], rules.opening)).to_play
    assert (sum(exact), exact[0]) == pytest.approx((1, solvers[first].value()))
    assert [share / games for share in shares] == pytest.approx(exact, abs=3.5 * math.sqrt(0.25 / games))
