"""Looks after the box while the game looks after the rules: the menu, the idle screen and faults."""

from collections.abc import Iterator

from shutbox.activity import Activity, Close, Effects, Game, Item, Open, View
from shutbox.console.faults import Faults
from shutbox.console.idle import IDLE_MS, DarkScreen, Idle
from shutbox.console.menu import Menu
from shutbox.events import NEVER, Button, DiceMoving, Event, Health, Held, Millis, Sound, Thrown, Tick, Unsure


class Attendant:
    """It is not on the stack, and hears every event before those who are."""

    def __init__(self, game: Game, now: Millis) -> None:
        self.game = game
        self.faults = Faults()
        self._idle_at = now + IDLE_MS
        self._warning_changes = NEVER

    def handle(self, event: Event, top: Activity, now: Millis) -> Effects:
        match event:
            case Health():
                self.faults.note(event, now)
            case Tick() if now >= self._idle_at:
                self._idle_at = NEVER
                yield from (Close(everything=True), Open(Idle(self.game, now)))
            case Thrown() | DiceMoving() | Unsure():
                yield Close(everything=True)
            case Held(Button.BACK):
                yield from (Sound.CLICK, Close(everything=True))
                if top is self.game or isinstance(top, Idle):
                    yield Open(Menu("Menu", self._items))
        if not isinstance(event, Health | Tick):
            self._idle_at = now + IDLE_MS
        self._warning_changes = self.faults.next_change(now)

    def view(self, top: Activity, now: Millis) -> View:
        view = top.view(now)
        return view if isinstance(view, DarkScreen) else self.faults.over(view, now)

    def deadline(self) -> Millis:
        return min(self._idle_at, self._warning_changes)

    def _items(self) -> Iterator[Item]:
        yield from self.game.menu()
