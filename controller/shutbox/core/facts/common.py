"""The facts that are not particular to one game."""

from typing import Any, ClassVar

from msgspec import Struct, to_builtins

from shutbox.rules.seats import Skill


class Fact(Struct, frozen=True):
    """Something that has happened. None is ever rewritten: a later fact amends an earlier one."""

    kind: ClassVar[str]
    decisive: ClassVar[bool] = False  # the panel keeps it back until it has been saved

    def makes_sense(self) -> bool:
        """Beyond its fields' types. It is asked of facts that are read back."""
        return True

    def details(self) -> dict[str, Any]:
        """As it is stored."""
        details: dict[str, Any] = to_builtins(self)
        return details


class MatchBegun(Fact, frozen=True, omit_defaults=True):
    kind = "match"
    players: list[str]
    rules: dict[str, Any]
    rows: list[int] | None = None  # each player's, in Shut the Box
    handicaps: dict[str, list[int]] | None = None
    opponent: Skill | None = None  # if the last player is the box
    date: str | None = None  # local, in ISO 8601, if a phone has told the box
    season: int | None = None  # that it counts for
    cup: int | None = None
    tie: int | None = None

    @property
    def people(self) -> list[str]:
        return self.players[:-1] if self.opponent else self.players


class TurnEnded(Fact, frozen=True):
    """Each game has its own, with more to say."""

    kind, decisive = "turn", True
    player: str


class Skipped(Fact, frozen=True):
    kind, decisive = "skip", True
    player: str


class Forfeited(Fact, frozen=True):
    kind, decisive = "forfeit", True
    player: str


class Abandoned(Fact, frozen=True):
    """A match that was left behind has been cleared away, and nobody is to blame."""

    kind, decisive = "abandoned", True


class MatchEnded(Fact, frozen=True, omit_defaults=True):
    kind = "result"
    winners: list[str]
    chips: dict[str, int] | None = None


class FaultFound(Fact, frozen=True):
    kind = "fault"
    part: str
    trouble: str


class CodeRemoved(Fact, frozen=True):
    """With the three buttons."""

    kind, decisive = "code removed", True


class ResetSeen(Fact, frozen=True):
    """Staff know that the code was removed with the three buttons."""

    kind = "reset seen"


class CodeSet(Fact, frozen=True):
    """The code itself is never a fact."""

    kind = "code set"
    removed: bool


class CodeRefused(Fact, frozen=True):
    """It is decisive, so that pulling the plug cannot take a guess back."""

    kind, decisive = "wrong code", True


class PhoneAsked(Fact, frozen=True):
    """A paired phone made this change. Any facts that say more follow it."""

    kind = "phone"
    phone: str
    change: str


class MatchesLost(Fact, frozen=True, omit_defaults=True):
    """Stands in the place of whole matches that were dropped while the card was full."""

    kind = "matches lost"
    count: int
    chips: dict[str, int] | None = None  # as they stood afterwards


class Erased(Fact, frozen=True):
    """In the place of initials that were removed."""

    kind = "erased"


class Lost(Fact, frozen=True):
    """In the place of a fact that was damaged, and was in no backup."""

    kind = "lost"
