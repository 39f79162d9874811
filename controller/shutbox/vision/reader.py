"""Reads the dice in one picture. A wrong reading accuses an honest player, so it would rather be unsure."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import cv2
import numpy as np

from shutbox.core.events import USUAL_CONFIDENCE
from shutbox.vision.finder import LARGEST_LEVEL, MODELS, Finder, Place
from shutbox.vision.inputs import Picture, for_counter, offset_in

View = tuple[float, float, bool]

# Scale, turn and mirror. A guess that is mere luck does not survive being looked at in all these ways.
VIEWS = ((1, 0, False), (1, 0, True), (0.9, 9, False), (0.9, -9, True), (1.12, -9, True), (1.12, 9, False))
HOPELESS = 0.7  # so likely to be no die, at the first look, that it gets no more
PLAIN = 0.98  # and so likely to be one face, at the second
# The evidence that something is a die is a sum of log odds. Between these two, the reader is unsure.
WORTH_A_DOUBT, SURELY_A_DIE = 1.5, 3.5
FINDER_WEIGHT, FACE_WEIGHT = 0.5, 4.0
ODD_SIZE, ODD_SIZE_COST = 1.7, 4.0  # beside a sure die, one of quite another size needs more evidence
LARGEST = 0.62  # of the picture's shorter side: anything larger is more likely the tray or the cup
OVERLAP = 0.7


@dataclass(frozen=True)
class Die:
    place: Place
    face: int
    share: float  # of the faces' chances, this one's
    evidence: float

    @property
    def sure(self) -> bool:
        return self.evidence >= SURELY_A_DIE and self.share > USUAL_CONFIDENCE


@dataclass(frozen=True)
class Reading:
    dice: tuple[Die, ...]

    @property
    def confidence(self) -> float:
        """In the least clear face, and none if any may be no die at all."""
        return min((die.share * (die.evidence >= SURELY_A_DIE) for die in self.dice), default=0)

    @property
    def faces(self) -> list[int] | None:
        """Rising, or None if anything is in doubt."""
        return sorted(die.face for die in self.dice) if all(die.sure for die in self.dice) else None


class Reader:
    def __init__(self) -> None:
        self._finder = Finder()
        self._counter = cv2.dnn.readNetFromONNX(str(MODELS / "counter.onnx"))

    def read(self, picture: Picture) -> Reading:
        dice = self._count(picture, self._finder.places(picture), VIEWS)
        if not dice and max(picture.shape[:2]) > 2 * LARGEST_LEVEL:  # they may be very small
            dice = self._count(picture, self._finder.places(picture, 2 * LARGEST_LEVEL), VIEWS)
        return Reading(tuple(dice or self._filling(picture)))

    def _filling(self, picture: Picture) -> list[Die]:
        """A die that fills the picture. So may an empty tray or cup, so it takes more evidence."""
        places = self._finder.large_places(picture)[:3]
        dice = believable([weighed(place, self.chances(picture, place)) for place in places])
        return [die for die in dice if die.evidence >= SURELY_A_DIE][:1]

    def places(self, picture: Picture, size: float | None) -> list[Place]:
        """`size` is the dice's edge in pixels, if it is known."""
        return self._finder.places_of_size(picture, size) if size else self._finder.places(picture)

    def glance(self, picture: Picture, places: Sequence[Place]) -> list[Die]:
        """Quickly, with one look at each."""
        return self._count(picture, places, VIEWS[:1])

    def chances(self, picture: Picture, place: Place, views: Sequence[View] = VIEWS) -> list[float]:
        """That it is no die, and that it is each face."""
        looks, offset = [], offset_in(picture, place.x, place.y)
        for scale, turn, mirror in views:
            crop = for_counter(picture, place.x, place.y, place.size * scale, offset, turn, 1, mirror)
            self._counter.setInput(crop[None])
            scores = self._counter.forward().ravel()
            weights = np.exp(scores - scores.max())
            looks.append(weights / weights.sum())
            mean = np.mean(looks, 0)
            if (mean[0] > HOPELESS and place.presence < 0.99) or (len(looks) > 1 and mean[1:].max() > PLAIN):
                break
        return [float(chance) for chance in mean]

    def _count(self, picture: Picture, places: Sequence[Place], views: Sequence[View]) -> list[Die]:
        candidates: list[Die] = []
        for place in places:
            if place.size < LARGEST * min(picture.shape[:2]) and not _overlaps(
                place, [d for d in candidates if d.sure]
            ):
                candidates.append(weighed(place, self.chances(picture, place, views)))
        return believable(candidates)


def weighed(place: Place, chances: Sequence[float]) -> Die:
    not_a_die, *faces = chances
    share = (max(faces) + 1e-9) / (sum(faces) + 6e-9)
    # A real die shows one face clearly. Clutter that looks like a die looks like several.
    evidence = _log_odds(1 - not_a_die) + FINDER_WEIGHT * _log_odds(place.presence) + FACE_WEIGHT * log(share)
    return Die(place, faces.index(max(faces)) + 1, share, evidence)


def believable(candidates: Sequence[Die]) -> list[Die]:
    dice: list[Die] = []
    for die in sorted(candidates, key=lambda die: -die.evidence):
        beside_a_die = dice and dice[0].evidence >= SURELY_A_DIE
        odd = beside_a_die and not 1 / ODD_SIZE < die.place.size / dice[0].place.size < ODD_SIZE
        if die.evidence >= (SURELY_A_DIE + ODD_SIZE_COST if odd else WORTH_A_DOUBT) and not _overlaps(
            die.place, dice
        ):
            dice.append(die)
    return dice


def _overlaps(place: Place, dice: Sequence[Die]) -> bool:
    return any(place.distance(die.place) < OVERLAP for die in dice)


def _log_odds(chance: float) -> float:
    return log((chance + 1e-5) / (1 - chance + 1e-5))
