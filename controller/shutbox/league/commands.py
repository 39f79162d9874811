"""Everything that can be asked of the league. Only a paired phone asks."""

from shutbox.core import commands
from shutbox.core.facts.league import MatchVoided


class Command(commands.Command, frozen=True):
    """One of the league's."""


class RosterCommand(Command, frozen=True): ...


class AddPlayers(RosterCommand, frozen=True):
    names: list[str]


class RenamePlayer(RosterCommand, frozen=True):
    name: str
    to: str


class MergePlayers(RosterCommand, frozen=True):
    name: str
    into: str


class RemovePlayer(RosterCommand, frozen=True):
    name: str


class BeginSeason(Command, frozen=True):
    """Under the rules in force."""

    name: str


class EndSeason(Command, frozen=True):
    season: int


class DrawCup(Command, frozen=True):
    """Under the rules in force. The players have been shuffled."""

    name: str
    players: list[str]


class CupCommand(Command, frozen=True):
    """It names its cup, so that a page which is out of date changes no other."""

    cup: int


class PauseCup(CupCommand, frozen=True):
    paused: bool


class CallCupOff(CupCommand, frozen=True): ...


class GiveWalkover(CupCommand, frozen=True):
    tie: int
    winner: str


class UndoWalkover(CupCommand, frozen=True):
    tie: int


class VoidMatch(Command, frozen=True):
    void: MatchVoided
    decided: tuple[int, int] | None  # the cup and the tie, if it decided one
