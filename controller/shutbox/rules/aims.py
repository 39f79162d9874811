"""What the player in turn needs from it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from shutbox.rules.house import Rules
from shutbox.rules.solver import RaceSolver, Solver
from shutbox.rules.winning import Contest, winning


class Aim(NamedTuple):
    """What the player in turn is trying to do."""

    kind: Literal["shut", "score", "lead", "stay in", "race", "win"]
    under: int = 0  # the score to stay below, to take the lead or to stay in
    contest: Contest | None = None  # to win

    def prepare(self, rules: Rules) -> Iterator[None]:
        return winning(rules).prepare(self.contest) if self.contest else iter(())

    def solver(self, rules: Rules) -> Solver:
        if self.contest:
            return winning(rules).solver(self.contest)
        if self.kind == "score":
            return Solver.for_score(rules)
        if self.kind == "race":
            return RaceSolver(rules)
        return Solver.to_shut(rules) if self.kind == "shut" else Solver.to_beat(rules, self.under)


LOW_SCORE, SHUT = Aim("score"), Aim("shut")
