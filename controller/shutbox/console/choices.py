"""What has been chosen on the box itself, outside any game."""

from dataclasses import dataclass

from shutbox.events import Button


@dataclass(frozen=True)
class Choices:
    muted: bool = False
    code: tuple[Button, ...] = ()
    always_locked: bool = False
    game: str | None = None
