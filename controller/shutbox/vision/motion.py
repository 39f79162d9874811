"""Cheap comparisons of small grey copies of frames. Most frames need nothing more."""

import cv2
import numpy as np

from shutbox.vision.inputs import Picture

WIDTH = 160
CHANGED = 0.09  # of the picture's mean brightness
FAINTEST_CHANGE = 8  # grey levels: less is noise


def thumbnail(frame: Picture) -> Picture:
    height = max(1, round(frame.shape[0] * WIDTH / frame.shape[1]))
    # Two quick steps that average, where one exact one would cost more than everything else here.
    half = cv2.resize(frame, (2 * WIDTH, 2 * height), interpolation=cv2.INTER_LINEAR)
    grey = cv2.resize(cv2.cvtColor(half, cv2.COLOR_BGR2GRAY), (WIDTH, height), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.blur(grey, (2, 2)), np.float32)


def changed(before: Picture, after: Picture) -> Picture:
    """Which pixels differ, once flicker and automatic exposure have been allowed for."""
    gain = float(np.median((after[::6, ::6] + 1) / (before[::6, ::6] + 1)))
    return np.asarray(np.abs(after - before * gain) > max(FAINTEST_CHANGE, CHANGED * float(after.mean())))


def reaches_the_edge(mask: Picture) -> bool:
    """A hand does, being on an arm. Dice in the tray do not."""
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())
