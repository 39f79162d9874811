"""Checks whether the camera has a good enough view of the tray."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from shutbox.cli.checks.findings import Finding
from shutbox.settings.model import CameraSettings
from shutbox.vision.inputs import Picture
from shutbox.vision.reader import Reader, Reading
from shutbox.vision.sources import Frames, tray_of

WARM_UP_FRAMES = 20  # for the exposure to settle
DARKEST, MAX_BURNT = 45, 0.1
SMALLEST_DIE = 28
SOFTEST = 0.055  # the width of an edge, as a share of the die


def look(source: Frames, camera: CameraSettings) -> tuple[Picture, Reading]:
    with closing(source):
        frame = next(islice(source, WARM_UP_FRAMES, None))
    return frame, Reader().read(tray_of(frame, camera))


def judge(tray: Picture, reading: Reading) -> Iterator[Finding]:
    grey = cv2.cvtColor(tray, cv2.COLOR_BGR2GRAY)
    if np.percentile(grey, 90) < DARKEST:
        yield Finding("FAIL", "camera", "The tray is too dark. Light it from the mast.")
    elif (grey > 250).mean() > MAX_BURNT:
        yield Finding(
            "FAIL", "camera", "Glare burns the picture out. Diffuse the light, or line the tray with felt."
        )
    if not reading.dice:
        yield Finding(
            "note", "camera", "It sees no dice. Put two in the tray, to check their size and the focus."
        )
        return
    place = reading.dice[0].place
    if place.size < SMALLEST_DIE:
        yield Finding(
            "FAIL",
            "camera",
            f"A die is {place.size:.0f} pixels wide, and needs {SMALLEST_DIE}. Lower the camera.",
        )
    elif _softness(grey, place.x, place.y, round(place.size)) > SOFTEST:
        yield Finding("FAIL", "camera", "The dice are out of focus. Turn the lens, or raise the camera.")
    if reading.faces is None:
        yield Finding("FAIL", "camera", "It cannot read these dice for sure. Try plain ones, in even light.")
    else:
        yield Finding(
            "ok", "camera", f"It reads {' and '.join(map(str, reading.faces))}, {place.size:.0f} pixels wide"
        )


def numpy_origin(root: Path) -> Iterator[Finding]:
    if (root / "usr/lib/python3/dist-packages/picamera2").exists() and "dist-packages" not in np.__file__:
        cure = "Run `pip uninstall numpy opencv-python-headless` in the venv."
        yield Finding("FAIL", "camera", f"pip's numpy hides the one that picamera2 needs. {cure}")


def _softness(grey: Picture, x: float, y: float, size: int) -> float:
    """Estimates the blur at a die's edge.

    A step's height over its steepest slope is about 2.5 times the blur.
    """
    patch = cv2.getRectSubPix(grey, (size, size), (x, y)).astype(np.float32)
    slopes = np.hypot(*np.gradient(patch))
    return float(
        (np.percentile(patch, 98) - np.percentile(patch, 2)) / (np.percentile(slopes, 99) + 1e-3) / 2.5 / size
    )
