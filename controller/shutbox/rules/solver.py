"""Finds the best play exactly, for any payoff of the tiles that are left at the end of a turn."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TypeAlias

from shutbox.rules.house import FACES, Rules, RulesError, Tiles, check_position, check_roll

Payoff: TypeAlias = Callable[[Tiles], float]
Outcomes: TypeAlias = tuple[tuple[int, tuple[int, ...]], ...]  # How many rolls offer each set of moves.

SLICE = 128  # How many positions are solved at a time.
ROLLS = {1: 6, 2: 36}  # How many rolls there are, for each number of dice.


class Solver:
    """Finds the play with the highest mean payoff, or with the lowest.

    `payoff` gives the worth of a turn from the tiles that it leaves. If it returns Fractions, the answers
    are exact.

    >>> from fractions import Fraction
    >>> Solver(Rules(), lambda left: Fraction(not left)).value({7})
    Fraction(1, 6)
    """

    def __init__(self, rules: Rules, payoff: Payoff, *, lowest: bool = False) -> None:
        self._rules = rules
        self._payoff = payoff
        self._sign = -1 if lowest else 1
        # A position is a bit mask, which is its place in this list. A move only clears bits, so when
        # positions are solved in rising order, each leads only to ones that have been solved already.
        self._values: list[float] = []

    @classmethod
    def to_shut(cls, rules: Rules) -> "Solver":
        """Returns a solver whose values are the chance of shutting the box.

        >>> round(Solver.to_shut(Rules()).value(), 4)
        0.0976
        """
        return cls(rules, lambda standing: not standing)

    @classmethod
    def for_score(cls, rules: Rules) -> "Solver":
        """Returns a solver whose values are the lowest mean score that can be reached.

        >>> round(Solver.for_score(Rules()).value({7}), 2)
        5.83
        """
        return cls(rules, rules.score, lowest=True)

    @classmethod
    def to_beat(cls, rules: Rules, score: int) -> "Solver":
        """Returns a solver whose values are the chance of scoring less than `score`.

        >>> round(Solver.to_beat(Rules(), 8).value({7, 8}), 3)
        0.162
        """
        return cls(rules, lambda standing: rules.score(standing) < score)

    def value(self, standing: Iterable[int] | None = None) -> float:
        """Returns the mean payoff before a roll, from these tiles or else from the start of a turn.

        >>> round(Solver.to_shut(Rules()).value({8}), 3)
        0.139
        """
        position = self._rules.opening if standing is None else check_position(self._rules, standing)
        mask = self._solved_to(position)
        return self._payoff_of(self._values[mask])

    def moves(self, standing: Iterable[int], roll: Sequence[int]) -> dict[Tiles, float]:
        """Returns the value of each legal move, best first.

        >>> values = Solver.to_shut(Rules()).moves({1, 2, 3}, (2, 1))
        >>> [(sorted(move), round(value, 3)) for move, value in values.items()]
        [([3], 0.222), ([1, 2], 0.167)]
        """
        position, roll = check_position(self._rules, standing), check_roll(roll)
        if len(roll) not in self._rules.dice_allowed(position):
            thrown, needed = {1: ("One die", "two dice"), 2: ("Two dice", "one die")}[len(roll)]
            rule = f'one_die = "{self._rules.one_die}"'
            raise RulesError(f"{thrown} cannot be thrown on {sorted(position)} with {rule}. Give {needed}.")
        values = {move: self.value(position - move) for move in self._rules.legal_moves(position, roll)}
        return dict(sorted(values.items(), key=lambda item: -self._sign * item[1]))

    def dice(self, standing: Iterable[int]) -> dict[int, float]:
        """Returns the value of each number of dice that may be thrown, best first.

        >>> {count: round(value, 3) for count, value in Solver.to_shut(Rules()).dice({5}).items()}
        {1: 0.167, 2: 0.111}
        """
        position = check_position(self._rules, standing)
        mask, stuck = self._solved_to(position), self._sign * self._payoff(position)
        allowed = self._rules.dice_allowed(position)
        gains = {count: self._mean(mask, stuck, count, _outcomes(self._rules, count)) for count in allowed}
        return {
            count: self._payoff_of(gains[count]) for count in sorted(allowed, key=lambda count: -gains[count])
        }

    def _payoff_of(self, gain: float) -> float:
        return self._sign * gain + 0  # Adding 0 turns -0.0 into 0.0.

    def _solved_to(self, position: Tiles) -> int:
        """Solves every position up to this one, and returns its mask."""
        mask = _mask(position)
        self._extend(mask + 1)
        return mask

    def _extend(self, end: int) -> None:
        rules, values = self._rules, self._values
        if len(values) >= end:
            return
        outcomes = {count: _outcomes(rules, count) for count in (1, 2)}
        for mask in range(len(values), end):
            position = _position(mask)
            stuck = self._sign * self._payoff(position)
            values.append(
                max([self._mean(mask, stuck, n, outcomes[n]) for n in rules.dice_allowed(position)])
            )

    def _mean(self, mask: int, stuck: float, dice: int, outcomes: Outcomes) -> float:
        """Returns a position's mean value over a roll, where a dead roll is worth `stuck`."""
        values, total = self._values, 0 * stuck
        for ways, moves in outcomes:
            best = None
            for move in moves:
                if mask & move == move:
                    value = values[mask ^ move]
                    if best is None or value > best:
                        best = value
            total += ways * (stuck if best is None else best)
        return total / ROLLS[dice]


