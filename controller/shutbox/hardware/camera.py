"""Reads dice through the camera, in a child process that is started again whenever it is lost."""

import os
import select
import subprocess
import sys
import time
from contextlib import suppress

from msgspec import json

from shutbox.core.driver import Report
from shutbox.core.events import DiceMoving, Millis
from shutbox.core.troubles import CURES, Trouble
from shutbox.hardware.dice_reader import DiceReader, Referee
from shutbox.settings.model import CameraSettings
from shutbox.vision.news import News, Orders, View

STARTING_MS = 30_000  # OpenCV loads slowly on a Pi Zero.
SILENCE_MS = 4000
RETRY_MS = 3000
LOOK_SECONDS = 3  # One request from the host's page keeps the live picture on for this long.


class Camera(DiceReader):
    """Runs the camera's process, and reports the throws that it sees."""

    part = "camera"

    def __init__(self, camera: CameraSettings, report: Report, referee: Referee) -> None:
        super().__init__(report, referee)
        self._command = [sys.executable, "-m", "shutbox.vision.child", json.encode(camera).decode()]
        self.child: subprocess.Popen[bytes] | None = None
        self._unfinished = b""
        self._due: Millis = 0
        # The web server's thread reads and sets these.
        self.view: View | None = None
        self.clip = self.finished_clip = ""
        self._viewed_until = 0.0

    def look(self) -> None:
        """Asks the camera's process to send its live picture for the next few seconds."""
        self._viewed_until = time.monotonic() + LOOK_SECONDS
        self.wake()

    @property
    def _orders(self) -> Orders:
        return Orders(self.referee.dice_allowed(), time.monotonic() < self._viewed_until, self.clip)

    def step(self, now: Millis) -> Millis:
        try:
            if self.child:
                self._listen(self.child, now)
            elif now >= self._due:
                self.child = subprocess.Popen(
                    self._command,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
                self._due = now + STARTING_MS
        except OSError as error:
            self.close()
            self._due = now + RETRY_MS
            self._failed(Trouble.CAMERA_LOST, f"{error} Until then, key the dice in.")
        return self._due

    def wait(self, timeout: Millis) -> None:
        if self.child and self.child.stdout:
            select.select([self.child.stdout], [], [], min(timeout / 1000, 1))
        else:
            super().wait(timeout)

    def close(self) -> None:
        if self.child:
            with suppress(OSError), self.child:
                self.child.kill()
        self.child, self._unfinished = None, b""

    def _listen(self, child: subprocess.Popen[bytes], now: Millis) -> None:
        """Takes any news from the child, and answers it. Raises an OSError if the child is silent or gone."""
        assert child.stdin
        assert child.stdout
        if not select.select([child.stdout], [], [], 0)[0]:
            if now >= self._due:
                raise OSError("It has stopped sending frames. Check its cable.")
            return
        received = os.read(child.stdout.fileno(), 1 << 16)
        if not received:
            raise OSError("Its process has ended. The log says why.")
        *lines, self._unfinished = (self._unfinished + received).split(b"\n")
        for line in lines:
            self._take(json.decode(line, type=News), now)
            self._due = now + SILENCE_MS
        child.stdin.write(json.encode(self._orders) + b"\n")

    def _take(self, news: News, now: Millis) -> None:
        if news.trouble:
            raise OSError(news.trouble)
        if news.is_dark:
            self._failed(Trouble.CAMERA_DARK, CURES[Trouble.CAMERA_DARK])
        elif self._repeats.ignoring(now):
            self._failed(Trouble.CAMERA_REPEATS, "Its throws are ignored until nothing moves in the tray.")
        else:
            self._works()
        if not self._orders.is_viewed:
            self.view = None
        elif news.view:
            self.view = news.view
        self.finished_clip = news.finished_clip or self.finished_clip
        if news.pictures:
            self._report(news.pictures)
        if news.read:
            self._pass_on(news.read, now)
        elif news.is_moving:
            self._pass_on(DiceMoving(), now)
