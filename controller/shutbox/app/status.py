"""The running service's faults, in a file where `doctor` can read them."""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from shutbox.core.events import Health

NAME = "faults.json"


class StatusFile:
    """It is in /run, which is memory, so writing it holds up no flip. Outside systemd there is none."""

    def __init__(self) -> None:
        self._directory = os.environ.get("RUNTIME_DIRECTORY")
        self._written: tuple[Health, ...] | None = None

    def write(self, faults: tuple[Health, ...]) -> None:
        if self._directory and faults != self._written:
            self._written, unfinished = faults, Path(self._directory, f"{NAME}.part")
            with suppress(OSError):
                unfinished.write_text(json.dumps([asdict(fault) for fault in faults]))
                unfinished.chmod(0o644)
                unfinished.replace(unfinished.with_name(NAME))


def read_faults(directory: Path) -> list[Health] | None:
    """None if the service has not said."""
    try:
        return [Health(**fault) for fault in json.loads((directory / NAME).read_bytes())]
    except OSError:
        return None
