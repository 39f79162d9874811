"""One description of the moment, for both games.

The display, large mode, the television and the caller only lay it out, so they cannot disagree.
"""

from typing import Any, Literal, TypeAlias

from msgspec import Struct, to_builtins

from shutbox.core.events import Millis
from shutbox.core.language import _
from shutbox.rules.house import Roll

Prompt: TypeAlias = Literal[
    "roll",
    "choose dice",  # a roll is due, of one die or two
    "key in",  # a throw has been doubted, or tiles have been shut for one, and it has not been keyed in
    "move",
    "foul",  # a foul has been counted, and must be put right
    "fix",  # tiles are wrong, and nobody has been blamed
    "reset",  # the tiles must be opened for the next turn
    "accept",  # the computer opponent is waiting until a keyed roll has been accepted
    "watch",  # the computer opponent, or the demonstration, is playing
    "answer",  # Liar's Dice is asking a question
]
Highlight: TypeAlias = Literal["shut_box", "new_leader", "near_miss"]
Tune: TypeAlias = Highlight | Literal["legal", "foul", "over", "win"]


class Line(Struct, frozen=True):
    """One player's line in the standings."""

    id: str
    name: str
    score: int | None  # or dice left. It is None until they have a score that counts
    status: Literal["in", "out", "left"] = "in"
    fouls: int = 0
    chips: int | None = None  # None when no chips are in use
    won_by_shutting: bool = False  # They have won by shutting the box, and not by their score.


class LastTurn(Struct, frozen=True):
    """The turn or round that has just ended."""

    player: str
    ending: str
    score: int | None = None  # None for a player who left, and in Liar's Dice
    dice: Roll = ()  # the roll that ended it, if one did
    by_computer: bool = False
    better_than: int | None = None  # the percentage of other turns that it beat


class LastRoll(Struct, frozen=True):
    """The number that would shut the box, and the chance of rolling it."""

    number: int
    chance: float


class Description(Struct, frozen=True, kw_only=True):
    """Who acts, what they must do, what has just happened, and who leads or has won.

    Names are as they should be shown, in the box's language.
    """

    actor: str  # once a match is over, whoever would begin the next
    prompt: Prompt
    standings: tuple[Line, ...]
    is_over: bool = False
    score: int | None = None  # of the actor's turn so far
    dice: Roll = ()  # the latest roll
    dice_of: str | None = None  # who threw it
    needs: LastRoll | None = None  # the actor's
    last: LastTurn | None = None
    highlight: Highlight | None = None
    fouling: tuple[str, ...] = ()  # the ids of the players who have a counted foul to put right
    leader: str | None = None
    tied_at: int | None = None  # the score that forced the round which is being played
    winners: tuple[str, ...] = ()
    champion: str | None = None  # if this match has won a cup
    pool: int = 0
    computer_tiles: tuple[int, ...] | None = None  # while they are worth showing


class Announcement(Struct, frozen=True):
    """Something for the television to play and say, once."""

    at: Millis  # which tells it from the one before
    words: str = ""
    tune: Tune | None = None
    banner: str = ""  # for a highlight


class Captions(Struct, frozen=True, kw_only=True):
    """The description in words, for the pages."""

    title: str
    tally: str
    headline: str
    hint: str
    note: str = ""  # a line that stands out, such as what the player needs
    dice_caption: str = ""
    standings_title: str
    odds_title: str
    chances: list[float] | None = None
    announcement: Announcement | None = None


def for_the_pages(description: Description, captions: Captions) -> dict[str, Any]:
    both: dict[str, Any] = to_builtins(description) | to_builtins(captions)
    return both


def title_of(moment: Description) -> str:
    """Returns who is to play, or who has won."""
    if not moment.is_over:
        return _("{player} to play").format(player=moment.actor)
    if moment.champion:
        return _("{} wins the cup!").format(moment.champion)
    if len(moment.winners) > 1:
        return _("{players} and {other} share the win!").format(
            players=", ".join(moment.winners[:-1]), other=moment.winners[-1]
        )
    return _("{player} wins!").format(player=moment.winners[0]) if moment.winners else _("Game over")
