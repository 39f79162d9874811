"""Checks whether the camera has a good enough view of the tray."""

from collections.abc import Iterator

import cv2
import numpy as np

from shutbox.core.language import N_
from shutbox.vision.inputs import Picture
from shutbox.vision.reader import Reading

DARKEST, MAX_BURNT = 45, 0.1
SMALLEST_DIE = 28  # pixels
SOFTEST = 0.055  # the width of an edge, as a share of the die


def problems(tray: Picture, reading: Reading) -> Iterator[str]:
    """Yields each problem with its cure. The size and the focus can be judged only from dice."""
    grey = cv2.cvtColor(tray, cv2.COLOR_BGR2GRAY)
    if np.percentile(grey[::4, ::4], 90) < DARKEST:
        yield N_("The tray is too dark. Light it from the mast.")
    elif (grey > 250).mean() > MAX_BURNT:
        yield N_("Glare burns the picture out. Diffuse the light, or line the tray with felt.")
    if reading.dice:
        place = reading.dice[0].place
        if place.size < SMALLEST_DIE:
            yield N_("The dice are too small in the picture. Lower the camera.")
        elif _softness(grey, place.x, place.y, round(place.size)) > SOFTEST:
            yield N_("The dice are out of focus. Turn the lens, or raise the camera.")
    if reading.faces is None:
        yield N_("It cannot read these dice for sure. Try plain ones, in even light.")


def _softness(grey: Picture, x: float, y: float, size: int) -> float:
    """Estimates the blur at a die's edge.

    A step's height over its steepest slope is about 2.5 times the blur.
    """
    patch = cv2.getRectSubPix(grey, (size, size), (x, y)).astype(np.float32)
    slopes = np.hypot(*np.gradient(patch))
    return float(
        (np.percentile(patch, 98) - np.percentile(patch, 2)) / (np.percentile(slopes, 99) + 1e-3) / 2.5 / size
    )
