"""Rows that are read through I2C expanders: a TCA9555 or PCA9555 to each.

Their pins are inputs from power-on, so one that is plugged back in needs no set-up.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from gpiozero import Factory

from shutbox.devices.pins import Pins
from shutbox.messages.events import Millis
from shutbox.rules.house import Tiles
from shutbox.settings.model import Settings

OpenSmbus: TypeAlias = Callable[[int], Any]

# Port 1's register, which a read of two bytes follows with port 0's. A PCA9555 that was last asked for
# register 0 can drop its interrupt when another part is read (TI's SCPS131J, 8.4.1.1).
INPUT_PORTS = 1
CHECK_MS = 1000  # a pulled plug raises no interrupt
FAILURES = 3  # in a row, before a row is given up


def open_smbus(bus: int) -> Any:
    import smbus2  # it needs fcntl, which Windows lacks

    return smbus2.SMBus(bus)


def levels_of(bus: Any, address: int) -> int:
    """A bit for each of the 16 inputs. Reading them ends the interrupt."""
    return int.from_bytes(bus.read_i2c_block_data(address, INPUT_PORTS, 2), "big")


class Row:
    def __init__(self, address: int, wiring: dict[int, tuple[int, bool]]) -> None:
        self.address, self._wiring = address, wiring
        self.shut: Tiles | None = None
        self._levels: int | None = None
        self._failures = FAILURES
        self.unsure = False  # a change or a failure is confirmed by the next poll

    def take(self, levels: int | None) -> None:
        self._failures = self._failures + 1 if levels is None else 0
        self.unsure = self._failures < FAILURES and levels != self._levels
        if self._failures >= FAILURES:
            self.shut = self._levels = None
        elif levels is not None and self.unsure:
            self._levels = levels
            self.shut = frozenset(
                tile for tile, (bit, high) in self._wiring.items() if levels >> bit & 1 == high
            )


class ExpanderRows:
    """With the interrupt line wired, a quiet box is read only once a second. Without it, at every poll."""

    def __init__(self, settings: Settings, factory: Factory, open_bus: OpenSmbus) -> None:
        self._rows = [Row(address, wiring) for address, wiring in settings.expander_wiring.items()]
        self.parts = [f"row {row}" for row in range(1, len(self._rows) + 1)]
        pin = settings.expanders.interrupt_pin
        self._interrupt = None if pin is None else Pins({"interrupt": (pin, False)}, factory)
        self._number, self._open_bus = settings.expanders.bus, open_bus
        self._bus: Any = None
        self._check_at: Millis = -1
        self._unsure = False
        self._shut: tuple[Tiles | None, ...] = ()

    def read(self, now: Millis) -> tuple[Tiles | None, ...]:
        checking, changed = now >= self._check_at, not self._interrupt or self._interrupt.active()
        if checking or changed or self._unsure:
            for row in self._rows:
                if checking or row.unsure or (changed and row.shut is not None):
                    row.take(self._levels(row.address))
            self._check_at = now + CHECK_MS if checking else self._check_at
            self._unsure, self._shut = (
                any(row.unsure for row in self._rows),
                tuple(row.shut for row in self._rows),
            )
        return self._shut

    def close(self) -> None:
        for part in filter(None, (self._interrupt, self._bus)):
            part.close()

    def _levels(self, address: int) -> int | None:
        with suppress(OSError):
            self._bus = self._bus or self._open_bus(self._number)
            return levels_of(self._bus, address)
        return None
