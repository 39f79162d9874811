"""The camera, which runs in a child process and is started again whenever it is lost."""

import json
import os
import select
import subprocess
import sys
from contextlib import suppress

from msgspec.structs import asdict

from shutbox.core.driver import Report
from shutbox.core.events import DiceMoving, DiceRead, Health, Millis
from shutbox.core.troubles import Trouble
from shutbox.hardware.dice_reader import DiceReader, Referee
from shutbox.settings.model import CameraSettings

STARTING_MS = 30_000  # OpenCV loads slowly on a Zero
SILENCE_MS = 4000
RETRY_MS = 3000


class Camera(DiceReader):
    """Runs the camera's process, and reports the throws that it sees."""

    part = "camera"

    def __init__(self, camera: CameraSettings, report: Report, referee: Referee) -> None:
        super().__init__(report, referee)
        self._command = [sys.executable, "-m", "shutbox.vision.child", json.dumps(asdict(camera))]
        self.child: subprocess.Popen[bytes] | None = None
        self._unfinished = b""
        self._due: Millis = 0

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
                    stderr=subprocess.DEVNULL,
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
        assert child.stdin
        assert child.stdout
        if not select.select([child.stdout], [], [], 0)[0]:
            if now >= self._due:
                raise OSError("It has stopped sending frames. Check its cable.")
            return
        received = os.read(child.stdout.fileno(), 4096)
        if not received:
            raise OSError("Its process has ended. Run `shutbox camera` to see why.")
        *lines, self._unfinished = (self._unfinished + received).split(b"\n")
        for line in lines:
            if line.startswith(b"{"):  # a camera library may print things of its own
                self._take(json.loads(line), now)
                self._due = now + SILENCE_MS
        child.stdin.write(f"{''.join(map(str, self.referee.dice_allowed()))}\n".encode())

    def _take(self, news: object, now: Millis) -> None:
        if isinstance(news, dict) and "trouble" in news:
            raise OSError(news["trouble"])
        if self._repeats.ignoring(now):
            self._failed(Trouble.CAMERA_REPEATS, "Its throws are ignored until nothing moves in the tray.")
        else:
            self._works()
        match news:
            case {"DiceRead": {"roll": roll, "confidence": confidence}}:
                self._pass_on(DiceRead(tuple(roll), confidence), now)
            case {"DiceMoving": _}:
                self._pass_on(DiceMoving(), now)
            case {"Health": {"part": part, "trouble": trouble, "advice": advice}}:
                self._report(Health(part, trouble and Trouble(trouble), advice))
