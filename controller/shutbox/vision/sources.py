"""Where frames come from: a Pi camera, a USB camera or a video file."""

import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from importlib import import_module
from math import sqrt
from pathlib import Path

import cv2

from shutbox.core.errors import UserError
from shutbox.settings.model import CameraSettings
from shutbox.vision.inputs import Picture

SIZE = (800, 600)
MAX_SIDE = 1280
FRAME_RATE = 20
FRAME_SECONDS = 3  # the longest wait for one
CONTINUOUS_FOCUS = 2

Frames = Generator[Picture, None, None]


def frames(camera: CameraSettings) -> Frames:
    """Never ends, but raises UserError when the camera is lost."""
    if camera.device == "pi" or (camera.device == "auto" and _has_pi_camera()):
        return _pi_camera()
    return _opencv("0" if camera.device == "auto" else camera.device)


def tray_of(frame: Picture, camera: CameraSettings) -> Picture:
    left, top, right, bottom = camera.area
    height, width = frame.shape[:2]
    return frame[top * height // 100 : bottom * height // 100, left * width // 100 : right * width // 100]


def scaled_down(frame: Picture) -> Picture:
    """Limits the cost of a frame from a recording, or from a camera that ignores the size asked for."""
    scale = MAX_SIDE / max(frame.shape)
    return frame if scale >= 1 else cv2.resize(frame, None, None, scale, scale, cv2.INTER_AREA)


def _has_pi_camera() -> bool:
    with suppress(ImportError, ValueError):
        # libcamera lists USB cameras too, and OpenCV drives those better.
        return any(
            "usb" not in info["Id"] for info in import_module("picamera2").Picamera2.global_camera_info()
        )
    return False


def _pi_camera() -> Frames:
    try:
        camera = import_module("picamera2").Picamera2()
    except (
        ImportError,
        ValueError,
    ) as error:  # ValueError: pip's numpy has displaced the one it was built for
        raise UserError(
            f"picamera2 does not load ({error}). Run `sudo systemd/install.sh --camera`."
        ) from None
    except (IndexError, RuntimeError) as error:
        raise UserError(
            f"No Pi camera is free ({error}). Check its ribbon cable, with the power off."
        ) from None
    with closing(camera):
        controls = {"FrameRate": FRAME_RATE} | (
            {"AfMode": CONTINUOUS_FOCUS} if "AfMode" in camera.camera_controls else {}
        )
        # Half the sensor's size is its binned mode, which sees all. Unasked, Module 3 takes a cropped one.
        sensor = {"output_size": tuple(side // 2 for side in camera.sensor_resolution)}
        main = {
            "size": _shaped_like(*camera.sensor_resolution),
            "format": "RGB888",
        }  # which is blue, green, red in memory, as OpenCV wants
        camera.configure(camera.create_video_configuration(main, controls=controls, sensor=sensor))
        camera.start()
        try:
            while True:
                yield camera.capture_array(wait=FRAME_SECONDS)
        except TimeoutError:
            camera.cancel_all_and_flush()  # or closing it would wait for that frame too
            raise UserError(
                "The Pi camera sends no frames. Check its ribbon cable, with the power off."
            ) from None


def _shaped_like(width: int, height: int) -> tuple[int, int]:
    """Returns a size with no more pixels than `SIZE`. picamera2 would crop a picture of any other shape."""
    across = round(sqrt(SIZE[0] * SIZE[1] * width / height)) // 32 * 32
    return across, round(across * height / width / 2) * 2


def _opencv(device: str) -> Frames:
    is_file = Path(device).is_file()
    if not (is_file or device.isdecimal() or Path(device).exists()):
        raise UserError(f"There is no camera or video at {device}. Plug it in, or correct [camera] device.")
    # Debian's OpenCV would try GStreamer first, where setting the size can kill the stream.
    back_end = cv2.CAP_V4L2 if sys.platform == "linux" and not is_file else cv2.CAP_ANY
    capture = cv2.VideoCapture(int(device) if device.isdecimal() else device, back_end)
    try:
        if is_file:
            yield from _played(capture)
        for setting, value in zip((cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT), SIZE, strict=True):
            capture.set(setting, value)
        while (got := capture.read())[0]:
            yield scaled_down(got[1])
    finally:
        capture.release()
    raise UserError(
        f"The camera {device} gives no picture. Check its cable, and that you are in the video group."
    )


def _played(capture: cv2.VideoCapture) -> Iterator[Picture]:
    """At its own speed, and then its last frame for ever: starting again would throw the dice again."""
    interval, due, last = 1 / (capture.get(cv2.CAP_PROP_FPS) or FRAME_RATE), time.monotonic(), None
    while (got := capture.read())[0] or last is not None:
        last = scaled_down(got[1]) if got[0] else last
        due = max(due + interval, time.monotonic())
        time.sleep(max(0, due - time.monotonic()))
        if last is not None:
            yield last
