"""Finds the panel, and puts up a picture that only the right driver draws cleanly."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from gpiozero import Factory

from shutbox.display.canvas import HEADLINE, HEIGHT, WIDTH, Canvas, Frame
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.oled import find_panel
from shutbox.settings.model import DisplaySettings


def card(driver: str) -> Frame:
    canvas = Canvas()
    canvas.pen.rectangle((0, 0, WIDTH - 1, HEIGHT - 1), outline=255)
    canvas.text(driver.upper(), 24, HEADLINE, align="centre")
    return canvas.frame()


@contextmanager
def showing_card(
    bench: Bench, display: DisplaySettings, factory: Factory | None
) -> Iterator[DisplaySettings]:
    """Shows the test card, and yields `display` with the address at which the display answered."""
    with closing(find_panel(display, bench.open_bus, factory, card(display.driver).pixels)) as oled:
        yield oled.display
