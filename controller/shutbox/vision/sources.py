"""Supplies frames from a Pi camera, a USB camera or a video file."""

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
FRAME_SECONDS = 3  # This is the longest wait for a frame.
CONTINUOUS_FOCUS = 2

Frames = Generator[Picture, None, None]


def frames(camera: CameraSettings) -> Frames:
    """Yields the camera's frames without end, and raises a `UserError` when the camera is lost."""
    if camera.device == "pi" or (camera.device == "auto" and _has_pi_camera()):
        return _pi_camera()
    return _opencv("0" if camera.device == "auto" else camera.device)


def tray_of(frame: Picture, camera: CameraSettings) -> Picture:
    """Returns the tray's part of a frame, which shares the frame's pixels."""
    left, top, right, bottom = camera.area
    height, width = frame.shape[:2]
    return frame[top * height // 100 : bottom * height // 100, left * width // 100 : right * width // 100]


def scaled_down(frame: Picture) -> Picture:
    """Limits the cost of a frame from a recording, or from a camera that ignores the size asked for."""
    scale = MAX_SIDE / max(frame.shape)
    if scale >= 1:
        return frame
    return cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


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
    except (ImportError, ValueError) as error:  # A ValueError means that pip has replaced its numpy.
        raise UserError(
            f"picamera2 does not load ({error}). Run `sudo systemd/install.sh --camera`."
        ) from None
    except (IndexError, RuntimeError) as error:
        raise UserError(
            f"No Pi camera is free ({error}). Check its ribbon cable, with the power off."
        ) from None
    with closing(camera):
        controls = {"FrameRate": FRAME_RATE}
        if "AfMode" in camera.camera_controls:
            controls["AfMode"] = CONTINUOUS_FOCUS
        # Half the sensor's size selects its uncropped, binned mode. Module 3 would default to a cropped one.
        sensor = {"output_size": tuple(side // 2 for side in camera.sensor_resolution)}
        # In memory, RGB888 is blue, green and red, which is OpenCV's order.
        main = {"size": _shaped_like(*camera.sensor_resolution), "format": "RGB888"}
        camera.configure(camera.create_video_configuration(main, controls=controls, sensor=sensor))
        camera.start()
        try:
            while True:
                yield camera.capture_array(wait=FRAME_SECONDS)
        except TimeoutError:
            camera.cancel_all_and_flush()  # Otherwise closing the camera would wait for the frame too.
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
    """Plays a video at its own speed, and then repeats its last frame, since looping would throw again."""
    interval, due, last = 1 / (capture.get(cv2.CAP_PROP_FPS) or FRAME_RATE), time.monotonic(), None
    while True:
        has_frame, frame = capture.read()
        if has_frame:
            last = scaled_down(frame)
        if last is None:
            return
        due = max(due + interval, time.monotonic())
        time.sleep(max(0, due - time.monotonic()))
        yield last
