"""What the referee knows about the next roll, and about whatever reads the dice."""

from msgspec import Struct, field

from shutbox.games.shut.play.trust import Guess, Trust


class DiceInput(Struct, frozen=True):
    """What is known about the dice, and about whatever reads them."""

    choice: int | None = None  # How many dice the player has chosen to roll.
    reader_away: bool = False
    keys_allowed: bool = False  # Rolls may be keyed in while the reader is away.
    guess: Guess | None = None  # The reader's guess at a throw that it is not sure of.
    taken_guess: Guess | None = None  # The last roll, if it was the camera's reading.
    trust: Trust = field(default_factory=Trust)
