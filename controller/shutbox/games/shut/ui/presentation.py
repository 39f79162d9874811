"""What is only on show, and is not kept: a notice, the coach's hint, and the page between turns."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import DieStrayed, Refusal, RollCorrected, RollRefused
from shutbox.core.values import replace
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui.moments import BigMoment, Flourish, moment_of

Notice: TypeAlias = (
    Refusal | Literal["throw", "other_die", "other_die_or_hold", "mistaken", "corrected", "strayed"]
)

NOTICE_MS = 2500
BEAT_MS = 2500
MAX_BEATS = 72  # by then the idle screen is up


class Presentation(Struct, frozen=True):
    """What the display shows beyond the game's state."""

    notice: Notice | None = None
    notice_ends: Millis = NEVER
    hinting: bool = False
    beat: int = 0  # how often the page has changed since the last turn ended
    next_beat: Millis = NEVER
    asked_to_sign: bool = False
    moment: BigMoment | None = None  # of the turn that has just ended
    flourish: Flourish | None = None

    @classmethod
    def first(cls, state: State) -> "Presentation":
        return cls(next_beat=state.now + BEAT_MS if state.table.last else NEVER)

    @property
    def deadline(self) -> Millis:
        return min(self.notice_ends, self.next_beat, self.flourish.next_frame if self.flourish else NEVER)

    @property
    def is_tumbling(self) -> bool:
        return bool(self.flourish and self.flourish.tumbling)

    def calmed(self) -> "Presentation":
        return replace(self, flourish=None) if self.flourish else self

    def announcing(self, notice: Notice | None, now: Millis) -> "Presentation":
        return replace(self, notice=notice, notice_ends=now + NOTICE_MS if notice else NEVER)

    def after(self, before: State, state: State, facts: Sequence[Fact]) -> "Presentation":
        now, table = state.now, state.table
        shown = self if table.last is before.table.last else Presentation.first(state)
        moved_on = table.turn != before.table.turn
        if shown.notice and (moved_on or state.position != before.position or now >= shown.notice_ends):
            shown = shown.announcing(None, now)
        if shown.hinting and (moved_on or state.ruling.may_roll != before.ruling.may_roll):
            shown = replace(shown, hinting=False)  # a hint answers one question
        if now >= shown.next_beat:
            more = shown.beat + 1 < MAX_BEATS and not table.turn
            shown = replace(shown, beat=shown.beat + 1, next_beat=now + BEAT_MS if more else NEVER)
        for notice in filter(None, (_notice_of(fact, state) for fact in facts)):
            shown = shown.announcing(notice, now)
        moment = moment_of(before, state, facts)
        flourish = Flourish.of(facts, moment, now) or (shown.flourish and shown.flourish.at(now))
        if flourish is shown.flourish and not moment:
            return shown
        if shown.is_tumbling and shown.next_beat != NEVER and not (flourish and flourish.tumbling):
            shown = replace(shown, next_beat=now + BEAT_MS)  # the result has only now been seen
        return replace(shown, moment=moment or shown.moment, flourish=flourish)

    def invites_initials(self, state: State) -> bool:
        """Returns whether to ask for initials, which the display does once for each turn."""
        return state.may_sign and not self.asked_to_sign


def _notice_of(fact: Fact, state: State) -> Notice | None:
    match fact:
        case RollRefused(dice=[], reason="first_roll_stands") if state.may_correct:
            return "mistaken"
        case RollRefused(reason=reason):
            return reason
        case RollCorrected():
            return "corrected"
        case DieStrayed():
            return "strayed"
    return None