class RaceSolver(Solver):
    """Plays to shut the box in the fewest rolls, for a match in which a dead roll only passes the dice."""

    WORTH_A_ROLL_LATER = 0.9

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, lambda standing: not standing)

    def _mean(self, mask: int, stuck: float, dice: int, outcomes: Outcomes) -> float:
        if not mask:
            return 1.0
        dead = (
            sum(ways for ways, moves in outcomes if all(mask & move != move for move in moves)) / ROLLS[dice]
        )
        later = self.WORTH_A_ROLL_LATER
        return later * super()._mean(mask, 0, dice, outcomes) / (1 - later * dead)


def in_slices(solver: Solver) -> Iterator[None]:
    """Solves the whole box a little at a time, for a caller that has a game to run."""
    while (done := len(solver._values)) < 2**solver._rules.tiles:
        solver._extend(min(done + SLICE, 2**solver._rules.tiles))
        yield


def endings(solver: Solver, standing: Tiles) -> dict[Tiles, float]:
    """Returns the chance of each position in which a turn may end, if the solver plays it from `standing`."""
    rules, values, ends = solver._rules, solver._values, dict[Tiles, float]()
    reached = [0.0] * solver._solved_to(standing) + [1.0]
    for mask in (mask for mask in reversed(range(len(reached))) if reached[mask]):
        position = _position(mask)
        allowed = rules.dice_allowed(position)
        dice = allowed[0]
        if len(allowed) > 1:
            dice = next(iter(solver.dice(position)))
        for ways, moves in _outcomes(rules, dice):
            chance = reached[mask] * ways / ROLLS[dice]
            if left := [mask ^ move for move in moves if mask & move == move]:
                reached[max(left, key=values.__getitem__)] += chance
            else:
                ends[position] = ends.get(position, 0) + chance
    return ends


@cache
def _outcomes(rules: Rules, dice: int) -> Outcomes:
    """Groups the rolls that offer the same moves. Under the rule `any`, the 36 rolls make 11 groups."""
    offers = (rules.legal_moves(rules.all_tiles, roll) for roll in product(FACES, repeat=dice))
    return tuple(
        (ways, moves) for moves, ways in Counter(tuple(map(_mask, offer)) for offer in offers).items()
    )


def _mask(tiles: Tiles) -> int:
    return sum(1 << tile - 1 for tile in tiles)


def _position(mask: int) -> Tiles:
    return _LOW[mask & 63] | _HIGH[mask >> 6]


# These convert half a mask at a time, since a set for each of the 4,096 positions would take 2 MB.
_LOW = [frozenset(tile for tile in range(1, 7) if half >> tile - 1 & 1) for half in range(64)]
_HIGH = [frozenset(tile + 6 for tile in half) for half in _LOW]
