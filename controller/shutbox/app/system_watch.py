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
LOW_POWER_SHOWN_MS = 60_000  # a dip lasts a moment, and the kernel's alarm only two seconds
LOW_POWER = N_(
    "The Pi's supply has dipped, which damages SD cards. Use the official power supply and its own cable."
)


class SystemWatch(Driver):
    """Reads three small files each second, and reports what has changed."""

    part = "power"

    def __init__(self, helper: Helper, root: Path, report: Report) -> None:
        super().__init__(report)
        self._helper, self._root = helper, root
        self._state: SystemState | None = None
        self._alarm: Path | None = None
        self._due = self._clock_due = self._dipped_at = -NEVER
        self._read_the_state()  # so that a version on trial is covered from its first screen

    def step(self, now: Millis) -> Millis:
        if now >= self._due:
            self._due = now + LOOK_MS
            self._read_the_state()
            if now >= self._clock_due and (self._root / "run/systemd/timesync/synchronized").exists():
                self._clock_due = now + CLOCK_MS
                self._report(Synchronised(time.time()))
            self._dipped_at = now if self._is_under_voltage() else self._dipped_at
            if now < self._dipped_at + LOW_POWER_SHOWN_MS:
                self._failed(Trouble.UNDER_VOLTAGE, LOW_POWER)
            else:
                self._works()
        return self._due

    def close(self) -> None:
        """Does nothing, since it holds nothing open."""

    def _read_the_state(self) -> None:
        if (state := self._helper.state()) and state != self._state:
            self._state = state
            self._report(state)

    def _is_under_voltage(self) -> bool:
        """Reads the alarm of the kernel's driver raspberrypi-hwmon, which may load after the box starts."""
        with suppress(OSError):
            if not self._alarm:
                names = (self._root / "sys/class/hwmon").glob("*/name")
                found = next((name for name in names if name.read_text() == "rpi_volt\n"), None)
                self._alarm = found and found.with_name("in0_lcrit_alarm")
            return bool(self._alarm and self._alarm.read_text() == "1\n")
        return False
