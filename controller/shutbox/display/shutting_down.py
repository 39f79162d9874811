"""Shows a screen while the Pi shuts down."""

from shutbox.core.language import _
from shutbox.display.activity import View
from shutbox.display.canvas import HEADLINE, Canvas


class ShuttingDownScreen(View, frozen=True):
    """Tells the user when it is safe to switch off."""

    id = "shutting-down"

    def draw(self, canvas: Canvas) -> None:
        canvas.text(_("Shutting down"), 10, HEADLINE, align="centre")
        canvas.text(_("Wait 20 seconds, then"), 36, align="centre")
        canvas.text(_("switch off at the wall"), 48, align="centre")
