"""Decides how dice came to lie where they do. They were thrown, unless a rule finds evidence of a hand."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct

from shutbox.core.events import Millis, Reason

PICKED_UP_MS = 400  # dice that are only pushed are seldom out of sight for this long
SAME_PLACE = 0.3  # Distances are in die edges.
TIPPED = 1.2  # A die moves no further than this by falling over.


class Evidence(Struct, frozen=True, kw_only=True):
    """Sums up what was seen of the dice that have just stopped. The defaults fit dice that simply appear."""

    interfered_with: bool = False  # A die was taken back or put there first, or the picture went dark.
    in_a_hand: bool = False  # A hand was on a die as it came to rest.
    all_in_a_hand: bool = False  # A hand was on every die as it came to rest.
    ran_free: bool = False  # The dice were seen moving with no hand on them.
    slid_in_later: bool = False  # One die moved long after the other had stopped, with a hand in view.
    placed_in_turn: bool = False  # Each die came to rest in a hand, one long after the other.
    other_faces: int = 0  # This counts sightings of a face that no die has now, or had before.
    same_faces: bool = False  # The dice show the same faces as dice that were lying in the tray.
    were_removed: bool = False  # The earlier dice's places were seen empty, with no hand in view.
    out_of_sight: Millis = 0  # This is the longest time with no trace of any die.
    moved: float = TIPPED  # This is the furthest that a die lies from an earlier one, in edges.

    @property
    def turned_over(self) -> bool:
        """Returns whether other faces were seen often enough to show that the dice tumbled.

        Dice that are carried in one by one are misread more often, so those need more sightings.
        """
        return self.other_faces >= (8 if self.placed_in_turn else 3)

    @property
    def rolled_there(self) -> bool:
        """Returns whether the dice ran free and showed another face on the way.

        A finger can make one glimpse look like another face, so dice that were all handled need two.
        """
        return self.ran_free and self.other_faces >= (2 if self.all_in_a_hand else 1)

    @property
    def stayed_in_the_tray(self) -> bool:
        """Returns whether the dice seem never to have left the tray."""
        is_brief = self.out_of_sight < PICKED_UP_MS * (2 if self.in_a_hand else 1)
        is_unmoved = self.moved < SAME_PLACE
        if self.were_removed:
            return is_unmoved and self.in_a_hand
        return is_brief or is_unmoved

    @property
    def may_have_stayed(self) -> bool:
        """Returns whether nothing shows that the dice left the tray or turned over."""
        was_away = self.out_of_sight > 2 * PICKED_UP_MS and self.ran_free
        return not (self.were_removed or self.other_faces or was_away)


class Rule(NamedTuple):
    """Says what to do with the dice when the evidence meets a condition."""

    name: Reason
    outcome: Literal["count", "ask", "ignore"]
    holds: Callable[[Evidence], bool]


# The first rule that holds decides what happens to the dice.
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
    """Returns the first of the `RULES` that holds."""
    return next(rule for rule in RULES if rule.holds(evidence))
