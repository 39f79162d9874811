"""How the dice came to lie where they do: thrown, pushed, or in some way that calls for a question."""

from enum import Enum, auto

from shutbox.vision.movement import KNOCK_MS, Movement, near_one_of
from shutbox.vision.tracks import REST_MS, Track, Tracker

PUSH_MS = 1000  # dice that are out of sight for longer were picked up
TIPPED = 1.2  # edges, which is as far as a die gets by falling over


class Cause(Enum):
    THROWN = auto()
    PUSHED = auto()
    UNCLEAR = auto()  # set down, perhaps, or thrown where a hand or a cup hid it


def cause_of(movement: Movement, tracker: Tracker) -> Cause:
    were = movement.as_they_were()
    same_faces = len(were) == len(tracker.new)
    if movement.interfered_with or movement.one_was_put_there:
        return Cause.PUSHED if same_faces and not movement.glimpses else Cause.UNCLEAR
    # Fingers that push a die hide some of its pips, and a knock smears them, which passes for another face.
    may_be_a_push = same_faces and (movement.all_at_hand or movement.longest_away < KNOCK_MS)
    if movement.other_faces >= (4 if may_be_a_push else 2) and not movement.slid:
        return Cause.THROWN
    return _of_same_faces(movement, tracker, were) if same_faces else _of_new_faces(movement, tracker)


def _of_new_faces(movement: Movement, tracker: Tracker) -> Cause:
    still_here = [old for old in tracker.gone if not old.taken]
    tipped = not movement.glimpses and all(near_one_of(track, still_here, TIPPED) for track in tracker.new)
    doubtful = tipped or movement.handled or movement.slid or movement.slipped_in
    rolled = movement.faces_by_a_hand >= 2 or movement.blurred
    return Cause.UNCLEAR if doubtful and not rolled else Cause.THROWN


def _of_same_faces(movement: Movement, tracker: Tracker, were: list[Track]) -> Cause:
    """One throw in twenty has them, and every push."""
    taken, away = any(old.taken for old in were), movement.longest_away
    barely_moved = all(near_one_of(track, were) for track in tracker.new) and movement.faces_by_a_hand < 3
    if barely_moved and (movement.handled or not taken):
        return Cause.PUSHED
    gently = movement.handled or movement.slid or (len(movement.glimpses) >= 3 and not movement.odd_looks)
    others = [old for old in tracker.gone if old not in were and not old.taken]
    other_went_too = not tracker.hand_in_view and any(old.has_left for old in others)
    both_flew = len(were) > 1 and away >= REST_MS and not gently
    stayed_in_sight = away < (PUSH_MS if gently and movement.odd_looks < 2 else KNOCK_MS)
    turned = movement.tumbled or movement.faces_by_a_hand >= (1 if away >= KNOCK_MS else 3)
    if stayed_in_sight and not (taken or other_went_too or both_flew or turned):
        return Cause.PUSHED
    let_go = away >= (KNOCK_MS if movement.other_faces else PUSH_MS) and not movement.all_at_hand
    came_back = taken and (movement.glimpses or away >= PUSH_MS)
    return Cause.THROWN if (came_back or let_go) and not (gently or movement.slipped_in) else Cause.UNCLEAR
