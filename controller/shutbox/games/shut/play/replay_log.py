"""The last finished turn and the turn in hand, roll by roll and flip by flip, to settle a dispute."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from shutbox.core.facts.common import Abandoned, Fact, Forfeited, Skipped
from shutbox.core.facts.shut import DieStrayed, Fouled, RollCorrected, Rolled, RollRefused, Scored
from shutbox.core.values import replace
from shutbox.rules.house import NO_TILES, Roll, Tiles
from shutbox.rules.seats import Player, PlayerId

MAX_MOMENTS = 150
MOST_REFUSALS_IN_A_ROW = 10

MomentKind = Literal["flip", "roll", "refusal", "foul", "correction", "stray die", "score"]


class Moment(Struct, frozen=True):
    """One step of a replay."""

    kind: MomentKind
    player: Player
    dice: Roll
    standing: Tiles
    flipped: Tiles = NO_TILES
    score: int = 0
    ends_turn: bool = False  # a score that has been corrected no longer does
    row: int = 1


class ReplayLog(Struct, frozen=True):
    """The steps of the last finished turn and of the turn in hand."""

    moments: tuple[Moment, ...] = ()

    def with_moment(self, moment: Moment) -> "ReplayLog":
        return ReplayLog((*self.moments, moment)[-MAX_MOMENTS:])

    def with_fact(self, fact: Fact, seen: Callable[[MomentKind, PlayerId], Moment]) -> "ReplayLog":
        """Adds the step for a fact.

        `seen` returns a step of that kind, with the player's row as it is now.
        """
        match fact:
            case Rolled(player, dice):
                return self.with_moment(replace(seen("roll", player), dice=tuple(dice)))
            case RollRefused(player, dice):
                moment = seen("refusal", player)
                return self._with_refusal(replace(moment, dice=tuple(dice) or moment.dice))
            case Fouled(player):
                return self.with_moment(seen("foul", player))
            case DieStrayed(player):
                return self.with_moment(seen("stray die", player))
            case RollCorrected(player, reopens_turn=reopens_turn):
                return (self._reopened() if reopens_turn else self).with_moment(seen("correction", player))
            case Scored(player, score, ending, left):
                moment = replace(seen("score", player), standing=frozenset(left), score=score, ends_turn=True)
                in_hand = self.moments[self._finished :]
                together = not in_hand and ending in ("shut box", "beaten", "stalled")  # with the one before
                return ReplayLog(self.moments if together else in_hand).with_moment(moment)
            case Skipped() | Forfeited() | Abandoned():  # the turn in hand will never be finished
                return ReplayLog(self.moments[: self._finished])
        return self

    def _with_refusal(self, refusal: Moment) -> "ReplayLog":
        """Keeps only the last of a long run of refusals, so that tapping ROLL cannot push a turn out."""
        run = self.moments[-MOST_REFUSALS_IN_A_ROW:]
        if len(run) == MOST_REFUSALS_IN_A_ROW and all(moment.kind == "refusal" for moment in run):
            return ReplayLog((*self.moments[: -len(run)], *run[1:], refusal))
        return self.with_moment(refusal)

    @property
    def _finished(self) -> int:
        """How many of the moments are of the finished turn."""
        return max((place for place, moment in enumerate(self.moments, 1) if moment.ends_turn), default=0)

    def _reopened(self) -> "ReplayLog":
        return ReplayLog(tuple(replace(moment, ends_turn=False) for moment in self.moments))
