"""Questions and answers on the display and the three buttons, for use before the game exists."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from shutbox.core.events import Button, Millis, Pressed
from shutbox.display.activity import View
from shutbox.display.canvas import WIDTH, wrapped
from shutbox.display.first_start import NoteScreen
from shutbox.display.fonts import SMALL
from shutbox.display.menu import Item, Menu
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.oled import Oled
from shutbox.hardware.panel import Panel
from shutbox.hardware.pins import Pins

T = TypeVar("T")

POLL_MS, STEADY_MS = 10, 20
ABANDONED_MS = 10 * 60_000
LINES_A_NOTE = 4


class BackError(Exception):
    """BACK was pressed."""


class AbandonedError(Exception):
    """No button has been pressed for a long time. Perhaps the wrong inputs were taken for the buttons."""


class Dialog:
    """Blocks until each answer. Meanwhile it keeps the display drawn, and calls `keep_alive`."""

    def __init__(self, bench: Bench, oled: Oled, keep_alive: Callable[[], object]) -> None:
        self._bench, self._keep_alive = bench, keep_alive
        self.buttons: Pins | None = None
        self._panel, self._oled = Panel(oled, lambda _health: None), oled
        self._down = self._seen = frozenset[Button]()
        self._seen_at: Millis = 0

    def use(self, oled: Oled) -> None:
        self._oled.close()
        self._panel, self._oled = Panel(oled, lambda _health: None), oled

    def close(self) -> None:
        self._oled.close()

    def show(self, view: View) -> None:
        self._panel.show(view.frame())
        self._panel.step(self._bench.now())

    def poll(self) -> Button | None:
        """Waits for a moment, and returns any button that has just gone down."""
        self._keep_alive()
        self._bench.sleep(POLL_MS)
        self._panel.step(now := self._bench.now())
        down = self.buttons.active() if self.buttons else frozenset()
        if down != self._seen:
            self._seen, self._seen_at = down, now
        if now < self._seen_at + STEADY_MS:
            return None
        pressed, self._down = down - self._down, down
        return min(pressed, default=None)

    def press(self, view: View) -> Button:
        self.show(view)
        end = self._bench.now() + ABANDONED_MS
        while not (button := self.poll()):
            if self._bench.now() > end:
                raise AbandonedError
        return button

    def choose(self, title: str, options: Mapping[T, str], usual: T | None = None) -> T:
        """Returns the chosen option. BACK raises a BackError."""
        chosen: list[T] = []

        def item(option: T) -> Item:
            def choose() -> tuple[()]:
                chosen.append(option)
                return ()

            return Item(str(option), options[option], choose)

        items = [*map(item, options)]
        place = next((place for place, option in enumerate(options) if option == usual), 0)
        menu = Menu("first-start", title, lambda: items, place)
        while not chosen:
            if (button := self.press(menu.view(0))) == Button.BACK:
                raise BackError
            list(menu.handle(Pressed(button), 0))
        return chosen[0]

    def tell(self, title: str, message: str) -> None:
        """Shows a message a page at a time. BACK raises a BackError."""
        for page in note_pages(title, message):
            if self.press(page) == Button.BACK:
                raise BackError


def note_pages(title: str, message: str) -> list[NoteScreen]:
    lines = wrapped(message, SMALL, WIDTH)
    return [
        NoteScreen(title, tuple(lines[at : at + LINES_A_NOTE])) for at in range(0, len(lines), LINES_A_NOTE)
    ]
