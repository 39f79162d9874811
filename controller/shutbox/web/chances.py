"""Everyone's chance of winning, for the television. The web's thread works it out, a little at a time."""

from collections.abc import Iterator

from shutbox.games.shut.play.state import State
from shutbox.rules.house import Rules
from shutbox.rules.solver import Solver, endings, in_slices
from shutbox.rules.verdict import Verdict
from shutbox.rules.winning import MAX_POSITIONS, Contest, Winning


class LiveChances:
    """Works out each player's chance of winning, in slices."""

    def __init__(self) -> None:
        self.by_id: dict[str, float] = {}
        self._rules, self._winning = Rules(), Winning(Rules())
        self._contest: Contest | None = None
        self._solver: Solver | None = None
        self._work: Iterator[None] = iter(())
        self._worked_out_for: State | None = None

    def follow(self, state: State) -> bool:
        """Returns whether there is more to work out."""
        if state.table.rules != self._rules:
            self._rules, self._winning, self._contest = state.table.rules, Winning(state.table.rules), None
        if (contest := self._contest_in(state)) != self._contest or contest is None:
            self._contest, self._solver, self.by_id = contest, None, {}
            self._work = self._solve(contest) if contest else iter(())
        if next(self._work, False) is None:
            return True
        if contest and self._solver and state is not self._worked_out_for:
            self._worked_out_for, self.by_id = state, self._chances(state, contest, self._solver)
        return False

    def _contest_in(self, state: State) -> Contest | None:
        table, match = state.table, state.table.current_match
        terms, handicapped = table.terms, any(seat.start_shut for seat in table.terms.seats)
        if (
            not (table.in_play and table.setup.shows_chances)
            or terms.format.id != "single"
            or terms.solo
            or handicapped
        ):
            return None
        contest = Contest.of(list(match.this_round.values()), len(match.still_in))
        return (
            contest if contest == self._contest or self._winning.positions(contest) <= MAX_POSITIONS else None
        )

    def _solve(self, contest: Contest) -> Iterator[None]:
        yield from self._winning.prepare(contest)
        yield from in_slices(solver := self._winning.solver(contest))
        self._solver, self._worked_out_for = solver, None

    def _chances(self, state: State, contest: Contest, solver: Solver) -> dict[str, float]:
        match, turn, standing = state.table.current_match, state.table.current_turn, state.standing
        if state.ruling.verdict != Verdict.LEGAL:
            standing = (
                turn.committed - next(iter(solver.moves(turn.committed, turn.roll)))
                if turn.roll
                else turn.committed
            )
        chances = self._winning.chances(contest, endings(solver, standing))
        played = [chances.leader * (score == contest.best) for score in match.this_round.values()]
        return {
            player.id: chance
            for player, chance in zip(match.still_in, (*played, *chances.to_play), strict=True)
        }
