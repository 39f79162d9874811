"""What is only on show, and is not kept: a notice, the coach's hint, and the page between turns."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.common import Fact, Skipped
from shutbox.core.facts.shut import (
    DieStrayed,
    Fouled,
    RefusalReason,
    RollCorrected,
    Rolled,
    RollRefused,
    Scored,
)
from shutbox.core.values import replace
from shutbox.games.description import Highlight
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui.description import News
from shutbox.games.shut.ui.highlights import Flourish, highlight_of
from shutbox.rules.verdict import Verdict

Notice: TypeAlias = (
    RefusalReason | Literal["throw", "other_die", "other_die_or_hold", "mistaken", "corrected", "strayed"]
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
    highlight: Highlight | None = None  # of the turn that has just ended
    fouled_rows: frozenset[int] = frozenset()  # those with a foul that has been counted since the start
    news: News | None = None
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
        fouled = state.fouled_rows & {
            *self.fouled_rows,
            *(each.row for each in facts if isinstance(each, Fouled)),
        }
        news = _news_of(before, state, facts)
        shown = replace(shown, fouled_rows=fouled, news=news or shown.news)
        highlight = highlight_of(before, state, facts)
        flourish = Flourish.of(facts, highlight, now) or (shown.flourish and shown.flourish.at(now))
        if flourish is shown.flourish and not highlight:
            return shown
        if shown.is_tumbling and shown.next_beat != NEVER and not (flourish and flourish.tumbling):
            shown = replace(shown, next_beat=now + BEAT_MS)  # the result has only now been seen
        return replace(shown, highlight=highlight or shown.highlight, flourish=flourish)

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


def _news_of(before: State, state: State, facts: Sequence[Fact]) -> News | None:
    """Returns the last thing in a change that is worth announcing, if there is one."""
    for fact in reversed(facts):
        match fact:
            case Scored() | Skipped():
                return News("turn", state.now)
            case Rolled():
                return News("roll", state.now)
            case Fouled():
                return News("foul", state.now)
    if state.ruling.verdict == Verdict.LEGAL and state.position != before.position:
        return News("legal", state.now)
    was_called_already = before.is_calling and before.league.call == state.league.call
    if state.is_calling and not was_called_already:
        return News("call", state.now)
    return None
