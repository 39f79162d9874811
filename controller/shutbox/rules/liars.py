"""Liar's Dice: which bids may be made, who loses a die, and the chance that a bid holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Literal

from shutbox.rules.house import FACES, RulesError
from shutbox.rules.seats import Player

Call = Literal["liar", "spot on"]

MAX_UNSEEN = 1000


@dataclass(frozen=True)
class LiarsRules:
    """The house rules of Liar's Dice."""

    dice: int = 5
    wild_ones: bool = False
    spot_on: bool = False


@dataclass(frozen=True, order=True)
class Bid:
    """A claim that at least `count` dice show `face`. A higher bid has more dice, or a higher face."""

    count: int
    face: int


@dataclass(frozen=True)
class Round:
    """A round of Liar's Dice as it stands."""

    rules: LiarsRules
    cups: dict[Player, int]  # How many dice each player has, in seating order.
    player: Player
    bid: Bid | None = None
    bidder: Player | None = None
    ones_bid: bool = False

    @classmethod
    def first(cls, rules: LiarsRules, players: Sequence[Player]) -> "Round":
        return cls(rules, dict.fromkeys(players, rules.dice), players[0])

    @property
    def dice(self) -> int:
        return sum(self.cups.values())

    @property
    def still_in(self) -> list[Player]:
        return [player for player, dice in self.cups.items() if dice]

    @property
    def winner(self) -> Player | None:
        if len(self.still_in) == 1:
            return self.still_in[0]
        return None

    @property
    def ones_are_wild(self) -> bool:
        return self.rules.wild_ones and not self.ones_bid

    @property
    def calls(self) -> tuple[Call, ...]:
        """The calls that the player in turn may make."""
        if self.bid is None:
            return ()
        if self.rules.spot_on:
            return ("liar", "spot on")
        return ("liar",)

    @property
    def chance(self) -> float | None:
        """The chance that the standing bid holds, to someone who has seen under no cup."""
        if self.bid:
            return bid_chance(self.bid.count, self.dice, self.ones_are_wild)
        return None

    def raises(self) -> list[Bid]:
        """Returns every bid that the player in turn may make, lowest first."""
        bids = (Bid(count, face) for count in range(1, self.dice + 1) for face in FACES)
        return [bid for bid in bids if self.bid is None or bid > self.bid]

    def raised(self, bid: Bid) -> "Round":
        """Returns the round after the player in turn has made this bid."""
        if bid not in self.raises():
            raise RulesError(f"{bid} is no raise. Bid more dice, or as many of a higher face.")
        ones_bid = self.ones_bid or bid.face == 1
        return replace(self, player=self.after(self.player), bid=bid, bidder=self.player, ones_bid=ones_bid)

    def loser(self, call: Call, count: int) -> Player:
        """Returns who loses a die, when the player in turn has called and `count` dice match the bid."""
        if self.bid is None or self.bidder is None or call not in self.calls:
            raise RulesError(f'"{call}" cannot be called now. Make a bid.')
        call_is_right = count < self.bid.count if call == "liar" else count == self.bid.count
        if call_is_right:
            return self.bidder
        return self.player

    def lost_by(self, loser: Player, dice: int = 1) -> "Round":
        """Returns the next round, in which the loser has fewer dice and opens if they have any left."""
        table = Round(self.rules, self.cups | {loser: self.cups[loser] - dice}, loser)
        if table.cups[loser]:
            return table
        return replace(table, player=table.after(loser))

    def after(self, player: Player) -> Player:
        """Returns the next player round the table who still has dice."""
        seats = list(self.cups)
        place = seats.index(player) + 1
        return next(seat for seat in seats[place:] + seats[:place] if self.cups[seat])


def bid_chance(need: int, unseen: int, wild: bool = False) -> float:
    """Returns the chance that at least `need` of the `unseen` dice show a given face.

    With `wild`, ones count as that face too.

    >>> round(bid_chance(need=3, unseen=10), 3), round(bid_chance(need=3, unseen=10, wild=True), 3)
    (0.225, 0.701)
    """
    if not 0 <= unseen <= MAX_UNSEEN:
        raise RulesError(f"There cannot be {unseen} unseen dice. Give 0 to {MAX_UNSEEN}.")
    matching = 2 if wild else 1
    ways: int = sum(
        comb(unseen, n) * matching**n * (6 - matching) ** (unseen - n)
        for n in range(max(need, 0), unseen + 1)
    )
    throws: int = 6**unseen
    return ways / throws
