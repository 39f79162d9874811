"""Events in, effects out. Knows no game, never sleeps and never blocks."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shutbox.activity import Activity, Close, Effects, Open, Record, RollDice, View
from shutbox.console.attendant import Attendant
from shutbox.events import Event, Held, Millis, Pressed, Sound, Thrown, Tick
from shutbox.rules.house import Roll
from shutbox.screen.canvas import BLANK, Canvas, Frame
from shutbox.sensing.senses import Senses
from shutbox.sensing.settling import Reading

POLL_MS = 9
POLL_WHEN_DARK_MS = 40  # still shorter than the quickest press

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ports:
    """The box's whole view of the hardware. None of these may block."""

    read_pins: Callable[[], Reading]
    inbox: deque[Event]  # what the drivers have to report
    show: Callable[[Frame], None]
    play: Callable[[Sound], None]
    throw: Callable[[int], Roll]


class Box:
    def __init__(self, attendant: Attendant, senses: Senses, ports: Ports, now: Millis) -> None:
        self._attendant, self._senses, self._ports = attendant, senses, ports
        self._overlays: list[Activity] = []
        self._view: View | None = None
        self._frame = BLANK
        self._due = now
        self.state: dict[str, Any] = {}  # replaced whole, so that another thread may read it

    @property
    def poll_ms(self) -> Millis:
        """How long the pins may go unread."""
        return POLL_WHEN_DARK_MS if self._frame == BLANK else POLL_MS

    @property
    def top(self) -> Activity:
        """Whoever has the buttons and the panel."""
        return self._stack[-1]

    def step(self, now: Millis) -> Millis:
        """Do whatever is due. Returns when to step again if no pin moves and no driver reports."""
        events = self._senses.sample(self._ports.read_pins(), now)
        while self._ports.inbox:
            events.append(self._ports.inbox.popleft())
        if now >= self._due:
            events.insert(0, Tick())
        if events:
            for event in events:
                self._handle(event, now)
            self._present(now)
            self._due = min(self._attendant.deadline(), *(activity.deadline() for activity in self._stack))
        return min(self._due, self._senses.deadline())

    @property
    def _stack(self) -> list[Activity]:
        return [self._attendant.game, *self._overlays]

    def _handle(self, event: Event, now: Millis) -> None:
        top = self.top
        self._apply(self._attendant.handle(event, top, now), top, now)
        for activity in [top] if isinstance(event, Pressed | Held) else self._stack:
            if activity in self._stack and not (isinstance(event, Tick) and now < activity.deadline()):
                self._apply(activity.handle(event, now), activity, now)

    def _apply(self, effects: Effects, source: Activity, now: Millis) -> None:
        for effect in effects:
            match effect:
                case Sound():
                    self._ports.play(effect)
                case Open(activity):
                    self._overlays.append(activity)
                case Close(everything):
                    keep = 0 if everything or source not in self._overlays else self._overlays.index(source)
                    del self._overlays[keep:]
                case RollDice(count):
                    self._handle(Thrown(self._ports.throw(count), "box"), now)
                case Record(kind, details):
                    log.debug("%s %s", kind, details)
                case _:
                    self._handle(effect, now)

    def _present(self, now: Millis) -> None:
        view = self._attendant.view(self.top, now)
        if view != self._view:
            canvas = Canvas()
            view.draw(canvas)
            self._view, self._frame = view, canvas.frame()
            self._ports.show(self._frame)
        faults = sorted(self._attendant.faults.troubles)
        self.state = self._attendant.game.state() | {"faults": faults, "screen": list(self._frame.words)}
