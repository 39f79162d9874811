"""Checks whether the camera has a good enough view of the tray."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from shutbox.cli.checks.findings import Finding
from shutbox.settings.model import CameraSettings
from shutbox.vision.inputs import Picture
from shutbox.vision.quality import problems
from shutbox.vision.reader import Reader, Reading
from shutbox.vision.sources import Frames, tray_of

WARM_UP_FRAMES = 20  # These frames are skipped while the exposure settles.


def look(source: Frames, camera: CameraSettings) -> tuple[Picture, Reading]:
    """Takes one picture, closes the camera, and returns the picture with the dice that are in the tray."""
    with closing(source):
        frame = next(islice(source, WARM_UP_FRAMES, None))
    return frame, Reader().read(tray_of(frame, camera))


def judge(tray: Picture, reading: Reading) -> Iterator[Finding]:
    """Reports any problem with the picture of the tray, and the dice that were read in it."""
    yield from (Finding("FAIL", "camera", problem) for problem in problems(tray, reading))
    if not reading.dice:
        yield Finding(
            "note", "camera", "It sees no dice. Put two in the tray, to check their size and the focus."
        )
    elif reading.faces:
        faces, size = " and ".join(map(str, reading.faces)), reading.dice[0].place.size
        yield Finding("ok", "camera", f"It reads {faces}, {size:.0f} pixels wide")


def numpy_origin(root: Path) -> Iterator[Finding]:
    """Reports a numpy from pip that would stop the Pi's camera library from loading."""
    if (root / "usr/lib/python3/dist-packages/picamera2").exists() and "dist-packages" not in np.__file__:
        cure = "Run `pip uninstall numpy opencv-python-headless` in the venv."
        yield Finding("FAIL", "camera", f"pip's numpy hides the one that picamera2 needs. {cure}")
