"""What the box hands to its records."""

from typing import ClassVar, Protocol, Self

from msgspec import Struct, field

from shutbox.core.facts.common import Fact


class Snapshot(Protocol):
    """A frozen value to carry on from after a power cut. It is stored in a form of its own."""

    name: ClassVar[str]
    version: ClassVar[int]  # of that form

    def encode(self) -> bytes: ...

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        """From this version or any earlier one."""


class Batch(Struct, frozen=True):
    """Saved all together or not at all."""

    number: int
    facts: tuple[tuple[str, Fact], ...] = ()  # each with its game
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    leaderboard: str | None = None  # whose high scores to report afterwards
