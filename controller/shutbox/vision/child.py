"""The camera's own process, so that reading a frame never holds up a flip.

Its argument is the camera's settings. It reads orders from standard input, and writes news, as JSON lines.
"""

import os
import select
import sys
import time

from msgspec import json

from shutbox.core.errors import UserError
from shutbox.settings.model import CameraSettings
from shutbox.vision import require_opencv
from shutbox.vision.news import News, Orders

HEARTBEAT_SECONDS = 0.5


def watch(camera: CameraSettings) -> None:
    import cv2

    from shutbox.vision.sources import frames
    from shutbox.vision.viewer import Viewer

    cv2.setNumThreads(1)
    viewer, orders, heartbeat = Viewer(camera), Orders(), 0.0
    for frame in frames(camera):
        if select.select([sys.stdin], [], [], 0)[0]:
            lines = os.read(sys.stdin.fileno(), 1 << 16).splitlines()
            if not lines:  # the box has gone
                return
            orders = json.decode(lines[-1], type=Orders)
        news = viewer.see(frame, time.monotonic() * 1000, orders)
        if news != News() or time.monotonic() >= heartbeat:
            heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            _send(news)


def _send(news: News) -> None:
    print(json.encode(news).decode(), flush=True)


if __name__ == "__main__":
    os.nice(10)
    try:
        require_opencv()
        watch(json.decode(sys.argv[1], type=CameraSettings))
    except UserError as error:
        _send(News(trouble=str(error)))
