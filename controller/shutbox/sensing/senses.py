"""Everything that the pins can tell the box."""

from shutbox.events import NEVER, Button, Event, Flipped, Millis
from shutbox.rules.house import Tiles
from shutbox.sensing.buttons import Buttons
from shutbox.sensing.settling import Reading, Settler


class Senses:
    def __init__(self, tiles: Tiles, first: Reading, settle_ms: Millis) -> None:
        self._tiles = tiles
        self._settler = Settler(first, settle_ms)
        self._buttons = Buttons()
        self._due = NEVER

    @property
    def standing(self) -> Tiles:
        return self._tiles - self._settler.settled

    def sample(self, raw: Reading, now: Millis) -> list[Event]:
        if raw == self._settler.settled and self._due == NEVER:  # nearly every poll
            return []
        changed = self._settler.sample(raw, now)
        events: list[Event] = [Flipped(self.standing)] if changed & self._tiles else []
        for name in sorted(changed - self._tiles, key=str):
            if isinstance(name, Button):
                events += self._buttons.moved(name, name in raw, now)
        events += self._buttons.holds(now)
        self._due = min(self._settler.deadline(now), self._buttons.deadline())
        return events

    def deadline(self) -> Millis:
        return self._due
