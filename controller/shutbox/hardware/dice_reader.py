"""The base class through which the tray, the camera and a plug-in's reader report real dice."""

from collections.abc import Callable

from msgspec import Struct

from shutbox.core.driver import Driver, Report
from shutbox.core.events import DiceEvent, DiceRead, Millis, Thrown
from shutbox.hardware.repeats import RepeatGuard

BETWEEN_HINTS_MS = 250  # A hint that dice are moving or unreadable is repeated no sooner than this.


class Referee(Struct, frozen=True):
    """The functions through which a dice reader asks about the game. Any thread may call them."""

    dice_allowed: Callable[[], tuple[int, ...]]
    tiles: Callable[[], object] = object  # It returns a value that changes when a tile moves.
    is_a_trial: Callable[[], bool] = bool


class DiceReader(Driver):
    """A driver that reports throws of real dice, and holds them back if they repeat too often."""

    def __init__(self, report: Report, referee: Referee) -> None:
        super().__init__(report)
        self.referee, self._repeats = referee, RepeatGuard()
        self._latest: tuple[DiceEvent | None, Millis] = None, 0

    def _pass_on(self, event: DiceEvent, now: Millis) -> None:
        """Gives the referee what was seen, unless the reader has been repeating itself."""
        if self.referee.is_a_trial():  # Trial throws come with no flip between them, and are no fault.
            self._report(event)
            return
        if isinstance(event, Thrown | DiceRead):
            self._repeats.note(event.roll, now, self.referee.tiles())
        elif event == self._latest[0] and now < self._latest[1] + BETWEEN_HINTS_MS:
            return
        self._latest = event, now
        if not self._repeats.ignoring(now):
            self._works()
            self._report(event)
