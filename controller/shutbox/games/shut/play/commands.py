"""Everything that can be asked of Shut the Box."""

from typing import Any

from shutbox.core import commands
from shutbox.core.events import Leaderboard
from shutbox.core.facts.league import MatchVoided, PlayerRenamed
from shutbox.core.facts.shut import Thrower
from shutbox.games.shut.play.state import LeagueNews
from shutbox.rules.house import Roll, Rules, Tiles
from shutbox.rules.match import FormatId, Term
from shutbox.rules.presets import PresetId
from shutbox.rules.seats import Player, Skill


class Command(commands.Command, frozen=True):
    """One of this game's."""


class PassTime(Command, frozen=True):
    """A deadline has come."""


class WalkOff(Command, frozen=True):
    """Nobody is at the box."""


class SensorCommand(Command, frozen=True):
    """One that bears on where a row's tiles are taken to be."""

    row: int


class SenseTiles(SensorCommand, frozen=True):
    standing: Tiles


class FlipByButton(SensorCommand, frozen=True):
    tile: int


class SwitchSensor(SensorCommand, frozen=True):
    """From its sensor to the button, or back."""

    tile: int


class NoteChatter(SensorCommand, frozen=True):
    tile: int
    chatters: bool


class NoteRow(SensorCommand, frozen=True):
    away: bool


class ChangeRow(Command, frozen=True):
    player: Player
    row: int


class DiceCommand(Command, frozen=True):
    """One that bears on the roll."""


class Throw(DiceCommand, frozen=True):
    """With no dice, it asks to key some in when none are due."""

    roll: Roll
    by: Thrower


class BeginThrow(DiceCommand, frozen=True):
    """The dice are moving, so the move that is down is final."""


class DoubtThrow(DiceCommand, frozen=True): ...


class ReadThrow(DiceCommand, frozen=True):
    """It counts if the camera is trusted so far, and is otherwise a guess."""

    roll: Roll
    confidence: float


class RejectGuess(DiceCommand, frozen=True): ...


class ChooseDice(DiceCommand, frozen=True):
    count: int


class NoteReader(DiceCommand, frozen=True):
    away: bool


class AllowKeys(DiceCommand, frozen=True):
    """The buttons may stand in for a reader that is away, until it is back."""


class CorrectRoll(DiceCommand, frozen=True):
    """The last roll that counted was really this, or a stray die if it is None."""

    roll: Roll | None


class CallStrayDie(DiceCommand, frozen=True):
    """On a throw that has not counted."""


class GiveUpTurn(Command, frozen=True): ...


class SkipPlayer(Command, frozen=True): ...


class Forfeit(Command, frozen=True): ...


class Abandon(Command, frozen=True):
    """Clear away a match that was left behind."""


class SetupCommand(Command, frozen=True):
    """One that is obeyed only between matches."""


class SetPlayers(SetupCommand, frozen=True):
    count: int


class SeatPlayers(SetupCommand, frozen=True):
    names: tuple[str, ...]


class SetAgreed(SetupCommand, frozen=True):
    rules: dict[str, Any]  # as they are recorded


class SetOpponent(SetupCommand, frozen=True):
    skill: Skill


class SetPreset(SetupCommand, frozen=True):
    preset: PresetId


class SetFormat(SetupCommand, frozen=True):
    format: FormatId


class SetTerm(SetupCommand, frozen=True):
    term: Term
    value: int


class SetRules(SetupCommand, frozen=True):
    rules: Rules


class SetHandicap(SetupCommand, frozen=True):
    player: Player
    start_shut: tuple[int, ...]


class SetCoach(SetupCommand, frozen=True):
    coach: bool


class RestorePreset(SetupCommand, frozen=True):
    """Its format and stakes."""


class ClearChips(SetupCommand, frozen=True): ...


class BeginDay(SetupCommand, frozen=True): ...


class NoteLeaderboard(Command, frozen=True):
    leaderboard: Leaderboard


class SignScore(Command, frozen=True):
    initials: str
    turn: int | None = None  # its id, unless it is the latest


class OfferName(Command, frozen=True):
    """A visitor's name for a turn, which is shown only if the host approves it."""

    name: str
    turn: int


class ReviewName(Command, frozen=True):
    turn: int
    approved: bool


class RemoveInitials(Command, frozen=True):
    fact: int


class NoteLeague(Command, frozen=True):
    news: LeagueNews


class MakeRollFinal(Command, frozen=True):
    """The league has acted on its result, so it can no longer be corrected."""


class Amend(Command, frozen=True):
    fact: PlayerRenamed | MatchVoided
