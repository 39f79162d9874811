"""Everything that can be asked of Liar's Dice."""

from typing import Literal

from shutbox.core import commands
from shutbox.games.liars.play.prompt import Answer

Option = Literal["dice", "wild_ones", "spot_on", "aloud", "odds"]
RULES: tuple[Option, ...] = ("dice", "wild_ones", "spot_on")  # the options that cannot change in a match


class Command(commands.Command, frozen=True):
    """One of this game's."""


class BeginMatch(Command, frozen=True): ...


class BeginRound(Command, frozen=True): ...


class GiveAnswer(Command, frozen=True):
    answer: Answer


class TakeBack(Command, frozen=True): ...


class SkipPlayer(Command, frozen=True): ...


class Forfeit(Command, frozen=True): ...


class Abandon(Command, frozen=True):
    """Clear away a match that was left behind."""


class SetPlayers(Command, frozen=True):
    count: int


class SeatPlayers(Command, frozen=True):
    names: tuple[str, ...]


class SetOption(Command, frozen=True):
    option: Option
    value: int
