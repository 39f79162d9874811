"""Speaks to the OLED's controller through luma, a window at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import luma.oled.device
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c

from shutbox.screen.canvas import WIDTH
from shutbox.screen.changes import Window
from shutbox.settings.model import Display

OpenBus: TypeAlias = Callable[[Display], Any]

BUS_ERRORS = (LumaError, OSError)  # luma raises either, depending on the call
OFF, ON = 0xAE, 0xAF
SH1106_MARGIN = 2  # its memory is 132 columns wide


def open_i2c(display: Display) -> Any:
    return i2c(port=display.bus, address=display.address)


class _Notebook:
    """Stands where the bus would be while luma sets a panel up, and keeps the commands."""

    def __init__(self) -> None:
        self.commands: list[tuple[int, ...]] = []

    def command(self, *codes: int) -> None:
        self.commands.append(codes)


class Oled:
    def __init__(self, display: Display, open_bus: OpenBus) -> None:
        self._display, self._open_bus = display, open_bus
        self._bus: Any = None
        self._set_up = _set_up_commands(display.driver)

    def set_up(self) -> None:
        """Harmless to a panel that is set up already, and what one that lost power needs."""
        self._bus = self._bus or self._open_bus(self._display)
        for codes in self._set_up:
            self._bus.command(*codes)

    def light(self, lit: bool) -> None:
        self._bus.command(ON if lit else OFF)

    def write(self, pixels: bytes, window: Window) -> None:
        """Send one window of a whole frame."""
        pages, columns = window
        strips = [pixels[page * WIDTH + columns.start : page * WIDTH + columns.stop] for page in pages]
        if self._display.driver == "sh1106":  # it addresses one page at a time
            column = columns.start + SH1106_MARGIN
            for page, strip in zip(pages, strips, strict=True):
                self._bus.command(0xB0 | page, column & 0x0F, 0x10 | column >> 4)
                self._bus.data(strip)
        else:
            self._bus.command(0x21, columns[0], columns[-1], 0x22, pages[0], pages[-1])
            self._bus.data(b"".join(strips))

    def close(self) -> None:
        if self._bus:
            with suppress(*BUS_ERRORS):
                self.light(False)
            self._bus.cleanup()
            self._bus = None


@cache
def _set_up_commands(driver: str) -> list[tuple[int, ...]]:
    """What luma's driver sends at the start, less what would blank the picture.

    A luma device cannot be set up twice and is never freed, so only one is made, off the bus.
    """
    quiet = {"clear": lambda self: None, "show": lambda self: None, "cleanup": lambda self: None}
    notebook = _Notebook()
    type(driver, (getattr(luma.oled.device, driver),), quiet)(notebook)
    return [codes[1:] if codes[0] == OFF else codes for codes in notebook.commands]
