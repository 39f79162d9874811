"""What the box sends to its records."""

from typing import ClassVar, Protocol, Self

from msgspec import Struct, field

from shutbox.core.facts.common import Fact


class Snapshot(Protocol):
    """A frozen value that lets play resume after a power cut."""

    name: ClassVar[str]
    version: ClassVar[int]  # This is the version of the stored form.

    def encode(self) -> bytes: ...

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        """Decodes the stored form of this version or any earlier one."""


class LeaderboardQuery(Struct, frozen=True):
    """Asks the store for the leaderboard of one set of rules."""

    key: str
    today: str | None = None  # if the box knows the date


class Batch(Struct, frozen=True):
    """Facts and snapshots that are saved all together or not at all."""

    number: int
    facts: tuple[tuple[str, Fact], ...] = ()  # each with its game
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    leaderboard: LeaderboardQuery | None = None  # The store answers this after it has written the batch.
