"""The box as a player. It asks the referee for each roll and flip, at a pace that people can follow."""

from shutbox.core.events import NEVER, Millis
from shutbox.display.activity import RollDice
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.commands import SenseTiles
from shutbox.games.shut.play.state import State
from shutbox.rules.aims import Aim
from shutbox.rules.house import Roll, Tiles
from shutbox.rules.seats import BOX_ROW
from shutbox.rules.verdict import Verdict
from shutbox.rules.winning import Contest, winning

PAUSES_MS = {Verdict.READY: 1500, Verdict.LEGAL: 1500, Verdict.WAITING: 1800, Verdict.PARTIAL: 600}
BEFORE_A_TURN_MS, TO_SIGN_MS = 3000, 7000
MAX_POSITIONS = 80_000  # that it will solve while people wait


class Opponent:
    """Chooses the computer opponent's rolls and moves, and times them."""

    def __init__(self) -> None:
        self._mind = Coach()
        self._situation: object = None
        self._acts_at = NEVER
        self._hurried = False

    @property
    def deadline(self) -> Millis:
        return self._mind.due if self._mind.due != NEVER else self._acts_at

    def follow(self, state: State, covered: bool) -> None:
        """Schedules the next action.

        It waits while a menu is open, or while a keyed roll may be corrected.
        """
        table = state.table
        situation = state.awaits_the_box and (
            table,
            state.position,
            state.may_correct,
            state.may_sign,
            covered,
        )
        if situation == self._situation:
            return
        self._situation, self._hurried = situation, False
        if situation and table.terms.opponent == "best":
            self._mind.aim_for(table.rules, _aim(state), state.now)
        if not situation or covered or (state.may_correct and not table.turn and _tiles_are_down(state)):
            self._acts_at = NEVER
        elif table.turn:
            self._acts_at = max(state.now + PAUSES_MS.get(state.ruling.verdict, NEVER), state.next_turn_from)
        else:
            self._acts_at = state.now + (
                TO_SIGN_MS if state.may_sign or state.may_correct else BEFORE_A_TURN_MS
            )

    def hurry(self, state: State, now: Millis) -> None:
        self._acts_at, self._hurried = max(now, state.next_turn_from), True

    def act(self, state: State, now: Millis) -> RollDice | SenseTiles | None:
        self._mind.think(now)
        if now < self.deadline or self._mind.due != NEVER:
            return None
        self._acts_at, turn = NEVER, state.table.current_turn
        if state.ruling.may_roll:
            return RollDice(self._dice(state, state.rolling_from(state.standing)))
        assert turn.roll
        rest = self._move(state, turn.committed, turn.roll) & state.standing
        after_one_tile = state.standing - {max(rest)}
        # Part of a move can be a move itself, which would let the next roll cut the chosen one short.
        is_a_move = turn.committed - after_one_tile in state.table.rules.legal_moves(
            turn.committed, turn.roll
        )
        if self._hurried or is_a_move:
            return SenseTiles(BOX_ROW, state.standing - rest)
        return SenseTiles(BOX_ROW, after_one_tile)

    def _dice(self, state: State, standing: Tiles) -> int:
        level, allowed = state.table.terms.opponent, state.table.rules.dice_allowed(standing)
        if level == "best":
            return self._mind.best_dice(standing).choice
        one_will_do = sum(standing) <= (
            6 if level == "fair" else 1
        )  # a child forgets that one die is allowed
        return min(allowed) if one_will_do else max(allowed)

    def _move(self, state: State, standing: Tiles, roll: Roll) -> Tiles:
        level, moves = state.table.terms.opponent, state.table.rules.legal_moves(standing, roll)
        if level == "best":
            return self._mind.best_move(standing, roll).choice
        if level == "fair":
            return max(moves, key=lambda move: sorted(move, reverse=True))  # the highest tiles first
        return (
            frozenset(roll) if frozenset(roll) in moves else moves[-1]
        )  # what the dice show, or small tiles


def _aim(state: State) -> Aim:
    """Returns what to play for. Where this round decides the match, that is the win, allowing for ties."""
    match, rules = state.table.current_match, state.table.rules
    aim, contest = match.aim, Contest.of(list(match.this_round.values()), len(match.still_in))
    if match.terms.format.one_turn_each and contest.best != 0:
        return Aim("win", contest=contest) if winning(rules).positions(contest) <= MAX_POSITIONS else aim
    return Aim("win", contest=Contest(aim.under, 1, 0)) if aim.kind == "lead" and not contest.to_come else aim


def _tiles_are_down(state: State) -> bool:
    """Returns whether the last turn's tiles are still down. Standing them up accepts its last roll."""
    last = state.table.last
    return bool(last and last.turn.committed != state.table.rules_for(last.player).opening)
