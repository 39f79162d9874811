"""Tells a press from a hold, and both from a loose wire."""

from collections.abc import Iterator

from msgspec import Struct

from shutbox.core.events import NEVER, Button, Held, Millis, Pressed

STEADY_MS = 60  # A finger rests at least this long, down or up. A loose wire does not.
MAX_EDGES = 3  # More edges than this with no such rest are taken for a loose wire.
HOLD_MS = 700
REPEAT_MS = 150
MAX_REPEATS = 60  # A glass that is left on the button must not keep the box awake.


class Burst(Struct):
    """A button's edges since it was last steady."""

    edges: int = 0
    down: bool = False
    last_edge: Millis = 0


class Buttons:
    """Turns the buttons' settled edges into presses and holds.

    ROLL and NEXT act as they go down, and BACK as it comes up, so it can be held.
    """

    def __init__(self) -> None:
        self._bursts: dict[Button, Burst] = {}
        self._hold_due: dict[Button, Millis] = {}
        self._repeats = 0

    def moved(self, button: Button, down: bool, now: Millis) -> None:
        """Records that a button has gone down or come up."""
        self._bursts[button] = Burst(self._bursts.get(button, Burst()).edges + 1, down, now)

    def forget(self, button: Button) -> None:
        """Discards a button's unfinished press or hold."""
        self._bursts.pop(button, None)
        self._hold_due.pop(button, None)

    def events(self, now: Millis) -> Iterator[Pressed | Held]:
        """Yields the presses and holds that have become certain by now."""
        for button, burst in list(self._bursts.items()):
            if now >= burst.last_edge + STEADY_MS:
                yield from self._steady(button, self._bursts.pop(button))
        for button in [button for button, due in self._holds if due <= now]:
            del self._hold_due[button]
            if button == Button.NEXT and self._repeats < MAX_REPEATS:
                self._hold_due[button], self._repeats = now + REPEAT_MS, self._repeats + 1
            yield Held(button)

    def deadline(self) -> Millis:
        """Returns when `events` may next have something to yield."""
        steady = (burst.last_edge + STEADY_MS for burst in self._bursts.values())
        return min((*steady, *(due for _, due in self._holds)), default=NEVER)

    @property
    def _holds(self) -> list[tuple[Button, Millis]]:
        return [(button, due) for button, due in self._hold_due.items() if button not in self._bursts]

    def _steady(self, button: Button, burst: Burst) -> Iterator[Pressed]:
        """Yields a press if the edges that have just ended amount to one."""
        was_awaiting_a_hold = self._hold_due.pop(button, None) is not None
        if burst.edges > MAX_EDGES:
            return
        if burst.down:
            self._hold_due[button], self._repeats = burst.last_edge + HOLD_MS, 0
        tapped = not burst.down and burst.edges == 2
        released_before_a_hold = button == Button.BACK and was_awaiting_a_hold and not burst.down
        went_down = button != Button.BACK and burst.down
        if tapped or released_before_a_hold or went_down:
            yield Pressed(button)
