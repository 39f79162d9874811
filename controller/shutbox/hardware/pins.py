"""Inputs on the header. They are polled, since gpiozero's edge detection loses edges."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gpiozero import Factory, InputDevice, Pin

from shutbox.core.errors import UserError


@contextmanager
def claiming(pin: int) -> Iterator[None]:
    """Turns any failure to open this pin into a UserError that names the cure."""
    try:
        yield
    except Exception as error:  # Each pin library has exceptions of its own.
        cure = "Stop whatever has it: another shutbox, or 1-Wire or SPI in raspi-config. Or use another pin."
        raise UserError(f"GPIO {pin} cannot be claimed ({error}). {cure}") from error


class Pins:
    """A set of polled input pins."""

    def __init__(self, wiring: Mapping[Any, tuple[int, bool]], factory: Factory) -> None:
        """Claims the pins. `wiring` gives each input's pin, and whether that is high when it is active."""
        self._devices: list[InputDevice] = []
        self._inputs: list[tuple[Any, Pin, bool]] = []
        for name, (pin, active_high) in wiring.items():
            # Switches and open-drain sensors can only pull down, whichever level means "shut".
            with claiming(pin):
                self._devices.append(InputDevice(pin, pull_up=True, pin_factory=factory))
            self._inputs.append((name, self._devices[-1].pin, active_high))

    def active(self) -> frozenset[Any]:
        """Returns the names of the inputs that are active now, such as shut tiles or held buttons."""
        return frozenset([name for name, pin, active in self._inputs if pin.state == active])

    def close(self) -> None:
        for device in self._devices:
            device.close()
