"""Stakes, counted in chips. What the players hold and the pool always add up to zero."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Purse:
    chips: dict[str, int] = field(default_factory=dict)

    @property
    def pool(self) -> int:
        # Derived, so that no chip can be lost or minted.
        return -sum(self.chips.values())

    def of(self, player: str) -> int:
        return self.chips.get(player, 0)

    def paid_in(self, players: Iterable[str], amount: int) -> "Purse":
        return Purse(self.chips | {player: self.of(player) - amount for player in players if amount})

    def paid(self, payer: str, payee: str, amount: int) -> "Purse":
        return self.paid_in([payer], amount).paid_in([payee], -amount)

    def pool_taken(self, winner: str) -> "Purse":
        return self.paid_in([winner], -self.pool)
