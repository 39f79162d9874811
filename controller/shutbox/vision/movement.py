"""How the dice came to lie where they do: thrown, pushed, or put there."""

from collections import deque
from enum import Enum, auto

from shutbox.messages.events import Millis
from shutbox.vision.tracks import PLAIN_EVIDENCE, REST_MS, Track, Tracker

CLEAR_FACE, CLEAR_EVIDENCE = 0.7, 4
SMEARED = 6  # what any face looks like in a blur
SAME_PLACE, TIPPED, FAR = 0.3, 1.2, 2  # in edges
LAST_ROLL_MS = 700
# How long dice may be out of sight in a knock, and in a push. Any longer, and they were picked up.
KNOCK_MS, PUSH_MS = 400, 1000
MAX_GLIMPSES = 200


class Cause(Enum):
    THROWN = auto()
    PUSHED = auto()
    UNCLEAR = auto()  # set down, perhaps, or thrown where a hand or a cup hid it


class Movement:
    """What has been seen since the dice were last accounted for."""

    def __init__(self, tracker: Tracker, now: Millis) -> None:
        self._tracker = tracker
        self.glimpses: list[Track] = []  # of dice on the move, out of any hand
        self._by_a_hand: deque[Track] = deque(maxlen=MAX_GLIMPSES)
        self.last_at: Millis = 0
        self.most_at_once = 0
        self.interfered_with = False  # a die was taken back after it had stopped, or the picture went dark
        self._in_sight_at, self._longest_away = now, 0.0

    def follow(self, moved: list[Track], now: Millis) -> None:
        tracker = self._tracker
        if free := [track for track in moved if track.free and not _at_one_of(track, tracker.lying)]:
            self.glimpses, self.last_at = (self.glimpses + free)[-MAX_GLIMPSES:], now
        self._by_a_hand += (
            track
            for track in moved
            if not track.free and _is_clear(track) and track.die.evidence > PLAIN_EVIDENCE
        )
        self.interfered_with |= any(
            track.die.sure and track.seen_at - track.since > KNOCK_MS
            for track in moved
            if track.free and not track.at_hand
        )
        self.most_at_once = max(self.most_at_once, len(tracker.new))
        if tracker.new or not tracker.gone:
            self._in_sight_at = now
        away = now - self._in_sight_at
        self._longest_away = max(self._longest_away, away) if tracker.gone else 0
        if away >= KNOCK_MS:
            tracker.note_those_taken()

    @property
    def tumbled(self) -> bool:
        """A die that slides keeps its face up, so any other face means that it has turned over."""
        return self._faces_other_than(self._tracker.gone) >= 2

    @property
    def knocked(self) -> list[Track]:
        """Those that still lay in their places when others began to roll."""
        gone, glimpses = self._tracker.gone, self.glimpses
        return [old for old in gone if glimpses and old.seen_at > glimpses[0].seen_at + REST_MS]

    def cause(self) -> Cause:
        dice, were = self._tracker.new, self.as_they_were()
        if self.interfered_with or self._one_was_put_there():
            return Cause.PUSHED if len(were) == len(dice) and not self.glimpses else Cause.UNCLEAR
        # Fingers that push a die hide some of its pips, which can pass for another face.
        may_be_pushed = len(were) == len(dice) and all(track.at_hand for track in dice)
        if self._faces_other_than(dice) >= (4 if may_be_pushed else 2) and not self._slid:
            return Cause.THROWN
        return self._cause_of_new_faces() if len(were) < len(dice) else self._cause_of_same_faces(were)

    def _cause_of_new_faces(self) -> Cause:
        still_here = [old for old in self._tracker.gone if not old.taken]
        tipped = not self.glimpses and all(
            _at_one_of(track, still_here, TIPPED) for track in self._tracker.new
        )
        doubtful = tipped or self._handled or self._slid
        return Cause.UNCLEAR if doubtful and not self._turned_by_a_hand() else Cause.THROWN

    def _cause_of_same_faces(self, were: list[Track]) -> Cause:
        """One throw in twenty has them, and every push."""
        dice, taken = self._tracker.new, any(old.taken for old in were)
        gently = self._handled or self._slid or (len(self.glimpses) >= 3 and not self._odd_looks)
        if all(_at_one_of(track, were) for track in dice) and (self._handled or not taken):
            return Cause.PUSHED
        others = [old for old in self._tracker.gone if old not in were and not old.taken]
        scooped_up = not self._tracker.hand_in_view and any(old.has_left for old in others)
        scooped_up |= len(dice) > 1 and self._longest_away >= REST_MS and not gently
        longest = PUSH_MS if gently and self._odd_looks < 2 else KNOCK_MS
        if not (taken or scooped_up or self.tumbled) and self._longest_away < longest:
            return Cause.PUSHED
        picked_up = self._longest_away >= PUSH_MS or self._faces_other_than(dice)
        thrown = taken or (picked_up and not all(track.at_hand for track in dice))
        return Cause.THROWN if thrown and not gently else Cause.UNCLEAR

    @property
    def _odd_looks(self) -> int:
        """A die that tumbles shows other faces, and is often on an edge with none clear."""
        unclear = sum(track.die.share <= CLEAR_FACE for track in self.glimpses)
        return unclear + self._faces_other_than(self._tracker.new)

    @property
    def _handled(self) -> bool:
        """They were first seen at a hand, with little to show that they rolled there."""
        dice, glimpses = self._tracker.new, len(self.glimpses)
        if glimpses < 2:
            return any(track.at_hand for track in dice)
        rolled = self._faces_other_than(dice) or (glimpses >= 4 and self._odd_looks)
        return all(track.at_hand for track in dice) and not rolled

    def _one_was_put_there(self) -> bool:
        """Before the other was thrown."""
        began = self.glimpses[0].since if self.glimpses else 0
        return any(track.at_hand and track.since < began - LAST_ROLL_MS for track in self._tracker.new)

    def as_they_were(self) -> list[Track]:
        """For each new die that has one, a die that has gone and may be the same."""
        were: list[Track] = []
        for track in sorted(self._tracker.new, key=lambda track: not track.die.sure):
            gone = [old for old in self._tracker.gone if old not in were]
            unmoved = [old for old in gone if _at_one_of(track, [old]) and not (old.taken or self.glimpses)]
            alike = [old for old in gone if old.die.face == track.die.face]
            doubted = [old for old in gone if not (old.die.sure and track.die.sure)]
            were += (unmoved or alike or doubted)[:1]
        return were

    @property
    def _slid(self) -> bool:
        """They showed their last faces while they still had a way to go."""
        ends = self._tracker.new
        unturned = sum(
            any(track.die.face == end.die.face for end in ends) and not _at_one_of(track, ends, FAR)
            for track in filter(_is_clear, self.glimpses)
        )
        return unturned >= max(2, 2 * self._odd_looks)

    def _turned_by_a_hand(self) -> bool:
        """Dice that roll beside a hand are never seen free of it, but they show other faces."""
        dice, seen = self._tracker.new, list(self._by_a_hand)
        known = {track.die.face for track in dice + self._tracker.gone}
        since = min(track.since for track in dice + seen[-1:]) - LAST_ROLL_MS
        return sum(track.die.face not in known and track.seen_at > since for track in seen) >= 2

    def _faces_other_than(self, dice: list[Track]) -> int:
        faces = {track.die.face for track in dice}
        return sum(track.die.face not in faces for track in filter(_is_clear, self.glimpses))


def _is_clear(track: Track) -> bool:
    die = track.die
    return die.share > CLEAR_FACE and die.evidence > CLEAR_EVIDENCE * (2.5 if die.face == SMEARED else 1)


def _at_one_of(track: Track, others: list[Track], within: float = SAME_PLACE) -> bool:
    return any(track.place.distance(other.place) < within for other in others)
