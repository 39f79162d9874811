"""Reads throws from a dice tray on a serial port."""

import errno
from collections.abc import Callable
from typing import Protocol, TypeAlias

from shutbox.core.driver import Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.troubles import Trouble
from shutbox.hardware.dice_reader import DiceReader, Referee
from shutbox.hardware.tray_link import TrayLink
from shutbox.settings.model import DiceSettings

MICROPYTHON_PICO = (0x2E8A, 0x0005)
CHECK_MS = 1000
LISTEN_MS = 1500  # A board has this long to say that it is our tray.
LEAVE_ALONE_MS = 30_000  # A board that has not said so is left alone for this long.
GREETING_MS, GREETING_LINES = 5000, 2  # A reader may send this much other text as it starts.
MAX_UNENDED = 16  # More bytes than this with no end of line suggest the wrong baud rate.


class Port(Protocol):
    """An open serial port, real or simulated. A failure raises OSError."""

    name: str

    def read(self) -> bytes:
        """Returns whatever has arrived, without waiting."""

    def write(self, data: bytes) -> None: ...

    def wait(self, timeout: Millis) -> None:
        """Blocks until there may be something to read."""

    def close(self) -> None: ...


OpenPort: TypeAlias = Callable[[str, int], Port]  # It takes a name and a baud rate.


def open_serial_port(name: str, baud: int) -> Port:
    from shutbox.hardware.serial_port import SerialPort

    return SerialPort(name, baud)


def picos() -> list[str]:
    """Lists the serial ports of the Raspberry Pi Picos that are plugged in and run MicroPython."""
    from serial.tools.list_ports import comports

    try:
        return sorted(port.device for port in comports() if (port.vid, port.pid) == MICROPYTHON_PICO)
    except (TypeError, ValueError):  # pyserial raises these if a device is unplugged while it looks.
        return []


class Tray(DiceReader):
    """Reports the throws that a serial tray sends, and reconnects when it is lost."""

    part = "tray"

    def __init__(
        self,
        dice: DiceSettings,
        report: Report,
        referee: Referee,
        open_port: OpenPort = open_serial_port,
    ) -> None:
        super().__init__(report, referee)
        self.link, self._dice, self._open_port = TrayLink(), dice, open_port
        self._port: Port | None = None
        self._answer_by, self._is_ours = NEVER, False
        self._strangers: dict[str, Millis] = {}
        self._opened_at: Millis = 0
        self._greeting_lines = 0
        self._understood = False

    def step(self, now: Millis) -> Millis:
        try:
            if self._port is None:
                self._open(now)
                return now  # The search took time, and the tray's time to answer starts after it.
            self._listen(self._port, now)
        except OSError as error:
            self.close()
            if error.errno == errno.EACCES:
                self._failed(Trouble.TRAY_FORBIDDEN, f"{error}. Run `sudo usermod -aG dialout $USER`.")
            else:
                cure = "Check its cable, and [dice] port. Until then, key the dice in."
                self._failed(Trouble.TRAY_UNPLUGGED, f"{error}. {cure}")
        return now + CHECK_MS

    def wait(self, timeout: Millis) -> None:
        if self._port:
            self._port.wait(timeout)
        else:
            super().wait(timeout)

    def close(self) -> None:
        if self._port:
            self._port.close()
        self._port = None
        self.link.unplugged()

    def _open(self, now: Millis) -> None:
        failure: Exception = OSError("No Pico with the tray's firmware is connected")
        for name in self._ports_to_try(now):
            try:
                self._port = self._open_port(name, self._dice.baud)
            except OSError as error:  # Just after a replug, udev may not have granted access yet.
                failure = error
            else:
                self._answer_by, self._is_ours = NEVER, False
                self._opened_at, self._greeting_lines, self._understood = now, 0, False
                return
        raise failure

    def _ports_to_try(self, now: Millis) -> list[str]:
        """Returns the port in the settings, or else every Pico that has not lately failed to be a tray."""
        if self._dice.port:
            return [self._dice.port]
        present = picos()
        self._strangers = {
            name: until for name, until in self._strangers.items() if name in present and now < until
        }
        return [name for name in present if name not in self._strangers]

    def _listen(self, port: Port, now: Millis) -> None:
        self._answer_by = min(self._answer_by, now + LISTEN_MS)
        for event in self.link.receive(port.read(), now, plain=bool(self._dice.port)):
            self._understood = True
            self._pass_on(event, now)
        if now < self._opened_at + GREETING_MS:
            self._greeting_lines = min(self.link.ignored, GREETING_LINES)
        if reply := self.link.reply(self.referee.dice_allowed()):
            port.write(reply)
            self._is_ours = True
        self._judge(port, now)

    def _judge(self, port: Port, now: Millis) -> None:
        """Reports the tray as working, or else reports the fault that best explains what it has sent."""
        plain = self._dice.port and self.link.version is None  # A reader of plain lines has no heartbeat.
        puzzling = self.link.ignored > self._greeting_lines or self.link.unended > MAX_UNENDED
        if self._repeats.ignoring(now):
            self._failed(
                Trouble.TRAY_REPEATS,
                "Its throws are ignored until it is quiet. Have it send one line for each.",
            )
        elif plain and puzzling and not self._understood:
            cure = f'Have it send lines such as "3 4", and check [dice] baud, which is {self._dice.baud}.'
            self._failed(Trouble.TRAY_GARBLED, f'It sent "{self.link.latest_junk}". {cure}')
        elif self.link.up or plain:
            self._strangers.clear()
            self._answer_by = NEVER
            self._works()
        elif self.link.version not in (None, "1"):
            self._failed(
                Trouble.TRAY_TOO_NEW,
                f"It speaks version {self.link.version}. Upgrade shutbox, or load its firmware.",
            )
        elif now >= self._answer_by:
            self._failed(Trouble.TRAY_SILENT, "Unplug it and plug it in again. Until then, key the dice in.")
            if not (self._dice.port or self._is_ours):
                self._strangers[port.name] = now + LEAVE_ALONE_MS
                self.close()
