"""Everyone's chance of winning, for the television. The web's thread works it out, a little at a time."""

from collections.abc import Iterator

from shutbox.games.summary import RoundInPlay
from shutbox.rules.house import Rules
from shutbox.rules.solver import Solver, endings, in_slices
from shutbox.rules.winning import MAX_POSITIONS, Contest, Winning


class LiveChances:
    """Works out each player's chance of winning, in slices."""

    def __init__(self) -> None:
        self.by_id: dict[str, float] = {}
        self._rules, self._winning = Rules(), Winning(Rules())
        self._contest: Contest | None = None
        self._solver: Solver | None = None
        self._work: Iterator[None] = iter(())
        self._worked_out_for: RoundInPlay | None = None

    def follow(self, round: RoundInPlay | None) -> bool:
        """Does one slice of the work for the round in play, and returns whether there is more to do."""
        if round and round.rules != self._rules:
            self._rules, self._winning = round.rules, Winning(round.rules)
            self._begin(None)
        contest = self._contest_in(round)
        if contest != self._contest:
            self._begin(contest)
        for _slice in self._work:
            return True
        if round and contest and self._solver and round != self._worked_out_for:
            self._worked_out_for, self.by_id = round, self._chances(round, contest, self._solver)
        return False

    def _contest_in(self, round: RoundInPlay | None) -> Contest | None:
        """Returns the contest to solve, or None if there is no round or it has too many positions."""
        if round is None:
            return None
        contest = Contest.of(list(round.scores), len(round.players))
        if contest == self._contest or self._winning.positions(contest) <= MAX_POSITIONS:
            return contest
        return None

    def _begin(self, contest: Contest | None) -> None:
        """Drops the chances and any work in hand, and begins on the new contest if there is one."""
        self._contest, self._solver, self.by_id = contest, None, {}
        self._work = self._solve(contest) if contest else iter(())

    def _solve(self, contest: Contest) -> Iterator[None]:
        yield from self._winning.prepare(contest)
        solver = self._winning.solver(contest)
        yield from in_slices(solver)
        self._solver, self._worked_out_for = solver, None

    def _chances(self, round: RoundInPlay, contest: Contest, solver: Solver) -> dict[str, float]:
        standing = round.standing
        if round.unplayed_roll:
            best_move = next(iter(solver.moves(standing, round.unplayed_roll)))
            standing -= best_move
        chances = self._winning.chances(contest, endings(solver, standing))
        played = [chances.leader if score == contest.best else 0.0 for score in round.scores]
        return dict(zip(round.players, (*played, *chances.to_play), strict=True))
