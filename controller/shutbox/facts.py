"""What the box hands to its records, and what it gets back."""

from dataclasses import dataclass, field
from typing import Any

PLACES = 8  # on a high-score board


@dataclass(frozen=True)
class Record:
    """A fact. Nothing is ever rewritten: a later fact amends an earlier one."""

    kind: str
    details: dict[str, Any]
    decisive: bool = False  # the panel keeps it back until the store has answered
    board: str | None = None  # the high scores that its `score` competes in
    amends: str | None = None  # the kind of fact whose latest it amends


@dataclass(frozen=True)
class Batch:
    """Saved all together or not at all."""

    number: int
    facts: tuple[tuple[str, Record], ...] = ()  # each with its game
    snapshots: dict[str, object] = field(default_factory=dict)
    board: str | None = None  # whose high scores to report afterwards


@dataclass(frozen=True)
class HighScore:
    fact: int
    name: str
    score: int
    signed: bool = False
    latest: bool = False  # made by the last turn played
