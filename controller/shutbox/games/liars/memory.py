"""What Liar's Dice keeps through a power cut."""

from dataclasses import dataclass

from shutbox.games.liars.talk import Talk
from shutbox.rules.liars import LiarsRules


@dataclass(frozen=True)
class Agreement:
    players: tuple[str, ...]
    dice: int = 5
    wild_ones: bool = False
    spot_on: bool = False
    aloud: bool = False
    odds: bool = True

    @property
    def rules(self) -> LiarsRules:
        return LiarsRules(self.dice, self.wild_ones, self.spot_on)


@dataclass(frozen=True)
class LiarsMemory:
    agreed: Agreement
    settings: Agreement  # what the settings file said when this was saved
    talks: tuple[Talk, ...] = ()  # the latest last; the others are there to go back to
