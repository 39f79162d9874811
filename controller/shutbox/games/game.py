"""What the shell needs of a game."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Protocol, TypeAlias

from shutbox.core.batches import Snapshot
from shutbox.core.commands import Command
from shutbox.core.errors import UserError
from shutbox.core.events import Event, Health, Millis
from shutbox.core.facts.common import Fact
from shutbox.core.language import _
from shutbox.display.activity import Activity, Effect, Effects, View
from shutbox.display.menu import Item
from shutbox.rules.presets import CLASSIC, Preset

Roster: TypeAlias = Callable[[], Sequence[str]]  # those who have played lately come first


class Organiser(Protocol):
    """What the shell needs of the league."""

    def takes(self, command: Command) -> bool: ...
    def check(self, command: Command) -> None: ...

    def submit(self, command: Command, now: Millis) -> Effects: ...

    def follow(self, effects: Iterable[Effect], now: Millis) -> Effects: ...
    def note(self, fact: Fact) -> Fact: ...


class Demonstration(Protocol):
    """A game that plays itself."""

    def beat(self, now: Millis) -> None: ...
    def view(self, now: Millis) -> View: ...
    def public_state(self) -> dict[str, Any]: ...


class Game(Activity):
    """The activity at the bottom of the stack. `handle` turns events into commands, for `submit` to obey."""

    id: ClassVar[str]
    title: ClassVar[str]
    abandon: ClassVar[Command]
    takes: ClassVar[type[Command]]

    @abstractmethod
    def submit(self, command: Command, now: Millis) -> Effects: ...

    def check(self, command: Command) -> None:
        """Raises an error that says why it would not be obeyed, for whoever asked from a phone."""
        if not isinstance(command, self.takes):
            raise UserError(_("The box is playing {game}. Change the game first.").format(game=_(self.title)))

    @abstractmethod
    def is_open(self, command: Command) -> bool:
        """Whether anyone may give it on a locked box."""

    @abstractmethod
    def menu(self) -> Iterable[Item]: ...

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    @abstractmethod
    def public_state(self) -> dict[str, Any]:
        """The JSON for outside programs and the pages. Nothing in the box reads it."""

    @property
    @abstractmethod
    def in_play(self) -> bool:
        """Whether a match has begun and is not over."""

    @property
    def preset(self) -> Preset:
        return CLASSIC

    @property
    def row(self) -> int:
        """The one in play."""
        return 1

    @property
    def leaderboard_key(self) -> str | None:
        """Of the high scores that it wants to hear about."""
        return None

    @property
    def faults(self) -> Iterable[Health]:
        """Those that only the game can tell."""
        return ()

    @property
    def tiles_are_in_order(self) -> bool:
        """Whether they stand as someone who is playing on would have them."""
        return False

    @property
    def teasers(self) -> list[tuple[str, str]]:
        """To stop a passer-by, in two lines each."""
        return []

    def demonstration(self, now: Millis) -> Demonstration | None:
        return None

    def handle_unseen(self, event: Event, now: Millis) -> None:
        """With nothing heard, shown or recorded."""
        for effect in self.handle(event, now):
            if isinstance(effect, Command):
                list(self.submit(effect, now))
