"""A dice tray on a serial port."""

import logging
import re
import select
import termios
from contextlib import suppress

import serial

from shutbox.devices.driver import Driver, Report
from shutbox.events import Millis, Thrown
from shutbox.settings.model import Dice

LONGEST_LINE = 64
CHECK_MS = 1000
PLAIN_ROLL = re.compile(rb"\s*(?:roll\s*)?([1-6])(?:(?:\s*,\s*|\s+)([1-6]))?\s*", re.IGNORECASE)
PORT_ERRORS = (OSError, termios.error)  # after an unplug the port still says that it is open

log = logging.getLogger(__name__)


class Tray(Driver):
    part = "tray"

    def __init__(self, dice: Dice, report: Report) -> None:
        super().__init__(report)
        self._dice = dice
        self._port: serial.Serial | None = None
        self._unfinished = b""
        self.ignored = 0

    def step(self, now: Millis) -> Millis:
        try:
            # Opening drops whatever was waiting, so a throw made while unplugged never counts.
            self._port = self._port or serial.Serial(self._dice.port, self._dice.baud, timeout=0)
            self._take(self._port.read(4096))
            self._works()
        except PORT_ERRORS as error:
            self.close()
            self._failed("is unplugged", f"{error}. Check its cable, and the port in the settings.")
        return now + CHECK_MS

    def wait(self, timeout: Millis) -> None:
        if self._port:
            select.select([self._port], [], [], timeout / 1000)
        else:
            super().wait(timeout)

    def close(self) -> None:
        if self._port:
            with suppress(*PORT_ERRORS):
                self._port.close()
        self._port, self._unfinished = None, b""

    def _take(self, received: bytes) -> None:
        *lines, rest = (self._unfinished + received).split(b"\n")
        self._unfinished = rest[: LONGEST_LINE + 1]
        for line in lines:
            if len(line) <= LONGEST_LINE and (dice := PLAIN_ROLL.fullmatch(line)):
                self._report(Thrown(tuple(int(die) for die in dice.groups() if die), "reader"))
            else:
                self.ignored += 1
                log.debug(
                    "The tray's line %r is no roll (%d ignored so far)", line[:LONGEST_LINE], self.ignored
                )
