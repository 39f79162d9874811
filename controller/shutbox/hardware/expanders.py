"""Rows of tiles that are read through I2C expanders, one to each row.

The game's thread never reads the bus, because a transfer on a bus that hangs takes a second to fail.
"""

import errno
from collections.abc import Callable, Sequence
from typing import Any

from gpiozero import Factory

from shutbox.core.driver import Driver
from shutbox.core.events import NEVER, Millis
from shutbox.hardware.pins import Pins
from shutbox.hardware.sensing.reading import RowReading, RowSource, RowTrouble
from shutbox.hardware.tca9555 import (
    SPARE_INPUTS,
    OpenSmbus,
    ShortCircuitError,
    checked_levels_of,
    has_signature,
    levels_of,
)
from shutbox.settings.model import Settings

CHECK_MS = 1000  # a pulled plug raises no interrupt
HUNG_RETRY_MS = 5000  # each try can hold the whole bus, and so the panel, for a second
OVERDUE_MS = 400  # after this, the rows that are waiting to be read can no longer be trusted
FAILURES = 3  # in a row, before a row is given up


class Row:
    """One row's latest trusted reading, or else what is wrong with it."""

    def __init__(self, address: int, wiring: dict[int, tuple[int, bool]]) -> None:
        self.address, self._wiring = address, wiring
        self.reading: RowReading = RowTrouble.UNPLUGGED
        self.check_at: Millis = -NEVER
        self.unsure = False  # a change or a failure is confirmed by the next poll
        self._levels: int | None = None
        self._failures = FAILURES
        self._may_be_a_strip = not any(bit in SPARE_INPUTS for bit, _high in wiring.values())
        self._is_a_strip = False  # it has shown its signature since it was plugged in

    @property
    def works(self) -> bool:
        return not isinstance(self.reading, RowTrouble)

    def read(self, bus: Callable[[], Any], now: Millis) -> None:
        """Reads the row.

        A reading that differs from the last is taken only if the expander passes its check.
        """
        checking = self.unsure or now >= self.check_at
        self.check_at = now + CHECK_MS if checking else self.check_at
        try:
            levels = None if checking else levels_of(bus(), self.address)
            if levels is None or levels != self._levels:
                levels = checked_levels_of(bus(), self.address)
            if self._is_a_strip and not has_signature(levels):
                raise ShortCircuitError(f"{self.address:#x} has lost its signature")
        except OSError as error:
            self._fail(error, now)
            return
        self._is_a_strip = self._may_be_a_strip and has_signature(levels)
        self._failures, self.unsure, self._levels = 0, levels != self._levels, levels
        if self.unsure:
            wiring = self._wiring.items()
            self.reading = frozenset(tile for tile, (bit, high) in wiring if levels >> bit & 1 == high)

    def _fail(self, error: OSError, now: Millis) -> None:
        hangs = error.errno == errno.ETIMEDOUT
        self._failures = FAILURES if hangs else self._failures + 1
        self.unsure = self._failures < FAILURES
        self.check_at = now if self.unsure else now + (HUNG_RETRY_MS if hangs else CHECK_MS)
        if not self.unsure:
            failure = RowTrouble.SHORTED if isinstance(error, ShortCircuitError) else RowTrouble.UNPLUGGED
            self._levels, self.reading = None, RowTrouble.HUNG if hangs else failure
            self._is_a_strip &= self.reading != RowTrouble.UNPLUGGED  # an older strip may take its place


class RowReader(Driver):
    """Reads either the rows that work or those that have failed, so that retrying one delays no other."""

    part = "rows"

    def __init__(
        self, rows: Sequence[Row], working: bool, open_bus: Callable[[], Any], changed: Callable[[], None]
    ) -> None:
        super().__init__(lambda event: None)  # a row's faults are reported with its reading
        self._rows, self._working, self._open_bus, self._changed = rows, working, open_bus, changed
        self._bus: Any = None
        self.poll_wanted = False
        self.reading_since: Millis = NEVER

    def step(self, now: Millis) -> Millis:
        polling, self.poll_wanted, self.reading_since = self.poll_wanted, False, now
        for row in self._rows:
            if row.works == self._working and (polling or now >= row.check_at) and self._read(row, now):
                self._changed()
        self.reading_since = NEVER
        due = (row.check_at for row in self._rows if row.works == self._working)
        return max(now + 1, min([now + CHECK_MS, *due]))

    def close(self) -> None:
        if self._bus:
            self._bus.close()

    def _read(self, row: Row, now: Millis) -> bool:
        """Returns whether the reading has changed."""
        before = row.reading
        row.read(self._opened, now)
        return row.reading != before

    def _opened(self) -> Any:
        self._bus = self._bus or self._open_bus()
        return self._bus


class ExpanderRows:
    """Gives the game the latest readings at once, and asks for new ones.

    A quiet box is read once a second if the interrupt line is wired, and otherwise at every poll.
    """

    def __init__(
        self,
        settings: Settings,
        factory: Factory,
        open_bus: OpenSmbus,
        changed: Callable[[], None],
        now: Millis,
    ) -> None:
        """`changed` is called, from another thread, when there is a new reading."""
        self._rows = [Row(address, wiring) for address, wiring in settings.expander_wiring.items()]
        self.sources = [
            RowSource.wired_as(f"row {row}", wiring)
            for row, wiring in enumerate(settings.expander_wiring.values(), 1)
        ]
        pin = settings.expanders.interrupt_pin
        self._interrupt = None if pin is None else Pins({"interrupt": (pin, False)}, factory)
        self._poller, retrier = self.drivers = [
            RowReader(self._rows, working, lambda: open_bus(settings.expanders.bus), changed)
            for working in (True, False)
        ]
        retrier.step(now)  # the game starts from where the tiles are

    def read(self, now: Millis) -> tuple[RowReading, ...]:
        if not self._interrupt or self._interrupt.active() or any(row.unsure for row in self._rows):
            self._poller.poll_wanted = True
            self._poller.wake()
        overdue = now >= self._poller.reading_since + OVERDUE_MS
        return tuple(RowTrouble.HUNG if overdue and row.works else row.reading for row in self._rows)

    def close(self) -> None:
        if self._interrupt:
            self._interrupt.close()
