"""Provides a pseudo-terminal under a stable name, for testing the tray driver through the real pyserial."""

import os
import tty
from pathlib import Path
from tempfile import TemporaryDirectory

from shutbox.hardware.tray import open_serial_port


class PtyCable:
    """Stands in for a serial cable that can be pulled out and put back."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="shutbox-")
        self.port = Path(self._folder.name, "tray")
        self.name, self.open = str(self.port), open_serial_port  # so that it can replace the simulator's
        self._ends: tuple[int, int] | None = None
        self.plug(True)

    def plug(self, plugged: bool) -> None:
        if self._ends:
            self.port.unlink()
            for end in self._ends:
                os.close(end)
            self._ends = None
        if plugged:
            self._ends = os.openpty()
            tty.setraw(self._ends[1])
            os.set_blocking(self._ends[0], False)
            self.port.symlink_to(os.ttyname(self._ends[1]))

    @property
    def far_end(self) -> int | None:
        """Returns the file descriptor of the tray's end, or None while the cable is out."""
        return self._ends[0] if self._ends else None

    def send(self, line: bytes) -> None:
        if self._ends:
            os.write(self._ends[0], line)

    def close(self) -> None:
        self.plug(False)
        self._folder.cleanup()
