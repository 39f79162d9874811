"""Reads the dice in one picture. It prefers being unsure, as a wrong reading accuses an honest player."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import cv2
import numpy as np

from shutbox.core.events import USUAL_CONFIDENCE
from shutbox.vision.finder import LARGEST_LEVEL, MODELS, Finder, Place
from shutbox.vision.inputs import Picture, for_counter, offset_in

View = tuple[float, float, bool]

# Each view is a scale, a turn and whether to mirror. A lucky guess is unlikely to hold in all of them.
VIEWS = ((1, 0, False), (1, 0, True), (0.9, 9, False), (0.9, -9, True), (1.12, -9, True), (1.12, 9, False))
HOPELESS = 0.7  # A place that is this likely to be no die gets no further views.
PLAIN = 0.98  # A face that is this likely after two or more views needs no further ones.
# The evidence that something is a die is a sum of log odds. Between these two, the reader is unsure.
WORTH_A_DOUBT, SURELY_A_DIE = 1.5, 3.5
FINDER_WEIGHT, FACE_WEIGHT = 0.5, 4.0
ODD_SIZE, ODD_SIZE_COST = 1.7, 4.0  # beside a sure die, one of quite another size needs more evidence
LARGEST = 0.62  # of the picture's shorter side: anything larger is more likely the tray or the cup
OVERLAP = 0.7


@dataclass(frozen=True)
class Die:
    """Holds one die's place and likeliest face, and how strong the evidence is that it is a die."""

    place: Place
    face: int
    share: float  # This is the probability of that face, given that it is a die.
    evidence: float

    @property
    def sure(self) -> bool:
        """Returns whether this is surely a die, and its face is clear."""
        return self.evidence >= SURELY_A_DIE and self.share > USUAL_CONFIDENCE


@dataclass(frozen=True)
class Reading:
    """Holds the dice that were found in one picture."""

    dice: tuple[Die, ...]

    @property
    def confidence(self) -> float:
        """Returns the probability of the least clear face, or 0 if any of the dice may not be a die."""
        if any(die.evidence < SURELY_A_DIE for die in self.dice):
            return 0.0
        return min((die.share for die in self.dice), default=0)

    @property
    def faces(self) -> list[int] | None:
        """Returns the faces in rising order, or None if any die is in doubt."""
        if not all(die.sure for die in self.dice):
            return None
        return sorted(die.face for die in self.dice)


class Reader:
    """Finds dice with one model, and counts their pips with another."""

    def __init__(self) -> None:
        self._finder = Finder()
        self._counter = cv2.dnn.readNetFromONNX(str(MODELS / "counter.onnx"))

    def read(self, picture: Picture) -> Reading:
        """Finds and reads every die in a picture, whatever its size."""
        dice = self._count(picture, self._finder.places(picture), VIEWS)
        if not dice and max(picture.shape[:2]) > 2 * LARGEST_LEVEL:  # they may be very small
            dice = self._count(picture, self._finder.places(picture, 2 * LARGEST_LEVEL), VIEWS)
        return Reading(tuple(dice or self._filling(picture)))

    def _filling(self, picture: Picture) -> list[Die]:
        """Looks for a die that fills the picture. It must be sure, since an empty cup can look the same."""
        places = self._finder.large_places(picture)[:3]
        dice = believable([weighed(place, self.chances(picture, place)) for place in places])
        return [die for die in dice if die.evidence >= SURELY_A_DIE][:1]

    def places(self, picture: Picture, size: float | None) -> list[Place]:
        """Returns the places where dice may be. `size` is their edge in pixels, if it is known."""
        if size:
            return self._finder.places_of_size(picture, size)
        return self._finder.places(picture)

    def glance(self, picture: Picture, places: Sequence[Place]) -> list[Die]:
        """Reads each die from one view, which is faster but less certain."""
        return self._count(picture, places, VIEWS[:1])

    def chances(self, picture: Picture, place: Place, views: Sequence[View] = VIEWS) -> list[float]:
        """Returns the probabilities of no die and of each face, averaged over as many views as are needed."""
        looks, offset = [], offset_in(picture, place.x, place.y)
        for scale, turn, mirror in views:
            size = place.size * scale
            crop = for_counter(picture, place.x, place.y, size, offset, turn=turn, mirror=mirror)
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
            is_small_enough = place.size < LARGEST * min(picture.shape[:2])
            if is_small_enough and not _overlaps(place, [die for die in candidates if die.sure]):
                candidates.append(weighed(place, self.chances(picture, place, views)))
        return believable(candidates)


def weighed(place: Place, chances: Sequence[float]) -> Die:
    """Returns the die at a place, given the probabilities of no die and of each face."""
    not_a_die, *faces = chances
    share = (max(faces) + 1e-9) / (sum(faces) + 6e-9)
    # A real die shows one face clearly. Clutter that looks like a die looks like several.
    evidence = _log_odds(1 - not_a_die) + FINDER_WEIGHT * _log_odds(place.presence) + FACE_WEIGHT * log(share)
    return Die(place, faces.index(max(faces)) + 1, share, evidence)


def believable(candidates: Sequence[Die]) -> list[Die]:
    """Returns the candidates that have enough evidence and overlap no stronger one, the strongest first."""
    dice: list[Die] = []
    for die in sorted(candidates, key=lambda die: -die.evidence):
        beside_a_die = dice and dice[0].evidence >= SURELY_A_DIE
        odd = beside_a_die and not 1 / ODD_SIZE < die.place.size / dice[0].place.size < ODD_SIZE
        needed = SURELY_A_DIE + ODD_SIZE_COST if odd else WORTH_A_DOUBT
        if die.evidence >= needed and not _overlaps(die.place, dice):
            dice.append(die)
    return dice


def _overlaps(place: Place, dice: Sequence[Die]) -> bool:
    return any(place.distance(die.place) < OVERLAP for die in dice)


def _log_odds(chance: float) -> float:
    return log((chance + 1e-5) / (1 - chance + 1e-5))
