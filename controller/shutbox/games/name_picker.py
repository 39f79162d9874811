"""Picks who plays from the roster."""

from collections.abc import Callable, Iterator
from functools import partial

from shutbox.core.commands import Command
from shutbox.core.events import Millis, Sound
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effect, View
from shutbox.display.menu import Item, ListScreen, Menu, does, opens
from shutbox.games.players import Roster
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
        self._roster = roster
        self._seat = seat
        self._fewest = fewest
        self._most = most
        self._picked: list[str] = []
        self._guests = 0
        super().__init__("names", _("Who plays?"), self._lines)

    def view(self, now: Millis) -> View:
        screen, count = super().view(now), len(self._picked) + self._guests
        assert isinstance(screen, ListScreen)
        if not count:
            return screen
        return replace(screen, title=_("Playing: {count}").format(count=count))

    def _lines(self) -> list[Item]:
        self._names = self._roster()  # A phone may have changed the roster.
        self._picked = [name for name in self._picked if name in self._names]
        first = self._names[:ON_THE_FIRST_LIST]
        lines = [self._line(name) for name in first]
        lines.append(Item("guest", _("A guest"), self._add_guest, str(self._guests or "")))
        if len(self._names) > len(first):
            letters = partial(Menu, "letters", _("First letter"), self._letters)
            lines.append(opens("more", _("More names"), letters))
        lines += [self._line(name) for name in self._picked if name not in first]
        return [*lines, does("done", _("Done"), Close())]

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

    def _switch(self, name: str) -> list[Effect]:
        """Seats a player, or takes them off if they are seated."""
        if name in self._picked:
            self._picked.remove(name)
        elif self._is_full:
            return [Sound.REFUSED, self._seating()]
        else:
            self._picked.append(name)
        return [self._seating()]

    def _add_guest(self) -> list[Effect]:
        """Adds a guest. When every seat is taken, it goes back to no guests."""
        self._guests = 0 if self._is_full else self._guests + 1
        return [self._seating()]

    @property
    def _is_full(self) -> bool:
        return len(self._picked) + self._guests >= self._most

    def _seating(self) -> Command:
        """Returns the command that seats those who have been picked, and then the guests."""
        picked = [name for name in self._picked if name in self._roster()]
        return self._seat(names_for(max(self._fewest, len(picked) + self._guests), picked))
