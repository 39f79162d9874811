"""Runs the watcher over a video file, on the recording's own clock."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from shutbox.core.errors import UserError
from shutbox.core.events import DiceRead, Millis
from shutbox.settings.model import CameraSettings
from shutbox.vision.inputs import Picture
from shutbox.vision.reader import Reader
from shutbox.vision.sources import FRAME_RATE, scaled_down, tray_of
from shutbox.vision.watcher import WAIT_FOR_HAND_MS, Watcher

MAX_PIXELS = 4096 * 2304
CURE = "Give an MP4, MOV, AVI, MKV or WebM file."


def throws(video: Path, camera: CameraSettings, due: tuple[int, ...]) -> Iterator[tuple[Millis, DiceRead]]:
    """Yields the time and the reading of each throw in a video. `due` is how many dice may be thrown."""
    watcher, count = Watcher(Reader()), 0
    for now, whole in _frames(video):
        frame, count = tray_of(whole, camera), count + 1
        if isinstance(event := watcher.see(frame, now, due), DiceRead):
            yield now, event
    if count == 0:
        raise UserError(f"{video} cannot be read: it is no video, or a damaged one. {CURE}")
    if count == 1:
        raise UserError(f"{video} is a single picture. Use `shutbox read-dice` for that.")
    # A throw at the very end is judged as if the tray had then stayed as it was.
    stopped = watcher.dice_stopped
    for later in range(0, WAIT_FOR_HAND_MS + 1000, 1000 // FRAME_RATE):
        if isinstance(event := watcher.see(frame, now + 1 + later, due), DiceRead):
            if len(event.roll) > stopped:
                yield now, DiceRead((), 0, "still rolling")
            else:
                yield now, event


def _frames(video: Path) -> Iterator[tuple[Millis, Picture]]:
    if not (video.is_file() and os.access(video, os.R_OK)):
        raise UserError(f"There is no file at {video} that you may read. {CURE}")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # silent, since the errors here say more
    capture = cv2.VideoCapture(str(video.resolve()))
    interval = 1000 / (capture.get(cv2.CAP_PROP_FPS) or FRAME_RATE)
    now = -interval
    try:
        while True:
            _check_the_size(capture, video)
            has_frame, frame = capture.read()
            if not has_frame:
                return
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC)  # A phone varies its frame rate.
            now = stamp if stamp > now else now + interval
            yield now, scaled_down(frame)
    finally:
        capture.release()


def _check_the_size(capture: cv2.VideoCapture, video: Path) -> None:
    width, height = (
        round(capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
    )
    if width * height > MAX_PIXELS:
        raise UserError(
            f"{video} is {width}x{height}, and the limit is 4K. Record it at 1080p, or scale it down."
        )
