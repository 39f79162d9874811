"""How long the referee waits: for a brushed tile to be put back, and for real dice to be reported."""

from typing import TypeAlias

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.shut import Thrower
from shutbox.core.values import replace
from shutbox.rules.verdict import Ruling, Verdict

Position: TypeAlias = frozenset[tuple[int, int]]  # each row and tile that stands, on the rows in play

BRUSH_MS = 500
CONFIRM_MS = 1500  # a move for a guess may only be the start of a move for a higher roll
THROW_MS = 5000  # from a throw's start: it may roll for long, and an arm may hide it from a camera
PAUSE_MS = 15_000  # At a fair, a turn that is untouched for this long may have been left.
LATE_MS: dict[Thrower, Millis] = {"box": 0, "reader": 1500, "keys": NEVER}


class GracePeriods(Struct, frozen=True):
    """The timers for fouls and late rolls. They start afresh whenever the game moves on."""

    since: Millis  # when the verdict was reached
    called: frozenset[int] = frozenset()  # the rows whose foul has been counted, or is nobody's
    good: Position | None = None  # the last one that could have taken a roll, and has been left
    good_until: Millis = 0
    flipped_at: Millis = 0
    throw_until: Millis = 0  # while a reader has seen dice move, and has yet to say what fell
    follows_a_pause: bool = False  # At a fair, tiles have only been opened since a long pause.

    def after_flip(self, position: Position, before: Ruling, after: Ruling, now: Millis) -> "GracePeriods":
        """Returns the timers after a flip. `position` is as it was before the flip."""
        grace = replace(self, flipped_at=now)
        grace = replace(grace, good=position, good_until=now) if before.may_roll else grace
        if not (before.verdict == after.verdict == Verdict.FOUL and before.row == after.row):
            return replace(grace, since=now)
        # A foul is timed from its start, however it changes, but not while the lid is down.
        return grace if position else replace(grace, since=now)

    def ahead_of_roll(self, position: Position, rollers_row: int) -> bool:
        """Whether only the roller's tiles have moved since the good position, and only down."""
        good = self.good
        return good is not None and position < good and all(row == rollers_row for row, _ in good - position)

    def good_for_late_roll(self, by: Thrower, ahead: bool, now: Millis) -> Position | None:
        # Keys have no time limit, so they must not reach back past a move that has been taken back.
        return self.good if now < self._late_until(by) and (ahead or by != "keys") else None

    def foul_due(self, by: Thrower, ahead: bool) -> Millis:
        return max(self.since + BRUSH_MS, self._late_until(by) if ahead else 0)

    def _late_until(self, by: Thrower) -> Millis:
        return max(self.good_until + LATE_MS[by], self.throw_until if by == "reader" else 0)
