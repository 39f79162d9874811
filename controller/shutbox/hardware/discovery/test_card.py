"""Finds the display, and shows a frame on it from which a person can tell which controller it has."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from gpiozero import Factory, OutputDevice

from shutbox.core.errors import UserError
from shutbox.core.values import replace
from shutbox.display.canvas import HEADLINE, HEIGHT, WIDTH, Canvas, Frame
from shutbox.hardware.discovery import kit
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.oled import Oled, UnknownOled, find_panel
from shutbox.hardware.pins import claiming
from shutbox.settings.model import DisplaySettings

RESET_PULSE_MS = 10
RESET_RECOVERY_MS = 100


def card(word: str) -> Frame:
    """Returns a picture of a word in capitals, inside a frame that runs along the display's edges."""
    canvas = Canvas()
    canvas.pen.rectangle((0, 0, WIDTH - 1, HEIGHT - 1), outline=255)
    canvas.text(word.upper(), 24, HEADLINE, align="centre")
    return canvas.frame()


@contextmanager
def showing_card(
    bench: Bench, display: DisplaySettings, factory: Factory | None
) -> Iterator[DisplaySettings]:
    """Shows the driver's name in a frame, and yields `display` with the address at which it answered."""
    with closing(find_panel(display, bench.open_bus, factory, card(display.driver).pixels)) as oled:
        yield oled.display


def unknown_display(bench: Bench, display: DisplaySettings) -> Oled:
    """Returns a driver that can draw on the display at this address, whichever controller it has."""
    return UnknownOled(replace(display, driver="ssd1306"), bench.open_bus)


def find_unknown_display(bench: Bench, display: DisplaySettings, frame: Frame) -> Oled:
    """Shows a picture on a display of either kind, at any usual address. A UserError says if none answers."""
    either_kind = replace(display, driver="ssd1306")
    return find_panel(either_kind, bench.open_bus, factory=None, pixels=frame.pixels, kind=UnknownOled)


def with_its_driver(display: DisplaySettings, has_four_sides: bool) -> DisplaySettings:
    """Returns `display` with the driver that it needs. A frame loses a side only on an unknown SH1106."""
    if not has_four_sides:
        return replace(display, driver="sh1106")
    if display.driver == "ssd1309":  # It looks the same as an SSD1306, so the settings are believed.
        return display
    return replace(display, driver="ssd1306")


def likely_reset_pin(bench: Bench, display: DisplaySettings) -> int | None:
    """Returns the reset pin in the settings, or else the guide's, unless the system uses that pin."""
    pin = display.reset_pin or kit.RESET_PIN
    if pin in bench.pins_in_other_use():
        return None
    return pin


@contextmanager
def held_out_of_reset(bench: Bench, factory: Factory, pin: int | None) -> Iterator[None]:
    """Resets a display, and then keeps its reset pin pulled up. A pin that cannot be claimed is skipped.

    The pin is never driven high, so no harm is done if it turns out to have a closed switch on it.
    """
    with ExitStack() as held:
        if pin is not None:
            with suppress(UserError), claiming(pin):
                reset = held.enter_context(OutputDevice(pin, pin_factory=factory))
                bench.sleep(RESET_PULSE_MS)
                reset.pin.input_with_pull("up")
                bench.sleep(RESET_RECOVERY_MS)
        yield


def reset_the_display(bench: Bench, factory: Factory, pin: int | None) -> None:
    """Resets a display, and releases the pin at once, in case a button or a tile is on it."""
    with held_out_of_reset(bench, factory, pin):
        pass
