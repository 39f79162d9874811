"""Runs the camera in a process of its own, so that reading a frame never delays a flip.

Its argument is the camera's settings. It reads orders from standard input, and writes news, as JSON lines.
"""

import os
import select
import sys
import time
from collections.abc import Callable

from msgspec import json

from shutbox.core.errors import UserError
from shutbox.settings.model import CameraSettings
from shutbox.vision import require_opencv
from shutbox.vision.news import News, Orders

HEARTBEAT_SECONDS = 0.5


def watch(camera: CameraSettings, send: Callable[[News], None]) -> None:
    """Sends the news from each frame, or a heartbeat if there is none, until the box closes its pipe."""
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
        if news != News(is_dark=news.is_dark) or time.monotonic() >= heartbeat:
            heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            send(news)


def main() -> None:
    """Runs the camera at a low priority, and reports any failure as its last news."""
    os.nice(10)
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as to_the_box:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a camera library may print things of its own

        def send(news: News) -> None:
            print(json.encode(news).decode(), file=to_the_box, flush=True)

        try:
            require_opencv()
            watch(json.decode(sys.argv[1], type=CameraSettings), send)
        except UserError as error:
            send(News(trouble=str(error)))


if __name__ == "__main__":
    main()
