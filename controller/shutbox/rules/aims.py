"""The aims that a player can have for a turn, and the solver for each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from shutbox.rules.house import Rules
from shutbox.rules.solver import RaceSolver, Solver
from shutbox.rules.winning import Contest, winning


class Aim(NamedTuple):
    """What the player in turn is trying to do."""

    kind: Literal["shut", "score", "lead", "stay in", "race", "win"]
    under: int = 0  # The score to stay below, in order to take the lead or to stay in.
    contest: Contest | None = None  # The other players' scores, when the aim is to win.

    def prepare(self, rules: Rules) -> Iterator[None]:
        """Does, a little at a time, the work that must be finished before `solver` is used."""
        if self.contest:
            return winning(rules).prepare(self.contest)
        return iter(())

    def solver(self, rules: Rules) -> Solver:
        """Returns the solver that plays for this aim."""
        if self.contest:
            return winning(rules).solver(self.contest)
        if self.kind == "score":
            return Solver.for_score(rules)
        if self.kind == "race":
            return RaceSolver(rules)
        if self.kind == "shut":
            return Solver.to_shut(rules)
        return Solver.to_beat(rules, self.under)


LOW_SCORE, SHUT = Aim("score"), Aim("shut")
