"""The facts of Liar's Dice."""

from typing import Any, Literal

from shutbox.core.facts.common import Fact, TurnEnded
from shutbox.rules.liars import Bid, Call
from shutbox.rules.seats import PlayerId

FACES = ("one", "two", "three", "four", "five", "six")
PLURALS = ("ones", "twos", "threes", "fours", "fives", "sixes")


class BidMade(Fact, frozen=True):
    """A player has bid that there are at least `count` dice of this face."""

    kind, decisive = "bid", True
    player: PlayerId
    count: int
    face: int


class DieLost(TurnEnded, frozen=True):
    """A round has ended, and `player` has lost a die."""

    ending: Literal["lost a die", "out"]
    bid: Bid
    bidder: PlayerId
    call: Call
    caller: PlayerId
    count: int
    loser: PlayerId

    def makes_sense(self) -> bool:
        loser_took_part = self.loser in (self.bidder, self.caller)
        return 1 <= self.bid.face <= len(FACES) and self.player == self.loser and loser_took_part

    def listed(self) -> dict[str, Any]:
        """Adds a summary, which is in English whatever the box's language."""
        names = FACES if self.bid.count == 1 else PLURALS
        face = names[self.bid.face - 1]
        summary = (
            f"{self.bidder} bid {self.bid.count} {face}, {self.caller} called {self.call}, found {self.count}"
        )
        return {"player": self.player, "ending": self.ending, "summary": summary} | self.details()


class TakenBack(Fact, frozen=True):
    """A bid, or the end of a round, has been taken back."""

    kind, decisive = "correction", True
    reopens_turn: bool
