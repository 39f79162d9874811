"""The system helper's access to the Pi: its files, its programs, its system bus and its disks."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import MsgspecError, Struct, json, structs

from shutbox.core.files import replacing
from shutbox.core.system import Update

if TYPE_CHECKING:
    from jeepney.io.blocking import DBusConnection

BUS_SECONDS = 30  # The library's own limit of one second is too short for a Pi that is starting.


class ProgramError(OSError):
    """A program has failed. The message holds what it printed."""


class Kept(Struct, frozen=True):
    """The values that the helper stores on the card, so that they survive a power cut."""

    country: str = ""
    update: Update | None = None


class Computer:
    """Runs programs and finds files. Tests give it another root, and stand-ins for the rest of the Pi."""

    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root
        self.home = root / "var/lib/shutbox-system"
        self.settings = root / "etc/shutbox.toml"
        self.kept = Kept()
        self._keeping = threading.Lock()
        with suppress(OSError, MsgspecError):
            self.kept = json.decode((self.home / "kept.json").read_bytes(), type=Kept)

    def now(self) -> float:
        """Returns the time in seconds, on a clock that never goes back."""
        return time.monotonic()

    def path(self, absolute: str | Path) -> Path:
        """Returns the place of an absolute path under this computer's root."""
        return self.root / Path(absolute).relative_to("/")

    def keep(self, **changes: Any) -> None:
        """Changes fields of `kept` and saves them. On a full card, they last only until the helper stops."""
        with self._keeping:
            self.kept = structs.replace(self.kept, **changes)
            with suppress(OSError), replacing(self.home / "kept.json") as unfinished:
                unfinished.write_bytes(json.encode(self.kept))

    def run(self, *command: str | Path, timeout: float = 120, **streams: Any) -> str:
        """Runs a program in English and returns what it prints. Raises a ProgramError if it fails."""
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        try:
            done = subprocess.run(command, env=os.environ | {"LC_ALL": "C.UTF-8"}, timeout=timeout, **pipes)
        except (subprocess.TimeoutExpired, FileNotFoundError) as error:
            raise ProgramError(f"{command[0]} could not be run ({type(error).__name__})") from None
        if done.returncode:
            raise ProgramError(f"{command[0]}: {done.stderr.decode(errors='replace').strip()}")
        printed: bytes = done.stdout or b""
        return printed.decode(errors="replace").removesuffix("\n")

    def connect_to_the_bus(self) -> "DBusConnection":
        """Opens a connection to the D-Bus system bus."""
        from jeepney.io.blocking import open_dbus_connection

        return open_dbus_connection("SYSTEM", auth_timeout=BUS_SECONDS)

    def disk_changes(self) -> Iterator[None]:
        """Yields as soon as it is listening to udev, and again whenever a disk comes, goes or changes."""
        import pyudev

        monitor = pyudev.Monitor.from_netlink(pyudev.Context())
        monitor.filter_by("block")
        monitor.start()
        while True:
            yield
            with suppress(OSError):  # The kernel reports an error when it has had to drop events.
                monitor.poll()
                while monitor.poll(timeout=0) is not None:
                    pass  # Events that are already waiting count as the same change.
