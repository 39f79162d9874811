"""Watches the Pi around the game: the helper's state, the clock and the power supply."""

import time
from contextlib import suppress
from pathlib import Path

from shutbox.core.driver import Driver, Report
from shutbox.core.events import NEVER, Millis, Synchronised
from shutbox.core.language import N_
from shutbox.core.system import SystemState
from shutbox.core.troubles import Trouble
from shutbox.system.client import Helper

LOOK_MS = 1000
CLOCK_MS = 600_000
LOW_POWER_SHOWN_MS = 60_000  # The kernel's own alarm lasts only two seconds, which is easy to miss.
LOW_POWER = N_(
    "The Pi's supply has dipped, which damages SD cards. Use the official power supply and its own cable."
)


class SystemWatch(Driver):
    """Checks the helper's state, the clock and the supply each second, and reports what has changed."""

    part = "power"

    def __init__(self, helper: Helper, root: Path, report: Report) -> None:
        super().__init__(report)
        self._helper = helper
        self._root = root
        self._state: SystemState | None = None
        self._alarm: Path | None = None
        self._due = self._clock_due = self._dipped_at = -NEVER
        self._read_the_state()  # A version that is on trial must show "Updating" from its first screen.

    def step(self, now: Millis) -> Millis:
        if now >= self._due:
            self._due = now + LOOK_MS
            self._read_the_state()
            self._check_the_clock(now)
            self._check_the_supply(now)
        return self._due

    def close(self) -> None:
        """Does nothing, since it holds nothing open."""

    def _read_the_state(self) -> None:
        state = self._helper.state()
        if state and state != self._state:
            self._state = state
            self._report(state)

    def _check_the_clock(self, now: Millis) -> None:
        if now >= self._clock_due and (self._root / "run/systemd/timesync/synchronized").exists():
            self._clock_due = now + CLOCK_MS
            self._report(Synchronised(time.time()))

    def _check_the_supply(self, now: Millis) -> None:
        if self._is_under_voltage():
            self._dipped_at = now
        if now < self._dipped_at + LOW_POWER_SHOWN_MS:
            self._failed(Trouble.UNDER_VOLTAGE, LOW_POWER)
        else:
            self._works()

    def _is_under_voltage(self) -> bool:
        with suppress(OSError):
            if self._alarm is None:
                self._alarm = self._find_the_alarm()
            return self._alarm is not None and self._alarm.read_text() == "1\n"
        return False

    def _find_the_alarm(self) -> Path | None:
        """Returns the alarm of the kernel's driver raspberrypi-hwmon, or None if that has not loaded yet."""
        for name in (self._root / "sys/class/hwmon").glob("*/name"):
            if name.read_text() == "rpi_volt\n":
                return name.with_name("in0_lcrit_alarm")
        return None
