"""How the dice came to lie where they do: thrown, pushed, or put there."""

from enum import Enum, auto

from shutbox.messages.events import Millis
from shutbox.vision.tracks import REST_MS, Track, Tracker

CLEAR_FACE = 0.7
SAME_PLACE = 0.3  # of an edge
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
        self.last_at: Millis = 0
        self.most_at_once = 0
        self._in_sight_at, self._longest_away = now, 0.0

    def follow(self, moved: list[Track], now: Millis) -> None:
        tracker = self._tracker
        if free := [track for track in moved if track.free and not _at_one_of(track, tracker.lying)]:
            self.glimpses, self.last_at = (self.glimpses + free)[-MAX_GLIMPSES:], now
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
        turned = self._faces_other_than(dice)
        at_hand = [track.at_hand for track in dice]
        handled = len(self.glimpses) < 2 and (all(at_hand) or (any(at_hand) and not self.glimpses))
        if turned >= 2 or (self.tumbled and not handled) or len(were) < len(dice):
            return Cause.UNCLEAR if handled else Cause.THROWN
        # They show the faces that they had, as one throw in twenty does, and every push.
        unmoved, taken = all(_at_one_of(track, were) for track in dice), any(old.taken for old in were)
        slid = not turned and sum(track.die.share > CLEAR_FACE for track in self.glimpses) >= 3
        if unmoved and (handled or not taken):
            return Cause.PUSHED
        if not taken and self._longest_away < (PUSH_MS if handled or slid else KNOCK_MS):
            return Cause.PUSHED
        picked_up = taken or turned or self._longest_away >= PUSH_MS
        return Cause.THROWN if picked_up and not (handled or slid) else Cause.UNCLEAR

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

    def _faces_other_than(self, dice: list[Track]) -> int:
        faces = {track.die.face for track in dice}
        return sum(track.die.face not in faces and track.die.share > CLEAR_FACE for track in self.glimpses)


def _at_one_of(track: Track, others: list[Track]) -> bool:
    return any(track.place.distance(other.place) < SAME_PLACE for other in others)
