"""Stakes, counted in chips. What the players hold and the pool always add up to zero."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from shutbox.rules.seats import Player, PlayerId


@dataclass(frozen=True)
class Purse:
    """What each player has won or lost."""

    chips: dict[Player, int] = field(default_factory=dict)

    @property
    def pool(self) -> int:
        """The chips that have been staked and not yet won."""
        # The pool is derived, so that no chip can be lost or made.
        return -sum(self.chips.values())

    def of(self, player: Player) -> int:
        """Returns what a player has won, which is negative if they have lost."""
        return self.chips.get(player, 0)

    def by_name(self) -> dict[str, int]:
        return {player.name: count for player, count in self.chips.items()}

    def by_id(self) -> dict[PlayerId, int]:
        return {player.id: count for player, count in self.chips.items()}

    def paid_in(self, players: Iterable[Player], amount: int) -> "Purse":
        """Returns the purse after each of these players has put `amount` into the pool."""
        return Purse(self.chips | {player: self.of(player) - amount for player in players if amount})

    def paid(self, payer: Player, payee: Player, amount: int) -> "Purse":
        """Returns the purse after one player has paid another."""
        return self.paid_in([payer], amount).paid_in([payee], -amount)

    def pool_taken(self, winner: Player) -> "Purse":
        """Returns the purse after the winner has taken the whole pool."""
        return self.paid_in([winner], -self.pool)
