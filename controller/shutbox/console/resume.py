"""Asks someone who finds a match in play what to do with it."""

from collections.abc import Callable

from shutbox.activity import Close, Effects, Item
from shutbox.console.menu import Menu
from shutbox.events import Event, Flipped, Millis


class ResumeOffer(Menu):
    """`carried_on` says whether the tiles show that play has gone on, which answers the question."""

    def __init__(
        self, player: str, leave: Callable[[Millis], Effects], carried_on: Callable[[], bool]
    ) -> None:
        def start_anew(now: Millis) -> Effects:
            yield Close()
            yield from leave(now)

        items = [Item("Carry on", lambda now: iter([Close()]), player), Item("New match", start_anew)]
        super().__init__("A match is unfinished", lambda: items)
        self._carried_on = carried_on

    def handle(self, event: Event, now: Millis) -> Effects:
        if isinstance(event, Flipped) and self._carried_on():
            yield Close()
        else:
            yield from super().handle(event, now)
