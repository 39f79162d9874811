"""Asks a visitor whether they are still there, before their turn is cleared away."""

from math import ceil

from shutbox.core.events import Event, Flipped, Millis, Pressed, Sound
from shutbox.core.language import _
from shutbox.display.activity import Activity, Close, Effects, View
from shutbox.display.canvas import HEADLINE, STRONG, Canvas


class StillPlayingScreen(View, frozen=True):
    """Asks the question, and counts the seconds down."""

    id = "still-playing"

    seconds: int

    def draw(self, canvas: Canvas) -> None:
        canvas.text(_("Still playing?"), 6, HEADLINE, align="centre")
        canvas.text(_("Press any button"), 30, STRONG, align="centre")
        canvas.text(_("New game in {seconds} s").format(seconds=self.seconds), 48, align="centre")


class StillPlaying(Activity):
    """Any press, flip or throw answers it. The shell clears the turn if none comes in time."""

    gives_way = True

    def __init__(self, cleared_at: Millis, now: Millis) -> None:
        self._cleared_at, self._next_second = cleared_at, now + 1000

    def handle(self, event: Event, now: Millis) -> Effects:
        self._next_second = now + 1000
        if isinstance(event, Pressed | Flipped):
            yield Close()
        if isinstance(event, Pressed):
            yield Sound.CLICK

    def view(self, now: Millis) -> View:
        return StillPlayingScreen(max(0, ceil((self._cleared_at - now) / 1000)))

    def deadline(self) -> Millis:
        return self._next_second
