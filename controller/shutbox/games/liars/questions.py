"""What Liar's Dice can ask, what the answers can be, and what the cups can show."""

from typing import Literal, TypeAlias

from msgspec import Struct

from shutbox.rules.liars import Bid, Call
from shutbox.rules.seats import Player

Question = Literal["who", "count", "face", "ones", "call", "reveal", "result"]
Answer: TypeAlias = int | Player | Call | Literal["no", "yes"]


class Showdown(Struct, frozen=True):
    """What was found under the cups."""

    bid: Bid
    bidder: Player
    call: Call
    caller: Player
    count: int
    loser: Player
