"""The machine as the system helper sees it: its files, its programs, and what the helper remembers."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, Struct, json, structs

from shutbox.core.files import replacing
from shutbox.core.system import Update


class ProgramError(OSError):
    """A program has failed. The message is what it printed."""


class Kept(Struct, frozen=True):
    """What the helper remembers through a power cut."""

    country: str = ""
    update: Update | None = None


class Computer:
    """Runs programs and finds files. Tests give it another root, and stand-ins for the programs."""

    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root
        self.home = root / "var/lib/shutbox-system"
        self.settings = root / "etc/shutbox.toml"
        self.kept, self._keeping = Kept(), threading.Lock()
        with suppress(OSError, MsgspecError):
            self.kept = json.decode((self.home / "kept.json").read_bytes(), type=Kept)

    def now(self) -> float:
        return time.monotonic()

    def keep(self, **changes: Any) -> None:
        """Changes what is remembered. On a full card, the change lasts only until the helper stops."""
        with self._keeping:
            self.kept = structs.replace(self.kept, **changes)
            with suppress(OSError), replacing(self.home / "kept.json") as unfinished:
                unfinished.write_bytes(json.encode(self.kept))

    def run(self, *command: str | Path, timeout: float = 120, **streams: Any) -> str:
        """Returns what a program prints, in English, or raises a ProgramError."""
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        try:
            done = subprocess.run(command, env=os.environ | {"LC_ALL": "C.UTF-8"}, timeout=timeout, **pipes)
        except (subprocess.TimeoutExpired, FileNotFoundError) as error:
            raise ProgramError(f"{command[0]} could not be run ({type(error).__name__})") from None
        if done.returncode:
            raise ProgramError(f"{command[0]}: {done.stderr.decode(errors='replace').strip()}")
        return str((done.stdout or b"").decode(errors="replace").removesuffix("\n"))
