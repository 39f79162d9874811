"""Speaks to the OLED's controller through luma, a window at a time."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import luma.oled.device
from gpiozero import Factory, OutputDevice
from luma.core.error import DevicePermissionError
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c

from shutbox.core.errors import UserError
from shutbox.core.values import replace
from shutbox.display.canvas import PAGES, WIDTH, upside_down
from shutbox.display.changes import WHOLE_PANEL, Window
from shutbox.hardware.pins import claiming
from shutbox.settings.model import DisplaySettings

OpenBus: TypeAlias = Callable[[DisplaySettings], Any]

BUS_ERRORS = (LumaError, OSError)  # luma raises either, depending on the call.
USUAL_ADDRESSES = (0x3C, 0x3D)
OFF, ON = 0xAE, 0xAF
COMMANDS, DATA = 0x00, 0x40
PAGE_ADDRESSING = 0x20, 0x02
RESET_PULSE = ((False, 0.01), (True, 0.1))  # Each pair is a level, and its length in seconds.
CHECK_WIRING = (
    "Nothing answers. Check 3.3 V, ground, SDA and SCL. A seven-pin panel must be set for I2C,"
    " with CS and DC on ground and RST on [display] reset_pin."
)
SH1106_MARGIN = 2  # Its memory is 132 columns wide, and the middle 128 are shown.


def open_i2c(display: DisplaySettings) -> Any:
    return i2c(port=display.bus, address=display.address)


class _Recorder:
    """Takes the place of the I2C bus, and records each transfer with its control byte."""

    def __init__(self) -> None:
        self.transfers: list[bytes] = []

    def command(self, *codes: int) -> None:
        self.transfers.append(bytes([COMMANDS, *codes]))

    def data(self, pixels: bytes) -> None:
        self.transfers.append(bytes([DATA, *pixels]))


class Oled:
    """An SSD1306 or SH1106 display on I2C."""

    def __init__(self, display: DisplaySettings, open_bus: OpenBus, factory: Factory | None = None) -> None:
        """Opens the display. Without a pin `factory`, its reset pin is left alone."""
        self.display, self._open_bus = display, open_bus
        self._bus: Any = None
        self._set_up = _set_up_commands(display.driver)
        self._reset: OutputDevice | None = None
        if factory and display.reset_pin is not None:
            with claiming(display.reset_pin):
                self._reset = OutputDevice(display.reset_pin, initial_value=True, pin_factory=factory)

    @property
    def has_reset(self) -> bool:
        return self._reset is not None

    def start(self, pixels: bytes) -> None:
        """Shows a whole frame on a display that may be in any state."""
        if self._reset:  # An SSD1309 can stay dark without a reset.
            for level, seconds in RESET_PULSE:
                self._reset.value = level
                time.sleep(seconds)
        self.set_up()
        self.write(pixels, WHOLE_PANEL)
        self.light(any(pixels))

    def set_up(self) -> None:
        """Sends the set-up commands. A display needs them after losing power, and they never do harm."""
        self._bus = self._bus or self._open_bus(self.display)
        for codes in self._set_up:
            self._bus.command(*codes)

    def light(self, lit: bool) -> None:
        """Switches the pixels on or off. The display keeps its picture in memory either way."""
        self._bus.command(ON if lit else OFF)

    def write(self, pixels: bytes, window: Window) -> None:
        """Sends the part of the frame `pixels` that lies inside `window`."""
        if self.display.upside_down:
            pixels, window = upside_down(pixels), window.upside_down()
        pages, columns = window
        strips = [pixels[page * WIDTH + columns.start : page * WIDTH + columns.stop] for page in pages]
        if self.display.driver == "sh1106":  # It addresses one page at a time.
            column = columns.start + SH1106_MARGIN
            for page, strip in zip(pages, strips, strict=True):
                self._bus.command(0xB0 | page, column & 0x0F, 0x10 | column >> 4)
                self._bus.data(strip)
        else:
            self._bus.command(0x21, columns[0], columns[-1], 0x22, pages[0], pages[-1])
            data = b"".join(strips)
            # Short transfers let the expanders be read in between, since they share the bus.
            for start in range(0, len(data), WIDTH):
                self._bus.data(data[start : start + WIDTH])

    def switch_off(self) -> None:
        """Darkens the display if it still answers, and closes the bus."""
        if self._bus:
            with suppress(*BUS_ERRORS):
                self.light(False)
        self._close_bus()

    def close(self) -> None:
        """Closes the bus, and leaves the picture on the display."""
        self._close_bus()
        if self._reset:
            self._reset.close()

    def _close_bus(self) -> None:
        if self._bus:
            self._bus.cleanup()
        self._bus = None


class UnknownOled(Oled):
    """A display whose controller is not yet known. Both kinds can be addressed a page at a time.

    An SH1106 then loses the picture's first two columns, which is how a person can tell them apart.
    """

    def set_up(self) -> None:
        is_new = not self._bus
        super().set_up()
        self._bus.command(*PAGE_ADDRESSING)
        if is_new:
            self._clear_its_whole_memory()

    def _clear_its_whole_memory(self) -> None:
        for page in range(PAGES):
            self._bus.command(0xB0 | page, 0x00, 0x10)
            self._bus.data(bytes(WIDTH + 2 * SH1106_MARGIN))

    def write(self, pixels: bytes, window: Window) -> None:
        if self.display.upside_down:
            pixels, window = upside_down(pixels), window.upside_down()
        pages, columns = window
        for page in pages:
            self._bus.command(0xB0 | page, columns.start & 0x0F, 0x10 | columns.start >> 4)
            self._bus.data(pixels[page * WIDTH + columns.start : page * WIDTH + columns.stop])


def transfers_for(display: DisplaySettings, pixels: bytes) -> list[bytes]:
    """Returns everything that must be sent to a display to show these pixels after power-on."""
    recorder = _Recorder()
    Oled(display, lambda _display: recorder).start(pixels)
    return recorder.transfers


def find_panel(
    display: DisplaySettings,
    open_bus: OpenBus,
    factory: Factory | None,
    pixels: bytes,
    kind: type[Oled] = Oled,
) -> Oled:
    """Shows `pixels` on a panel at the address that is set, or else at a usual one."""
    for address in dict.fromkeys((display.address, *USUAL_ADDRESSES)):
        oled = kind(replace(display, address=address), open_bus, factory)
        try:
            oled.start(pixels)
        except BUS_ERRORS as error:
            oled.close()
            cure = cure_for_bus(error)
        else:
            return oled
    raise UserError(cure)


def cure_for_bus(error: Exception) -> str:
    """Returns advice for the builder about a failure to reach the display."""
    if isinstance(error, DevicePermissionError):
        return (
            "Permission to use I2C is denied. Use sudo, or run `sudo usermod -aG i2c $USER` and log in again."
        )
    # luma raises the same error for a missing bus as for a missing display, so its cause must be checked.
    if isinstance(error.__context__, FileNotFoundError):
        return "I2C is off. Put dtparam=i2c_arm=on in /boot/firmware/config.txt, and reboot."
    return CHECK_WIRING


@cache
def _set_up_commands(driver: str) -> list[tuple[int, ...]]:
    """Returns the commands that luma sends at the start, except those that would blank the picture.

    A luma device cannot be set up twice and is never freed, so only one is made, off the bus.
    """
    quiet = {"clear": lambda self: None, "show": lambda self: None, "cleanup": lambda self: None}
    recorder = _Recorder()
    type(driver, (getattr(luma.oled.device, driver),), quiet)(recorder)
    commands = [transfer[1:] for transfer in recorder.transfers]  # Each begins with its control byte.
    return [tuple(command.removeprefix(bytes([OFF]))) for command in commands]
