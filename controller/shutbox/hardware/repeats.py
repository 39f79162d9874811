"""Notices a reader that reports throws which no hand could be making."""

from collections import deque

from shutbox.core.events import NEVER, Millis
from shutbox.rules.house import Roll

MAX_A_SECOND = 20
MAX_ALIKE = 10  # in a row, with no quiet spell between them
MAX_UNPLAYED = 20  # in a row, at any pace, with no tile moved
QUIET_MS = 1500
QUIET_GAPS, LONGEST_QUIET_MS = 3, 180_000


class RepeatGuard:
    """Refuses repeated throws. After the first refusal, it refuses all until the reader has been quiet.

    Quiet means for several of the gaps that the reader was leaving, so a slow one is not let back in.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[Millis, Roll]] = deque(maxlen=MAX_A_SECOND + 1)
        self._ignoring_until = self._last_at = -NEVER
        self._tiles: object = None
        self._unplayed = 0

    def ignoring(self, now: Millis) -> bool:
        return now < self._ignoring_until

    def note(self, roll: Roll, now: Millis, tiles: object) -> None:
        """Counts a throw. `tiles` is any value that changes when a tile moves."""
        recent, gap, self._last_at = self._recent, now - self._last_at, now
        if gap >= QUIET_MS:
            recent.clear()
        recent.append((now, roll))
        self._unplayed, self._tiles = self._unplayed + 1 if tiles == self._tiles else 1, tiles
        too_fast = len(recent) > MAX_A_SECOND and now < recent[0][0] + 1000
        stuck = [each for _, each in recent][-MAX_ALIKE - 1 :].count(roll) > MAX_ALIKE
        if too_fast or stuck or self._unplayed > MAX_UNPLAYED or self.ignoring(now):
            self._unplayed = 0
            self._ignoring_until = now + min(max(QUIET_MS, QUIET_GAPS * gap), LONGEST_QUIET_MS)
