"""Which parts are out of order, and how the panel says so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from shutbox.activity import View
from shutbox.events import NEVER, Health, Millis
from shutbox.facts import Record
from shutbox.rules.house import Tiles
from shutbox.screen.canvas import STRONG, WIDTH, Canvas

BETWEEN_RECORDS_MS = 60_000
SPELL_MS = 2500
SPELLS_BETWEEN = 2  # the warning covers the player's name, so it mostly stays away


@dataclass(frozen=True)
class WarningScreen(View):
    beneath: View
    warning: str

    def moved(self, standing: Tiles) -> View:
        return replace(self, beneath=self.beneath.moved(standing))

    def draw(self, canvas: Canvas) -> None:
        self.beneath.draw(canvas)
        canvas.pen.rectangle((0, 0, WIDTH, 11), fill=0)
        canvas.text(self.warning, 1, STRONG, align="centre")
        canvas.invert(0, 0, WIDTH, 11)


class Faults:
    def __init__(self) -> None:
        self.troubles: dict[str, str] = {}
        self._since: Millis = 0
        self._recorded: dict[str, Millis] = {}

    def note(self, health: Health, now: Millis) -> Iterator[Record]:
        known = self.troubles.pop(health.part, None)
        if health.trouble:
            self.troubles, self._since = {health.part: health.trouble} | self.troubles, now
        # A loose wire must not fill the records.
        if (
            health.trouble
            and not known
            and now - self._recorded.get(health.part, -NEVER) >= BETWEEN_RECORDS_MS
        ):
            self._recorded[health.part] = now
            yield Record("fault", {"part": health.part, "trouble": health.trouble})

    def over(self, view: View, now: Millis) -> View:
        warnings = [f"{part.capitalize()} {trouble}" for part, trouble in self.troubles.items()]
        spell = int((now - self._since) // SPELL_MS) % (len(warnings) + SPELLS_BETWEEN)
        return WarningScreen(view, warnings[spell]) if spell < len(warnings) else view

    def next_change(self, now: Millis) -> Millis:
        return now + SPELL_MS - (now - self._since) % SPELL_MS if self.troubles else NEVER
