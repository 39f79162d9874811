"""Simulates the tray's cable with a buffer in memory, which works on every operating system."""

import errno
from collections import deque

from shutbox.core.driver import Wakeup
from shutbox.core.events import Millis


class Cable:
    """Stands in for a serial port. It can be pulled out and put back."""

    name = "simulated"

    def __init__(self) -> None:
        self._plugged, self._open = True, False
        self._lines: deque[bytes] = deque()
        self._changed = Wakeup()

    def plug(self, plugged: bool) -> None:
        """Plugs the cable in or pulls it out. Either closes an open port, as resetting a USB device does."""
        self._plugged, self._open = plugged, False
        self._changed.ring()

    def send(self, line: bytes) -> None:
        """Sends bytes from the tray's end."""
        if self._open:
            self._lines.append(line)
            self._changed.ring()

    def open(self, name: str, baud: int) -> "Cable":
        if not self._plugged:
            raise OSError(errno.ENOENT, "The simulated tray is unplugged")
        self._lines.clear()
        self._open = True
        return self

    def read(self) -> bytes:
        if not self._open:
            raise OSError(errno.EIO, "The simulated tray was unplugged")
        return b"".join(self._lines.popleft() for _ in range(len(self._lines)))

    def write(self, data: bytes) -> None:
        """Ignores what the box sends, since the simulated tray uses the plain, one-way protocol."""

    def wait(self, timeout: Millis) -> None:
        self._changed.wait(timeout)

    def close(self) -> None:
        self._open = False
