"""What Liar's Dice has on show besides its state. None of it outlasts a power cut."""

from msgspec import Struct

from shutbox.core.events import Millis


class Presentation(Struct, frozen=True):
    """Which answer is lit, and when there was last something to announce."""

    lit_answer: int = 0
    news_at: Millis | None = None
