"""The running service's faults, in a file where `doctor` can read them."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import json

from shutbox.core.events import Health
from shutbox.core.files import write_text

NAME = "faults.json"


class StatusFile:
    """Writes the current faults to /run, which is in memory. Outside systemd it writes nothing."""

    def __init__(self) -> None:
        self._directory = os.environ.get("RUNTIME_DIRECTORY")
        self._written: tuple[Health, ...] | None = None

    def write(self, faults: tuple[Health, ...]) -> None:
        if self._directory and faults != self._written:
            self._written = faults
            with suppress(OSError):
                write_text(Path(self._directory, NAME), json.encode(faults).decode())


def read_faults(directory: Path) -> list[Health] | None:
    """Returns the service's faults, or None if it has not written any file."""
    try:
        return json.decode((directory / NAME).read_bytes(), type=list[Health])
    except OSError:
        return None
