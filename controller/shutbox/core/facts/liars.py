"""The facts of Liar's Dice."""

from typing import Any, Literal

from shutbox.core.facts.common import Fact, TurnEnded
from shutbox.rules.liars import Bid, Call

FACES = ("one", "two", "three", "four", "five", "six")


class BidMade(Fact, frozen=True):
    kind, decisive = "bid", True
    player: str
    count: int
    face: int


class DieLost(TurnEnded, frozen=True):
    """The end of a round. Its `player` is the loser."""

    ending: Literal["lost a die", "out"]
    bid: Bid
    bidder: str
    call: Call
    caller: str
    count: int
    loser: str

    def makes_sense(self) -> bool:
        return 1 <= self.bid.face <= len(FACES) and self.player == self.loser in (self.bidder, self.caller)

    def details(self) -> dict[str, Any]:
        """With a summary for `history`, which is in English whatever the panel speaks."""
        face = FACES[self.bid.face - 1] + ("" if self.bid.count == 1 else "es" if self.bid.face == 6 else "s")
        summary = (
            f"{self.bidder} bid {self.bid.count} {face}, {self.caller} called {self.call}, found {self.count}"
        )
        return {"player": self.player, "ending": self.ending, "summary": summary} | super().details()


class TakenBack(Fact, frozen=True):
    kind, decisive = "correction", True
    reopens_turn: bool
