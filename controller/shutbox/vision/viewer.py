"""Passes each frame to the watcher, the live picture, any clip, and the folder of unsure pictures."""

from pathlib import Path

import cv2

from shutbox.core.events import NEVER, USUAL_CONFIDENCE, DiceMoving, DiceRead, Health, Millis
from shutbox.settings.model import CameraSettings
from shutbox.vision.foreground import is_dark
from shutbox.vision.inputs import Picture
from shutbox.vision.news import CLIP_MS, News, Orders, View
from shutbox.vision.quality import problems
from shutbox.vision.reader import Reader, Reading
from shutbox.vision.sources import FRAME_RATE, tray_of
from shutbox.vision.unsure_pictures import keep
from shutbox.vision.watcher import Watcher

VIEW_MS, READ_MS, DARK_MS = 300, 2000, 5000
VIEW_WIDTH = 640


class Viewer:
    """Turns frames into `News`. It keeps no picture unless the orders or the settings ask for one."""

    def __init__(self, camera: CameraSettings) -> None:
        self._camera, self._reader = camera, Reader()
        self._watcher = Watcher(self._reader)
        self._frame_ms, self._seen_at = 1000 / FRAME_RATE, -NEVER
        self._viewed_at = self._read_at = self._clip_ends = self._lit_at = -NEVER
        self._reading, self._clip = Reading(()), ""
        self._video: cv2.VideoWriter | None = None

    def see(self, frame: Picture, now: Millis, orders: Orders) -> News:
        """Does what the orders ask with one frame, and returns the news for the box."""
        tray, is_first = tray_of(frame, self._camera), self._seen_at == -NEVER
        interval = now - self._seen_at
        if interval < 500:
            self._frame_ms += (interval - self._frame_ms) / 10
        self._seen_at = now
        event = self._watcher.see(tray, now, orders.dice_allowed)
        read = event if isinstance(event, DiceRead) else None
        view = None
        if orders.is_viewed and now >= self._viewed_at + VIEW_MS:
            view = self._view(frame, tray, now)
        if is_first or not is_dark(tray):
            self._lit_at = now
        return News(
            is_moving=isinstance(event, DiceMoving),
            read=read,
            view=view,
            finished_clip=self._record(tray, now, orders.clip),
            pictures=self._keep(tray, read, is_first),
            is_dark=now > self._lit_at + DARK_MS,
        )

    def _view(self, frame: Picture, tray: Picture, now: Millis) -> View:
        if now >= self._read_at + READ_MS and self._watcher.is_still(now):  # a whole reading is slow
            self._read_at, self._reading = now, self._reader.read(tray)
        self._viewed_at, scale = now, min(1, VIEW_WIDTH / frame.shape[1])
        small = cv2.resize(frame, None, None, scale, scale, cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
        return View(jpeg, list(problems(tray, self._reading)), self._reading.faces or [])

    def _record(self, tray: Picture, now: Millis, clip: str) -> str:
        """Adds a frame to any clip that was ordered, and returns the clip's file once it is complete."""
        if self._video and (clip != self._clip or now >= self._clip_ends):
            self._video.release()
            self._video = None
            return self._clip
        if clip and clip != self._clip:
            self._clip, self._clip_ends, size = clip, now + CLIP_MS, tray.shape[1::-1]
            self._video = cv2.VideoWriter(
                clip, cv2.VideoWriter.fourcc(*"MJPG"), round(1000 / self._frame_ms), size
            )
        if self._video:
            self._video.write(tray)
        return ""

    def _keep(self, tray: Picture, read: DiceRead | None, is_first: bool) -> Health | None:
        if self._camera.keep_unsure and (is_first or (read and read.confidence <= USUAL_CONFIDENCE)):
            return keep(Path(self._camera.keep_unsure).expanduser(), None if is_first else tray)
        return None
