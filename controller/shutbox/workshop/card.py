"""Finds the panel, and puts up a picture that only the right driver draws cleanly."""

from dataclasses import replace

from shutbox.devices.oled import BUS_ERRORS, Oled
from shutbox.screen.canvas import HEADLINE, HEIGHT, PAGES, WIDTH, Canvas, Frame
from shutbox.screen.changes import Window
from shutbox.settings.model import Display
from shutbox.workshop.bench import Bench

USUAL_ADDRESSES = (0x3C, 0x3D)


def card(driver: str) -> Frame:
    canvas = Canvas()
    canvas.pen.rectangle((0, 0, WIDTH - 1, HEIGHT - 1), outline=255)
    canvas.text(driver.upper(), 24, HEADLINE, align="centre")
    return canvas.frame()


def show_card(bench: Bench, display: Display) -> Display | None:
    """Returns the display with the address at which a panel answered, if one did."""
    for address in dict.fromkeys((display.address, *USUAL_ADDRESSES)):
        oled = Oled(replace(display, address=address), bench.open_bus)
        try:
            oled.set_up()
            oled.write(card(display.driver).pixels, Window(range(PAGES), range(WIDTH)))
            oled.light(True)
        except BUS_ERRORS:
            continue
        return replace(display, address=address)
    return None
