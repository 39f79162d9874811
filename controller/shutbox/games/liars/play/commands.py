"""Everything that can be asked of Liar's Dice."""

from typing import Literal

from shutbox.core.commands import Command
from shutbox.games.liars.questions import Answer

Option = Literal["dice", "wild_ones", "spot_on", "aloud", "odds"]
RULES: tuple[Option, ...] = ("dice", "wild_ones", "spot_on")  # These cannot change during a match.


class LiarsCommand(Command, frozen=True):
    """A command for Liar's Dice."""


class BeginMatch(LiarsCommand, frozen=True):
    """Begins a match with the seated players."""


class BeginRound(LiarsCommand, frozen=True):
    """Begins the next round, once a result has been shown."""


class GiveAnswer(LiarsCommand, frozen=True):
    """Answers the question that the box is asking."""

    answer: Answer


class TakeBack(LiarsCommand, frozen=True):
    """Takes the last answer back."""


class SkipPlayer(LiarsCommand, frozen=True):
    """Puts the player in turn out of the match."""


class Forfeit(LiarsCommand, frozen=True):
    """Ends the match early, on behalf of the player in turn."""


class Abandon(LiarsCommand, frozen=True):
    """Clears away a match that was left behind."""


class SetPlayers(LiarsCommand, frozen=True):
    """Seats this many players, with the names from the settings."""

    count: int


class SeatPlayers(LiarsCommand, frozen=True):
    """Seats the players with these names."""

    names: tuple[str, ...]


class SetLiarsOption(LiarsCommand, frozen=True):
    """Changes one of the game's own options, which are kept in its state."""

    option: Option
    value: int
