"""Tracks which parts have failed, and shows them on the display."""

from collections.abc import Iterable, Iterator

from shutbox.core.events import NEVER, Health, Millis
from shutbox.core.facts.common import FaultFound
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import View
from shutbox.display.canvas import STRONG, WIDTH, Canvas
from shutbox.display.menu import Item, Pager, opens
from shutbox.display.message import message_pages
from shutbox.rules.house import Rows

BETWEEN_RECORDS_MS = 60_000
SPELL_MS = 2500
SPELLS_BETWEEN = 2  # the warning covers the player's name, so it mostly stays away


class WarningScreen(View, frozen=True):
    """Shows a warning banner over another view."""

    beneath: View
    warning: str

    @property
    def content(self) -> View:
        return self.beneath.content

    def moved(self, rows: Rows) -> View:
        return replace(self, beneath=self.beneath.moved(rows))

    def draw(self, canvas: Canvas) -> None:
        self.beneath.draw(canvas)
        canvas.clear(0, self.content.banner_rows)
        canvas.text(self.warning, 1, STRONG, align="centre")
        canvas.invert(0, 0, WIDTH, 11)


class Faults:
    """The current faults: those that the drivers report, and those that the game detects."""

    def __init__(self) -> None:
        self.current: tuple[Health, ...] = ()  # the newest first. Replaced whole, so any thread may read it
        self._reported: dict[str, Health] = {}
        self._since: Millis = 0
        self._recorded: dict[str, Millis] = {}

    def note(self, health: Health) -> None:
        self._reported[health.part] = health

    def review(self, of_the_game: Iterable[Health], now: Millis) -> Iterator[FaultFound]:
        by_part = self._reported | {fault.part: fault for fault in of_the_game}
        faults = [fault for fault in by_part.values() if fault.trouble]
        known, new = (
            {fault.part for fault in self.current},
            [fault for fault in faults if fault not in self.current],
        )
        self.current = (*reversed(new), *(fault for fault in self.current if fault in faults))
        for fault in new:
            self._since = now
            # A loose wire must not fill the records.
            if fault.part not in known and now - self._recorded.get(fault.part, -NEVER) >= BETWEEN_RECORDS_MS:
                self._recorded[fault.part] = now
                yield FaultFound(fault.part, fault.as_recorded)

    def items(self) -> Iterator[Item]:
        """Yields the menu line that leads to each fault's cause and cure."""
        if explained := [fault for fault in self.current if fault.advice]:
            yield opens(
                "faults",
                _("Faults"),
                lambda: Pager(
                    [page for fault in explained for page in message_pages(fault.title, fault.explanation)]
                ),
                str(len(explained)),
            )

    def over(self, view: View, now: Millis) -> View:
        spell = int((now - self._since) // SPELL_MS) % (len(self.current) + SPELLS_BETWEEN)
        view = view.beneath if type(view) is WarningScreen and spell < len(self.current) else view
        return WarningScreen(view, self.current[spell].title) if spell < len(self.current) else view

    def next_change(self, now: Millis) -> Millis:
        return now + SPELL_MS - (now - self._since) % SPELL_MS if self.current else NEVER
