"""The Pi as `setup` and `doctor` see it. The simulator has a bench of its own."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpiozero import Factory

from shutbox.devices.factory import open_factory
from shutbox.devices.oled import open_i2c
from shutbox.errors import UserError
from shutbox.events import Millis
from shutbox.settings.model import Camera, Display

SHARED_PINS = {"dev/spidev0.0": ("SPI", (7, 8, 9, 10, 11)), "dev/serial0": ("the serial console", (14, 15))}


class Bench:
    root = Path("/")

    def pin_factory(self) -> Factory:
        return open_factory()

    def open_bus(self, display: Display) -> Any:
        return open_i2c(display)

    def frames(self, camera: Camera) -> Any:
        from shutbox.vision.sources import frames

        return frames(camera)

    def now(self) -> Millis:
        return time.perf_counter() * 1000

    def cue(self, name: int | str, down: bool) -> None:
        """The builder has been asked to move this tile or button."""

    def run(self, *command: str) -> str | None:
        """What a program prints, or None if it fails or is missing."""
        try:
            return subprocess.run(
                command, capture_output=True, text=True, check=True, timeout=30
            ).stdout.strip()
        except (OSError, subprocess.SubprocessError):
            return None

    def pins_in_other_use(self) -> dict[int, str]:
        return {
            pin: use
            for node, (use, pins) in SHARED_PINS.items()
            if (self.root / node).exists()
            for pin in pins
        }

    @contextmanager
    def pins_to_ourselves(self, may_stop: Callable[[], bool]) -> Iterator[bool]:
        """Yields False if the service has the pins and is to keep them."""
        if self.run("systemctl", "is-active", "shutbox") not in ("active", "activating"):
            yield True
        elif not may_stop():
            yield False
        elif self.run("systemctl", "--no-ask-password", "stop", "shutbox") is None:
            raise UserError("The service has the pins, and could not be stopped. Run this again with sudo.")
        else:
            try:
                yield True
            finally:
                self.run("systemctl", "start", "shutbox")
