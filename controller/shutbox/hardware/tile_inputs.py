"""The one interface to the tiles' sensors, and the row that is wired straight to the header."""

from collections.abc import Sequence
from typing import Protocol

from gpiozero import Factory

from shutbox.core.driver import Driver
from shutbox.core.events import Millis
from shutbox.hardware.pins import Pins
from shutbox.hardware.sensing.reading import RowReading, RowSource, RowTrouble
from shutbox.settings.model import BoxSettings

LOOM_OUT = "loom out"


class TileInputs(Protocol):
    """A source of readings for every row of tiles."""

    sources: list[RowSource]

    @property
    def drivers(self) -> Sequence[Driver]:
        """The drivers that do any reading which may block."""

    def read(self, now: Millis) -> tuple[RowReading, ...]:
        """Returns each row's latest reading, without blocking."""

    def close(self) -> None: ...


class HeaderRow:
    """Reads one row of tiles from the GPIO header."""

    drivers = ()

    def __init__(self, box: BoxSettings, factory: Factory) -> None:
        self.sources = [RowSource.wired_as("loom", box.wiring)]
        loom = {} if box.loom_pin is None else {LOOM_OUT: (box.loom_pin, True)}
        self._pins = Pins(dict([*box.wiring.items(), *loom.items()]), factory)

    def read(self, now: Millis) -> tuple[RowReading, ...]:
        active = self._pins.active()
        return (RowTrouble.UNPLUGGED if LOOM_OUT in active else active,)

    def close(self) -> None:
        self._pins.close()
