"""Shows on the display why the box cannot start, using as little of the box as possible."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from shutbox.core.errors import UserError
from shutbox.display.changes import WHOLE_PANEL
from shutbox.display.message import message_pages
from shutbox.hardware.factory import open_factory
from shutbox.hardware.oled import BUS_ERRORS, find_panel, open_i2c
from shutbox.settings.model import DisplaySettings


def show(reason: str, display: DisplaySettings, wait: Callable[[], None]) -> None:
    """Shows the reason, and calls `wait` once for each page even with no display. The last page stays lit."""
    pages = [page.frame().pixels for page in message_pages("Cannot start", reason)]
    with ExitStack() as held:
        oled = None
        # The pins may be the very trouble, so the panel is also tried without its reset.
        for with_reset in (True, False) if display.reset_pin is not None else (False,):
            with suppress(UserError):
                factory = held.enter_context(closing(open_factory())) if with_reset else None
                oled = held.enter_context(closing(find_panel(display, open_i2c, factory, pages[0])))
                break
        for pixels in pages:
            if oled:
                with suppress(*BUS_ERRORS):
                    oled.write(pixels, WHOLE_PANEL)
            wait()
