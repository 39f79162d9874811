"""Times how long the referee waits for a brushed tile to be put back, and for real dice to be reported."""

from typing import TypeAlias

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.shut import Thrower
from shutbox.core.values import replace
from shutbox.rules.verdict import Ruling, Verdict

Position: TypeAlias = frozenset[tuple[int, int]]  # The row and the number of each standing tile in play.

BRUSH_MS = 500
CONFIRM_MS = 1500  # A move for a guess may be only the start of a move for a higher roll.
THROW_MS = 5000  # Dice may roll for a long time, and an arm may hide them from a camera.
PAUSE_MS = 15_000  # At a fair, a turn that is untouched for this long may have been left.
LATE_MS: dict[Thrower, Millis] = {"box": 0, "reader": 1500, "keys": NEVER}


class GracePeriods(Struct, frozen=True):
    """The timers for fouls and late rolls. They start afresh whenever the game moves on."""

    since: Millis  # When the verdict was reached.
    called: frozenset[int] = frozenset()  # The rows whose foul has been counted or excused.
    good: Position | None = None  # The last position that could have taken a roll, once it has been left.
    good_until: Millis = 0
    flipped_at: Millis = 0
    throw_until: Millis = 0  # A reader that has seen dice move has until then to say what fell.
    follows_a_pause: bool = False  # At a fair, tiles have only been opened since a long pause.

    def after_flip(self, position: Position, before: Ruling, after: Ruling, now: Millis) -> "GracePeriods":
        """Returns the timers after a flip. `position` is as it was before the flip."""
        grace = replace(self, flipped_at=now)
        if before.may_roll:
            grace = replace(grace, good=position, good_until=now)
        if not (before.verdict == after.verdict == Verdict.FOUL and before.row == after.row):
            return replace(grace, since=now)
        # A foul is timed from its start, however it changes, but not while the lid is down.
        if position:
            return grace
        return replace(grace, since=now)

    def ahead_of_roll(self, position: Position, rollers_row: int) -> bool:
        """Returns whether only the roller's tiles have moved since the good position, and only down."""
        good = self.good
        return good is not None and position < good and all(row == rollers_row for row, _ in good - position)

    def good_for_late_roll(self, by: Thrower, ahead: bool, now: Millis) -> Position | None:
        """Returns the position that a late roll would count for, or None if it is too late."""
        # Keys have no time limit, so they must not reach back past a move that has been taken back.
        if now < self._late_until(by) and (ahead or by != "keys"):
            return self.good
        return None

    def foul_due(self, by: Thrower, ahead: bool) -> Millis:
        """Returns when wrong tiles become a foul. Tiles shut `ahead` of a roll wait for that roll."""
        due = self.since + BRUSH_MS
        if ahead:
            return max(due, self._late_until(by))
        return due

    def _late_until(self, by: Thrower) -> Millis:
        until = self.good_until + LATE_MS[by]
        if by == "reader":
            return max(until, self.throw_until)
        return until
