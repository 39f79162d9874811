"""The camera's own process, so that reading a frame never holds up a flip.

Its argument is the camera's settings. It reads the dice allowed from standard input, and writes JSON lines.
"""

import json
import os
import select
import sys
import time
from pathlib import Path

from msgspec import to_builtins

from shutbox.core.errors import UserError
from shutbox.core.events import USUAL_CONFIDENCE, DiceRead, Event
from shutbox.settings.model import CameraSettings
from shutbox.vision import require_opencv

HEARTBEAT_SECONDS = 0.5


def watch(camera: CameraSettings) -> None:
    import cv2

    from shutbox.vision.reader import Reader
    from shutbox.vision.sources import frames, tray_of
    from shutbox.vision.unsure_pictures import keep
    from shutbox.vision.watcher import Watcher

    cv2.setNumThreads(1)
    watcher, heartbeat = Watcher(Reader()), 0.0
    allowed: tuple[int, ...] = (2,)
    for number, frame in enumerate(frames(camera)):
        if select.select([sys.stdin], [], [], 0)[0]:
            lines = os.read(sys.stdin.fileno(), 4096).split()
            if not lines:  # the box has gone
                return
            allowed = tuple(map(int, lines[-1].decode()))
        event = watcher.see(tray_of(frame, camera), time.monotonic() * 1000, allowed)
        if event or time.monotonic() >= heartbeat:
            heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            _send(event)
        unsure = isinstance(event, DiceRead) and event.confidence <= USUAL_CONFIDENCE
        if camera.keep_unsure and (unsure or number == 0):
            picture = tray_of(frame, camera) if number else None
            _send(keep(Path(camera.keep_unsure).expanduser(), picture))


def _send(event: Event | None) -> None:
    print(json.dumps({type(event).__name__: to_builtins(event)} if event else {}), flush=True)


if __name__ == "__main__":
    os.nice(10)
    try:
        require_opencv()
        watch(CameraSettings(**json.loads(sys.argv[1])))
    except UserError as error:
        print(json.dumps({"trouble": str(error)}), flush=True)
