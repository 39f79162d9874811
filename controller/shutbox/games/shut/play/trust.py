"""How far the camera is believed on this tray, learnt from what players confirm and correct."""

from msgspec import Struct

from shutbox.core.events import USUAL_CONFIDENCE
from shutbox.rules.house import Roll

BARS = (0.5, 0.6, 0.7, USUAL_CONFIDENCE, 0.9, 0.97, 0.995)
STREAK = 20


class Guess(Struct, frozen=True):
    """What a reader made of a throw. The roll is empty if it could not say."""

    roll: Roll = ()
    confidence: float = 0
    by_camera: bool = False
    stands: bool = False  # The dice were thrown, so they may not be thrown again.


class Trust(Struct, frozen=True):
    """The confidence that a camera's reading needs in order to count without a question."""

    bar: float = USUAL_CONFIDENCE  # A reading that is more confident than this counts without asking.
    streak: int = 0  # How many guesses in a row were right, and would have cleared the next bar down.

    def believes(self, guess: Guess) -> bool:
        return guess.confidence > self.bar

    def after_asking(self, guess: Guess, was_right: bool) -> "Trust":
        """Counts a guess that the players have judged. A long streak of right ones lowers the bar."""
        lower = max((bar for bar in BARS if bar < self.bar), default=None)
        if lower is None or guess.confidence <= lower:
            return self
        streak = self.streak + 1 if was_right else 0
        if streak >= STREAK:
            return Trust(lower)
        return Trust(self.bar, streak)

    def after_mistake(self, guess: Guess) -> "Trust":
        """Raises the bar by one step after a wrong reading, unless no bar would have caught it."""
        raises = self.bar < guess.confidence <= BARS[-1]
        if raises:
            return Trust(min(bar for bar in BARS if bar > self.bar))
        return Trust(self.bar)
