"""A real serial port. Import this module only where one is needed, since Windows has no `termios`."""

import select
import termios
from contextlib import suppress

import serial

from shutbox.core.events import Millis


class SerialPort:
    """Opens a port through pyserial, and raises every failure as an OSError.

    Opening drops whatever was waiting, so a throw that was made while the tray was unplugged never counts.
    """

    def __init__(self, name: str, baud: int) -> None:
        self.name = name
        try:
            self._port = serial.Serial(name, baud, timeout=0, write_timeout=0.5, exclusive=True)
        except termios.error as error:
            raise OSError(*error.args) from error

    def read(self) -> bytes:
        return self._port.read(4096)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def wait(self, timeout: Millis) -> None:
        select.select([self._port], [], [], timeout / 1000)

    def close(self) -> None:
        with suppress(OSError, termios.error):
            self._port.reset_output_buffer()  # Otherwise closing waits for a dead device to take it.
        with suppress(OSError):
            self._port.close()
