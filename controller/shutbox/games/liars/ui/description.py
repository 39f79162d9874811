"""The description of a game of Liar's Dice. `describing.py` makes it, and every surface reads it."""

from shutbox.core.events import Millis
from shutbox.games.description import Description
from shutbox.games.liars.questions import Answer, Question, Showdown
from shutbox.rules.liars import Call, Round


class LiarsDescription(Description, frozen=True, kw_only=True):
    """Everything that the display, the television and the caller know of Liar's Dice."""

    round: Round
    asks: Question | None = None  # Nothing is asked before a match.
    answers: tuple[Answer, ...] = ()  # The one that ROLL would give comes first.
    call: Call | None = None  # The call that the cups are being lifted for.
    showdown: Showdown | None = None
    chance: float | None = None  # The chance that the bid holds, if the players have chosen to see it.
    news_at: Millis | None = None  # When the latest bid, call or result came.
