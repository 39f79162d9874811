"""The facts of Shut the Box. Tiles are listed in rising order."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from shutbox.core.facts.common import Fact, TurnEnded
from shutbox.rules.house import StrayDie

Dice = Annotated[list[Annotated[int, Meta(ge=1, le=6)]], Meta(max_length=2)]
Tiles = list[Annotated[int, Meta(ge=1, le=12)]]
Thrower = Literal["box", "reader", "keys"]
# The camera was believed, or it asked and its guess stood, or it asked and something else was keyed in.
CameraOutcome = Literal["sure", "confirmed", "changed"]
Ending = Literal["dead roll", "shut box", "stray die", "given up", "left", "passed", "beaten", "stalled"]
Refusal = Literal["first_roll_stands", "tiles_first", "too_soon", "two_dice", "one_die"]


class Rolled(Fact, frozen=True, omit_defaults=True):
    kind, decisive = "roll", True
    player: str
    dice: Dice
    by: Thrower
    standing: Tiles
    row: int | None = None  # records from before 0.4 have none on a box of one row
    camera: CameraOutcome | None = None

    def makes_sense(self) -> bool:
        return bool(self.dice and self.standing)


class RollRefused(Fact, frozen=True):
    kind = "refusal"
    player: str
    dice: Dice
    reason: Refusal


class Moved(Fact, frozen=True):
    kind = "move"
    player: str
    shut: Tiles


class Fouled(Fact, frozen=True, omit_defaults=True):
    """`lift` and `shut` are the flips that would put it right."""

    kind = "foul"
    player: str
    lift: Tiles
    shut: Tiles
    row: int | None = None


class RowChanged(Fact, frozen=True):
    kind = "row"
    player: str
    row: int


class RollAndMove(Struct, frozen=True):
    dice: Dice
    shut: Tiles


class Scored(TurnEnded, frozen=True):
    score: int
    ending: Ending
    standing: Tiles
    plays: list[RollAndMove]
    leaderboard: str | None = None  # that it competes on, which is stored in a column of its own

    def makes_sense(self) -> bool:
        """The score must be one that some rule gives for the tiles."""
        left = self.standing
        return self.score in (sum(left), len(left)) or str(self.score) == "".join(map(str, left))

    def details(self) -> dict[str, Any]:
        return {key: value for key, value in super().details().items() if key != "leaderboard"}


class RollCorrected(Fact, frozen=True):
    """`dice` is None if it was really a stray die."""

    kind, decisive = "correction", True
    player: str
    was: Dice
    dice: Dice | None
    reopens_turn: bool


class DieStrayed(Fact, frozen=True):
    kind, decisive = "stray die", True
    player: str
    rule: StrayDie


class Signed(Fact, frozen=True, omit_defaults=True):
    kind = "initials"
    initials: str  # or a name that a visitor typed
    turn: int | None = None  # its id, unless it is the latest


class InitialsRemoved(Fact, frozen=True):
    kind = "initials removed"
    fact: int  # the turn's id


class ChipsCleared(Fact, frozen=True):
    kind, decisive = "chips cleared", True
    chips: dict[str, int]  # as they stood


class DayBegun(Fact, frozen=True):
    kind = "new day"
    day: int
