"""Picks who plays from the roster."""

from collections.abc import Callable, Iterator
from functools import partial

from shutbox.core.commands import Command
from shutbox.core.events import Millis, Sound
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, View
from shutbox.display.menu import Item, ListScreen, Menu, does, opens
from shutbox.games.game import Roster
from shutbox.rules.seats import MAX_PLAYERS, alphabetical, names_for

ON_THE_FIRST_LIST = 12


class NamePicker(Menu):
    """Lists the roster. ROLL seats a player or takes them off, and each choice takes effect at once."""

    def __init__(
        self,
        roster: Roster,
        seat: Callable[[tuple[str, ...]], Command],
        fewest: int = 1,
        most: int = MAX_PLAYERS,
    ) -> None:
        self._roster, self._seat, self._fewest, self._most = roster, seat, fewest, most
        self._picked: list[str] = []
        self._guests = 0
        super().__init__("names", _("Who plays?"), self._lines)

    def view(self, now: Millis) -> View:
        screen, count = super().view(now), len(self._picked) + self._guests
        assert isinstance(screen, ListScreen)
        return replace(screen, title=_("Playing: {count}").format(count=count)) if count else screen

    def _lines(self) -> Iterator[Item]:
        self._names = self._roster()  # a phone may be changing it
        self._picked = [name for name in self._picked if name in self._names]
        first = self._names[:ON_THE_FIRST_LIST]
        yield from map(self._line, first)
        yield Item("guest", _("A guest"), self._add_guest, str(self._guests or ""))
        if len(self._names) > len(first):
            yield opens("more", _("More names"), partial(Menu, "letters", _("First letter"), self._letters))
        yield from map(self._line, (name for name in self._picked if name not in first))
        yield does("done", _("Done"), Close())

    def _letters(self) -> Iterator[Item]:
        by_letter: dict[str, list[str]] = {}
        for name in sorted(self._names, key=alphabetical):
            by_letter.setdefault(alphabetical(name)[0].upper(), []).append(name)
        for letter, names in by_letter.items():
            yield opens(
                letter.lower(), letter, partial(Menu, "names", letter, partial(map, self._line, names))
            )

    def _line(self, name: str) -> Item:
        place = str(self._picked.index(name) + 1) if name in self._picked else ""
        return Item(f"name-{name}", name, partial(self._switch, name), place)

    def _switch(self, name: str) -> Effects:
        if name in self._picked:
            self._picked.remove(name)
        elif self._is_full:
            yield Sound.REFUSED
        else:
            self._picked.append(name)
        yield from self._seated()

    def _add_guest(self) -> Effects:
        """Adds a guest. When every seat is taken, it goes back to no guests."""
        self._guests = 0 if self._is_full else self._guests + 1
        yield from self._seated()

    @property
    def _is_full(self) -> bool:
        return len(self._picked) + self._guests >= self._most

    def _seated(self) -> Effects:
        picked = [name for name in self._picked if name in self._roster()]
        yield self._seat(names_for(max(self._fewest, len(picked) + self._guests), picked))
