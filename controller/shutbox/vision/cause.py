"""Decides how dice came to lie where they do. They were thrown, unless a rule finds evidence of a hand."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct

from shutbox.core.events import Millis, Reason

PICKED_UP_MS = 400  # dice that are only pushed are seldom out of sight for this long
SAME_PLACE = 0.3  # edges
TIPPED = 1.2  # edges, which is as far as a die gets by falling over


class Evidence(Struct, frozen=True, kw_only=True):
    """What has been seen of the dice that have just stopped. The defaults are for dice that simply appear."""

    interfered_with: bool = False  # one was taken back, or put there first, or the picture went dark
    in_a_hand: bool = False  # a hand was on one as it came to rest
    all_in_a_hand: bool = False  # and on every one
    ran_free: bool = False  # they were seen moving, with no hand on them
    slid_in_later: bool = False  # one was still moving long after the other had stopped, with a hand about
    placed_in_turn: bool = False  # each came to rest in a hand, one long after the other
    other_faces: int = 0  # sightings of a face that none of them has now, or had before
    same_faces: bool = False  # as dice that were lying in the tray
    were_removed: bool = False  # the places of those dice were seen empty, with no hand in view
    out_of_sight: Millis = 0  # the longest time with no trace of them
    moved: float = TIPPED  # in edges, at most, from a die that was lying in the tray

    @property
    def turned_over(self) -> bool:
        """Dice that are carried in one by one are misread more often, so those need more sightings."""
        return self.other_faces >= (8 if self.placed_in_turn else 3)

    @property
    def rolled_there(self) -> bool:
        """A finger can make one glimpse look like another face, so dice that were all handled need two."""
        return self.ran_free and self.other_faces >= (2 if self.all_in_a_hand else 1)

    @property
    def stayed_in_the_tray(self) -> bool:
        is_brief = self.out_of_sight < PICKED_UP_MS * (2 if self.in_a_hand else 1)
        is_unmoved = self.moved < SAME_PLACE
        return is_unmoved and self.in_a_hand if self.were_removed else is_brief or is_unmoved

    @property
    def may_have_stayed(self) -> bool:
        was_away = self.out_of_sight > 2 * PICKED_UP_MS and self.ran_free
        return not (self.were_removed or self.other_faces or was_away)


class Rule(NamedTuple):
    """A name, what to do with the dice, and when."""

    name: Reason
    outcome: Literal["count", "ask", "ignore"]
    holds: Callable[[Evidence], bool]


# The first that holds decides.
RULES = (
    Rule("tumbled", "count", lambda seen: seen.turned_over and not seen.interfered_with),
    Rule("pushed", "ignore", lambda seen: seen.same_faces and seen.stayed_in_the_tray),
    Rule("interfered with", "ask", lambda seen: seen.interfered_with),
    Rule("perhaps pushed", "ask", lambda seen: seen.same_faces and seen.may_have_stayed),
    Rule("set down", "ask", lambda seen: seen.in_a_hand and (seen.placed_in_turn or not seen.rolled_there)),
    Rule("set down in turn", "ask", lambda seen: seen.slid_in_later and seen.other_faces < 2),
    Rule(
        "tipped over",
        "ask",
        lambda seen: seen.moved < TIPPED and seen.stayed_in_the_tray and not seen.ran_free,
    ),
    Rule("arrived", "count", lambda seen: True),
)


def rule_for(evidence: Evidence) -> Rule:
    return next(rule for rule in RULES if rule.holds(evidence))
