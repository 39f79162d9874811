"""The camera's own process, so that reading a frame never holds up a flip.

Its argument is the camera's settings. It reads the dice allowed from standard input, and writes JSON lines.
"""

import json
import os
import select
import sys
import time
from dataclasses import asdict
from pathlib import Path

from shutbox.errors import UserError
from shutbox.events import Unsure
from shutbox.settings.model import Camera
from shutbox.vision import require_opencv

HEARTBEAT_SECONDS = 0.5
MOST_KEPT = 200


def watch(camera: Camera) -> None:
    import cv2

    from shutbox.vision.reader import Reader
    from shutbox.vision.sources import frames, tray_of
    from shutbox.vision.watcher import Watcher

    cv2.setNumThreads(1)
    watcher, heartbeat = Watcher(Reader()), 0.0
    allowed: tuple[int, ...] = (2,)
    for frame in frames(camera):
        if select.select([sys.stdin], [], [], 0)[0]:
            lines = os.read(sys.stdin.fileno(), 4096).split()
            if not lines:  # the box has gone
                return
            allowed = tuple(map(int, lines[-1].decode()))
        event = watcher.see(tray_of(frame, camera), time.monotonic() * 1000, allowed)
        if event or time.monotonic() >= heartbeat:
            heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            print(json.dumps({type(event).__name__: asdict(event)} if event else {}), flush=True)
        if isinstance(event, Unsure) and camera.keep_unsure:
            cv2.imwrite(str(_next_name(Path(camera.keep_unsure))), tray_of(frame, camera))


def _next_name(folder: Path) -> Path:
    """When all are taken, the oldest is used again."""
    names = [folder / f"unsure-{number:03}.jpg" for number in range(MOST_KEPT)]
    return min(names, key=lambda name: name.stat().st_mtime if name.exists() else 0)


if __name__ == "__main__":
    os.nice(10)
    try:
        require_opencv()
        watch(Camera(**json.loads(sys.argv[1])))
    except UserError as error:
        print(json.dumps({"trouble": str(error)}), flush=True)
