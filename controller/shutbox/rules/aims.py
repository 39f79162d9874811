"""What the player in turn needs from it."""

from dataclasses import dataclass
from typing import Literal

from shutbox.rules.house import Rules
from shutbox.rules.match import Match
from shutbox.rules.solver import Solver


@dataclass(frozen=True)
class Aim:
    kind: Literal["shut", "score", "lead", "stay in"]
    under: int = 0  # the score to stay below, to take the lead or to stay in

    def solver(self, rules: Rules) -> Solver:
        if self.kind == "score":
            return Solver.for_score(rules)
        return Solver.to_shut(rules) if self.kind == "shut" else Solver.to_beat(rules, self.under)


LOW_SCORE, SHUT = Aim("score"), Aim("shut")


def aim_of(match: Match) -> Aim:
    terms, so_far = match.terms, match.total(match.player)
    if terms.format == "race" or (len(terms.players) == 1 and not terms.adds_up):
        return SHUT
    if terms.format == "knockout":
        return Aim("stay in", terms.score_limit - so_far) if 0 < so_far < terms.score_limit else LOW_SCORE
    if not match.this_round:
        return LOW_SCORE
    if not terms.adds_up:
        best = min(match.this_round.values())
        return Aim("lead", best) if best else SHUT
    totals = [match.total(player) for player in match.this_round]
    last_round = match.round >= terms.rounds if terms.format == "rounds" else max(totals) >= terms.score_limit
    return Aim("lead", min(totals) - so_far) if last_round and min(totals) > so_far else LOW_SCORE
