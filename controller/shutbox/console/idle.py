"""An untouched box invites a player, and then goes dark, because lit pixels burn in."""

from dataclasses import dataclass

from shutbox.activity import Activity, Close, Effects, Game, Open, View
from shutbox.events import NEVER, Button, Event, Flipped, Millis, Pressed, Tick
from shutbox.screen import widgets
from shutbox.screen.canvas import HEADLINE, WIDTH, Canvas

POSE_MS = 4000


@dataclass(frozen=True)
class IdleTimes:
    attract_after: Millis
    dark_after: Millis


@dataclass(frozen=True)
class AttractScreen(View):
    pose: int

    def draw(self, canvas: Canvas) -> None:
        right, down = self.pose * 5 % 13 - 6, self.pose * 3 % 7  # never the same pixels for long
        canvas.text("Shut the Box", 1 + down, HEADLINE, left=right, right=WIDTH + right, align="centre")
        widgets.dice(canvas, (self.pose % 6 + 1, (self.pose * 5 // 2 + 4) % 6 + 1), 44 + 4 * right, 21 + down)
        canvas.text("Press any button", 46 + down, left=right, right=WIDTH + right, align="centre")


@dataclass(frozen=True)
class DarkScreen(View):
    def draw(self, canvas: Canvas) -> None:
        """Nothing, which also puts the panel to sleep."""


class Idle(Activity):
    gives_way = True

    def __init__(self, game: Game, times: IdleTimes, now: Millis) -> None:
        self._attract_for = times.dark_after - times.attract_after
        self._game, self._began, self._pose = game, now, 0

    @property
    def dark(self) -> bool:
        return self._pose * POSE_MS >= self._attract_for

    def handle(self, event: Event, now: Millis) -> Effects:
        if isinstance(event, Tick):
            self._pose = int((now - self._began) // POSE_MS)
        elif isinstance(event, Flipped | Pressed):
            yield Close()
            if self.dark and self._game.in_play:
                offer = self._game.resume_offer()
                yield Open(offer)
                if isinstance(event, Flipped):  # the flip that woke the box may be the answer
                    yield from offer.handle(event, now)
            elif event == Pressed(Button.ROLL):  # as a throw of real dice would, this one counts
                yield event

    def view(self, now: Millis) -> View:
        return DarkScreen() if self.dark else AttractScreen(self._pose)

    def deadline(self) -> Millis:
        return NEVER if self.dark else self._began + (self._pose + 1) * POSE_MS
