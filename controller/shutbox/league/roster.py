"""The players who have names. No two names differ only in letter case."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.rules.seats import BOX_NAME, LONGEST_NAME, alphabetical, appearance, is_name, same_name, tidied

MAX_ROSTER = 500
MAX_RECENT = 24


class SortedOut(NamedTuple):
    """A list of names, by what adding each would do."""

    new: list[str]
    known: list[str]  # on the roster already
    repeated: list[str]  # earlier in the same list


class Roster(Struct, frozen=True, dict=True):
    players: dict[str, str] = field(default_factory=dict)  # by their names in lower case
    removed: frozenset[str] = frozenset()  # in lower case. They keep their results
    recent: tuple[str, ...] = ()  # in lower case, the latest first

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self.players

    @cached_property
    def names(self) -> list[str]:
        return sorted(self.players.values(), key=alphabetical)

    @property
    def recent_first(self) -> list[str]:
        recent = [self.players[key] for key in self.recent if key in self.players]
        return [*recent, *(name for name in self.names if name not in recent)]

    def find(self, name: str) -> str:
        """As the roster spells it."""
        if name not in self:
            raise UserError(
                _("{name} is not on the roster. Someone may just have changed it.").format(name=name)
            )
        return self.players[name.casefold()]

    def look_alike(self, name: str) -> str | None:
        """Returns the name on the roster that a reader would take this one for."""
        return self.players.get(name.casefold()) or self._by_appearance.get(appearance(name))

    @cached_property
    def _by_appearance(self) -> dict[str, str]:
        return {appearance(name): name for name in self.players.values()}

    def sorted_out(self, names: Iterable[str]) -> SortedOut:
        found, seen = SortedOut([], [], []), set[str]()
        for name in map(checked, names):
            group = (
                found.repeated
                if appearance(name) in seen
                else found.known
                if self.look_alike(name)
                else found.new
            )
            group.append(name)
            seen.add(appearance(name))
        return found

    def new_among(self, names: Iterable[str]) -> list[str]:
        new = self.sorted_out(names).new
        if (total := len(self.players) + len(new)) > MAX_ROSTER:
            raise UserError(
                _(
                    "That would make {total} players, and the roster holds {most_roster}."
                    " Nobody was added. Remove some who no longer come."
                ).format(total=total, most_roster=MAX_ROSTER)
            )
        return new

    def added(self, names: Iterable[str]) -> "Roster":
        new = {name.casefold(): name for name in names}
        return replace(self, players=new | self.players, removed=self.removed.difference(new))

    def without(self, name: str) -> "Roster":
        players = {key: each for key, each in self.players.items() if not same_name(each, name)}
        return replace(self, players=players, removed=self.removed | {name.casefold()})

    def renamed(self, name: str, to: str) -> "Roster":
        recent = dict.fromkeys(to.casefold() if same_name(key, name) else key for key in self.recent)
        return replace(self, players=self.without(name).players | {to.casefold(): to}, recent=tuple(recent))

    def after_match(self, names: Iterable[str]) -> "Roster":
        recent = dict.fromkeys([*(name.casefold() for name in names if name in self), *self.recent])
        return replace(self, recent=tuple(recent)[:MAX_RECENT])


def checked(typed: str) -> str:
    if same_name(name := tidied(typed), BOX_NAME):
        raise UserError(_("{name} is the box's own name. Add an initial.").format(name=BOX_NAME))
    if not is_name(name):
        raise UserError(_("{name} cannot be a name.").format(name=repr(name[:40])) + " " + name_rule())
    return name


def name_rule() -> str:
    return _("A name has 1 to {count} printable characters.").format(count=LONGEST_NAME)
