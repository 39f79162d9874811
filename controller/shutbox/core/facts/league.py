"""The facts of the roster, cups and seasons."""

from typing import Any

from shutbox.core.facts.common import Fact
from shutbox.rules.seats import PlayerId

GAME = "league"  # The league's facts have this in the records' `game` column.


class LeagueFact(Fact, frozen=True):
    """A fact that belongs to the league, and to neither game."""

    decisive = True


class PlayersNamed(LeagueFact, frozen=True):
    """Gives ids their names. It is stored in the `players` table, so that no fact holds a name."""

    kind, decisive = "players named", False

    names: dict[PlayerId, str]


class PlayersAdded(LeagueFact, frozen=True, rename={"players": "names"}):
    """These players have joined the roster."""

    kind = "players added"

    players: list[PlayerId]


class PlayersImported(PlayersAdded, frozen=True):
    """`shutbox players` has added these players. It is the only fact that another process writes."""

    kind = "players imported"


class PlayerMerged(LeagueFact, frozen=True, rename={"player": "name", "into": "to"}):
    """Everything of one player's now belongs to another.

    A rename is recorded in the same way: the old name is given a new id, which is merged into the player.
    """

    kind = "player renamed"

    player: PlayerId
    into: PlayerId


class PlayerRemoved(LeagueFact, frozen=True, rename={"player": "name"}):
    """A player has left the roster. Their results stay."""

    kind = "player removed"

    player: PlayerId


class SeasonBegun(LeagueFact, frozen=True):
    """A season has begun, under these rules."""

    kind = "season"
    season: int
    name: str
    rules: dict[str, Any]


class SeasonEnded(LeagueFact, frozen=True):
    """A season has ended."""

    kind = "season ended"
    season: int


class CupDrawn(LeagueFact, frozen=True):
    """A cup has been drawn, under these rules."""

    kind = "cup"
    cup: int
    name: str
    rules: dict[str, Any]
    draw: list[PlayerId | None]  # The players are in pairs, with None for a bye.

    def makes_sense(self) -> bool:
        return len(self.draw) > 1 and len(self.draw).bit_count() == 1


class CupFact(LeagueFact, frozen=True):
    """A fact about one cup."""

    cup: int


class CupPaused(CupFact, frozen=True):
    """The cup has been paused, or has been resumed."""

    kind = "cup paused"
    paused: bool


class CupCalledOff(CupFact, frozen=True):
    """The cup has been ended with no winner."""

    kind = "cup called off"


class TieWon(CupFact, frozen=True):
    """A cup match has been won, by play or by a walkover."""

    kind = "tie won"
    tie: int
    winner: PlayerId
    walkover: bool


class TieReopened(CupFact, frozen=True):
    """A cup match no longer has a winner."""

    kind = "tie reopened"
    tie: int


class MatchVoided(LeagueFact, frozen=True):
    """A match no longer counts, and its chips have gone back."""

    kind = "void"
    match: int  # The id of the match's first fact.
    reason: str
    turns: list[int]  # The ids of the match's turns.
    refund: dict[PlayerId, int]  # The chips that each player got back, or gave back.
