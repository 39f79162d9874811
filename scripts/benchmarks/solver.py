"""Times the solver on all 4,096 positions of twelve tiles, beside the textbook recursion."""

import time
from collections.abc import Callable
from functools import cache
from itertools import combinations
from math import isclose
from statistics import median

from shutbox.rules import Rules, Solver

TILES = range(1, 13)
POSITIONS = [frozenset(some) for size in range(13) for some in combinations(TILES, size)]
WAYS = {total: 6 - abs(total - 7) for total in range(2, 13)}


def textbook() -> float:
    @cache
    def chance(standing: frozenset[int]) -> float:
        if not standing:
            return 1
        mean = 0.0
        for total, ways in WAYS.items():
            sizes = range(1, len(standing) + 1)
            moves = [move for size in sizes for move in combinations(standing, size) if sum(move) == total]
            mean += ways / 36 * max((chance(standing.difference(move)) for move in moves), default=0)
        return mean

    return [chance(position) for position in POSITIONS][-1]


def ours() -> float:
    return Solver.to_shut(Rules(12, one_die="never")).value()


def timed(solve: Callable[[], float]) -> tuple[float, float]:
    began = time.perf_counter()
    answer = solve()
    return (time.perf_counter() - began) * 1000, answer


def main() -> None:
    runs = [(timed(ours), timed(textbook)) for _ in range(5)]
    if not all(isclose(mine[1], theirs[1]) for mine, theirs in runs):
        raise SystemExit("The two solvers disagree")
    mine, theirs = (median(run[side][0] for run in runs) for side in (0, 1))
    print(f"solver {mine:.0f} ms, textbook {theirs:.0f} ms: {theirs / mine:.0f} times faster")


if __name__ == "__main__":
    main()
