"""Notices a reader that reports throws which no hand could be making."""

from collections import deque

from shutbox.core.events import NEVER, Millis
from shutbox.rules.house import Roll

MAX_A_SECOND = 20
MAX_ALIKE = 10  # This many equal throws may come in a row, with no quiet spell between them.
MAX_UNPLAYED = 20  # This many throws may come in a row, at any pace, with no tile moved.
QUIET_MS = 1500
QUIET_GAPS, LONGEST_QUIET_MS = 3, 180_000


class RepeatGuard:
    """Refuses repeated throws. After the first refusal, it refuses all until the reader has been quiet.

    The quiet must last several times the gap between its throws, so that a slow repeater stays refused.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[Millis, Roll]] = deque(maxlen=MAX_A_SECOND + 1)
        self._ignoring_until = self._last_at = -NEVER
        self._tiles: object = None
        self._unplayed = 0

    def ignoring(self, now: Millis) -> bool:
        """Returns whether the reader's throws are being refused."""
        return now < self._ignoring_until

    def note(self, roll: Roll, now: Millis, tiles: object) -> None:
        """Counts a throw. `tiles` is any value that changes when a tile moves."""
        gap = now - self._last_at
        self._last_at = now
        if gap >= QUIET_MS:
            self._recent.clear()
        self._recent.append((now, roll))
        if tiles != self._tiles:
            self._tiles = tiles
            self._unplayed = 0
        self._unplayed += 1
        if self.ignoring(now) or self._is_impossible(roll, now):
            self._unplayed = 0
            quiet_needed = max(QUIET_MS, QUIET_GAPS * gap)
            self._ignoring_until = now + min(quiet_needed, LONGEST_QUIET_MS)

    def _is_impossible(self, roll: Roll, now: Millis) -> bool:
        """Returns whether the latest throws are too fast, too alike or too many to come from a player."""
        oldest_at, _roll = self._recent[0]
        is_too_fast = len(self._recent) > MAX_A_SECOND and now < oldest_at + 1000
        latest_rolls = [each for _when, each in self._recent][-MAX_ALIKE - 1 :]
        is_stuck = latest_rolls.count(roll) > MAX_ALIKE
        return is_too_fast or is_stuck or self._unplayed > MAX_UNPLAYED
