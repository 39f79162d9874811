"""What has been seen of the dice since they were last accounted for."""

from shutbox.core.events import Millis
from shutbox.vision.tracks import PLAIN_EVIDENCE, REST_MS, Track, Tracker

CLEAR_FACE, CLEAR_EVIDENCE = 0.7, 4
SMEARED, SMEARED_EVIDENCE = 6, 10  # any face looks like a six in a blur
SAME_PLACE, FAR = 0.3, 2  # in edges
LAST_ROLL_MS = 700
KNOCK_MS = 400  # the longest that a knocked die is out of sight
BLURS, FLIGHT_MS = 3, 2500  # so many frames with a blur, so lately, show that dice flew
MAX_GLIMPSES = 200


class Movement:
    def __init__(self, tracker: Tracker, now: Millis) -> None:
        self._tracker, self._in_sight_at = tracker, now
        self.glimpses: list[Track] = []  # of dice on the move, out of any hand
        self._by_a_hand: list[Track] = []  # and plain ones beside a hand
        self._blurs: list[Millis] = []
        self.last_at: Millis = 0  # of a glimpse
        self.longest_away: Millis = 0  # that a die was missing while no other was seen
        self._most_at_once = 0
        self.interfered_with = False  # a die was taken back after it had stopped, or the picture went dark

    def follow(self, moved: list[Track], now: Millis) -> None:
        tracker = self._tracker
        for track in moved:
            if not track.free and _is_clear(track) and track.die.evidence > PLAIN_EVIDENCE:
                self._by_a_hand = [*self._by_a_hand, track][-MAX_GLIMPSES:]
            if track.free and not near_one_of(track, tracker.lying):
                self.glimpses, self.last_at = [*self.glimpses, track][-MAX_GLIMPSES:], now
            had_stopped = track.die.sure and track.seen_at - track.since > KNOCK_MS
            self.interfered_with |= had_stopped and track.free and not track.at_hand
        self._blurs = [at for at in self._blurs if at > now - FLIGHT_MS] + [now] * tracker.blur_in_view
        self._most_at_once = max(self._most_at_once, len(tracker.new))
        if tracker.new or not tracker.gone:
            self._in_sight_at = now
        away = now - self._in_sight_at
        self.longest_away = max(self.longest_away, away) if tracker.gone else 0
        if away >= KNOCK_MS:
            tracker.note_those_taken()

    def as_they_were(self) -> list[Track]:
        """For each new die that has one, a die that has gone and may be the same."""
        were: list[Track] = []
        for track in sorted(self._tracker.new, key=lambda track: not track.die.sure):
            gone = [old for old in self._tracker.gone if old not in were]
            unmoved = [old for old in gone if near_one_of(track, [old]) and not (old.taken or self.glimpses)]
            alike = [old for old in gone if old.die.face == track.die.face]
            doubted = [old for old in gone if not (old.die.sure and track.die.sure)]
            were += (unmoved or alike or doubted)[:1]
        return were

    def hints_at_another(self, now: Millis) -> bool:
        """Where one new die is in sight."""
        tracker = self._tracker
        began = min(track.since for track in tracker.new + self.glimpses[-3:])
        seen = tracker.has_strange_thing(now) or self._most_at_once > len(tracker.new)
        return seen or tracker.hand_may_hide_another(began)

    @property
    def tumbled(self) -> bool:
        """A die that slides keeps its face up, so any other face means that it has turned over."""
        return self._glimpses_unlike(self._tracker.gone) >= 2

    @property
    def flew_in(self) -> bool:
        """To a tray in which there was no die to knock."""
        return len(self.glimpses) >= 3 and all(old.taken for old in self._tracker.gone)

    @property
    def blurred(self) -> bool:
        return len(self._blurs) >= BLURS

    @property
    def other_faces(self) -> int:
        """How many glimpses showed a face that no new die has now."""
        return self._glimpses_unlike(self._tracker.new)

    @property
    def odd_looks(self) -> int:
        """A die that tumbles is also often on an edge, with no face clear."""
        return self.other_faces + sum(track.die.share <= CLEAR_FACE for track in self.glimpses)

    @property
    def slid(self) -> bool:
        """They showed their last faces while they still had a way to go."""
        ends = self._tracker.new
        far_off = [track for track in self.glimpses if _is_clear(track) and not near_one_of(track, ends, FAR)]
        return sum(track.die.face in _faces(ends) for track in far_off) >= max(2, 2 * self.odd_looks)

    @property
    def all_at_hand(self) -> bool:
        return all(track.at_hand for track in self._tracker.new)

    @property
    def handled(self) -> bool:
        """They were first seen at a hand, with little to show that they rolled there."""
        if len(self.glimpses) < 2:
            return any(track.at_hand for track in self._tracker.new)
        return self.all_at_hand and not (self.other_faces or (len(self.glimpses) >= 4 and self.odd_looks))

    @property
    def slipped_in(self) -> bool:
        """One die turned up where fingertips can reach unseen, with nothing to show that it rolled there."""
        dice, rolled = self._tracker.new, len(self.glimpses) >= 2 or self._blurs or self.odd_looks
        return len(dice) == 1 and dice[0].by_the_wall and not rolled

    @property
    def faces_by_a_hand(self) -> int:
        """Dice that roll beside a hand are never seen free of it, but they show other faces."""
        dice, known = self._tracker.new, _faces(self._tracker.new + self._tracker.gone)
        since = min(track.since for track in dice + self._by_a_hand[-1:]) - LAST_ROLL_MS
        return sum(track.die.face not in known and track.seen_at > since for track in self._by_a_hand)

    @property
    def one_was_put_there(self) -> bool:
        """Before the other was thrown."""
        began = self.glimpses[0].since if self.glimpses else 0
        return any(track.at_hand and track.since < began - KNOCK_MS for track in self._tracker.new)

    @property
    def knocked(self) -> list[Track]:
        """Those that still lay in their places when others began to roll."""
        gone, glimpses = self._tracker.gone, self.glimpses
        return [old for old in gone if glimpses and old.seen_at > glimpses[0].seen_at + REST_MS]

    def _glimpses_unlike(self, dice: list[Track]) -> int:
        return sum(_is_clear(track) and track.die.face not in _faces(dice) for track in self.glimpses)


def near_one_of(track: Track, others: list[Track], within: float = SAME_PLACE) -> bool:
    return any(track.place.distance(other.place) < within for other in others)


def _faces(dice: list[Track]) -> set[int]:
    return {track.die.face for track in dice}


def _is_clear(track: Track) -> bool:
    die = track.die
    return die.share > CLEAR_FACE and die.evidence > (
        SMEARED_EVIDENCE if die.face == SMEARED else CLEAR_EVIDENCE
    )
