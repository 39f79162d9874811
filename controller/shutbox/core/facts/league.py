"""The facts of the roster, cups and seasons. A player is known by the name that they had at the time."""

from typing import Any

from shutbox.core.facts.common import Fact

GAME = "league"  # in the records' `game` column


class LeagueFact(Fact, frozen=True):
    decisive = True


class PlayersAdded(LeagueFact, frozen=True):
    kind = "players added"
    names: list[str]


class PlayersImported(PlayersAdded, frozen=True):
    """By `shutbox players`. It is the one fact that a running box may find that it did not write."""

    kind = "players imported"


class PlayerRenamed(LeagueFact, frozen=True):
    """If `to` is another player, the two are merged."""

    kind = "player renamed"
    name: str
    to: str


class PlayerRemoved(LeagueFact, frozen=True):
    kind = "player removed"
    name: str


class SeasonBegun(LeagueFact, frozen=True):
    kind = "season"
    season: int
    name: str
    rules: dict[str, Any]


class SeasonEnded(LeagueFact, frozen=True):
    kind = "season ended"
    season: int


class CupDrawn(LeagueFact, frozen=True):
    kind = "cup"
    cup: int
    name: str
    rules: dict[str, Any]
    draw: list[str | None]  # in pairs, with None for a bye

    def makes_sense(self) -> bool:
        return len(self.draw) > 1 and len(self.draw).bit_count() == 1


class CupFact(LeagueFact, frozen=True):
    cup: int


class CupPaused(CupFact, frozen=True):
    kind = "cup paused"
    paused: bool


class CupCalledOff(CupFact, frozen=True):
    kind = "cup called off"


class TieWon(CupFact, frozen=True):
    kind = "tie won"
    tie: int
    winner: str
    walkover: bool


class TieReopened(CupFact, frozen=True):
    kind = "tie reopened"
    tie: int


class MatchVoided(LeagueFact, frozen=True):
    kind = "void"
    match: int  # the id of its first fact
    reason: str
    turns: list[int]  # their ids
    refund: dict[str, int]  # the chips that each player got back, or gave back
