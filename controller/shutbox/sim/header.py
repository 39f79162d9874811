"""The GPIO header: mock pins with wires on them."""

from collections import deque
from typing import Any, Protocol

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory, MockPWMPin


class Header(Protocol):
    """The simulator's side of the GPIO header."""

    @property
    def factory(self) -> Factory: ...

    @property
    def pitches(self) -> deque[int]:
        """Each change in what the buzzer plays, in hertz. 0 is silence."""

    def ground(self, pin: int, grounded: bool) -> None: ...


class _WiredPin(MockPWMPin):  # type: ignore[misc]
    """A stock mock pin forgets its wire when a pull is set, and remembers every change for ever."""

    def _get_state(self) -> Any:
        if self._function == "input":
            return self._number not in self.factory.grounded and self._pull == "up"
        return self._state

    def _set_state(self, value: float) -> None:
        self._state = value
        self.factory.pitches.append(int(self._frequency or 0) if value else 0)

    def _change_state(self, value: float) -> None:
        self._state = value


class MockHeader:
    """A header made of gpiozero's mock pins."""

    def __init__(self) -> None:
        self.pitches: deque[int] = deque(maxlen=256)
        self.factory = MockFactory(pin_class=_WiredPin)
        self.factory.grounded, self.factory.pitches = set(), self.pitches

    def ground(self, pin: int, grounded: bool) -> None:
        (self.factory.grounded.add if grounded else self.factory.grounded.discard)(pin)
