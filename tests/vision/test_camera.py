import subprocess
import sys
import time
from contextlib import closing
from itertools import chain
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from shutbox.cli.checks.camera import judge
from shutbox.core.errors import UserError
from shutbox.core.events import DiceRead, Health
from shutbox.core.troubles import Trouble
from shutbox.hardware.camera import Camera
from shutbox.hardware.dice_reader import Referee
from shutbox.settings.model import CameraSettings
from shutbox.settings.reading import load
from shutbox.sim.render.clips import Tray, two_dice
from shutbox.vision import sources
from shutbox.vision.news import Orders
from shutbox.vision.reader import Reader
from shutbox.vision.viewer import Viewer
from tests.support.boxes import shutbox, until
from tests.support.films import write_video


def film(path, roll):
    tray = Tray()
    write_video(path, chain(tray.still(2000), tray.throw(roll), tray.still(100)))


def run_until(camera, condition):
    until(lambda: camera.step(time.monotonic() * 1000) and condition(), seconds=60)


@pytest.mark.slow
@pytest.mark.versions
def test_the_real_child_process_reads_a_video_is_lost_and_is_found_again(tmp_path, monkeypatch):
    monkeypatch.setattr("shutbox.hardware.camera.RETRY_MS", 100)
    reports, video = [], tmp_path / "tray.avi"
    with closing(Camera(CameraSettings(str(video)), reports.append, Referee(lambda: (2,)))) as camera:
        run_until(camera, lambda: reports)
        assert "There is no camera or video at" in camera.advice
        film(video, (2, 6))
        run_until(camera, lambda: any(isinstance(report, DiceRead) for report in reports))
        camera.child.kill()
        run_until(camera, lambda: reports[-1] == Health("camera", None))
    assert [report.trouble for report in reports if isinstance(report, Health)] == [
        Trouble.CAMERA_LOST,
        None,
    ] * 2
    assert [report.roll for report in reports if isinstance(report, DiceRead)] == [(2, 6)]
    assert [path.name for path in tmp_path.iterdir()] == ["tray.avi"]


@pytest.mark.slow
@pytest.mark.versions
def test_an_unsure_picture_is_kept_when_the_operator_asks(tmp_path):
    film(tmp_path / "tray.avi", (1, 2, 3))
    settings = CameraSettings(str(tmp_path / "tray.avi"), keep_unsure=str(tmp_path / "new"))
    kept = str(tmp_path / "new/unsure-000.jpg")
    with closing(Camera(settings, lambda event: None, Referee(lambda: (2,)))) as camera:
        run_until(camera, lambda: cv2.haveImageReader(kept) and cv2.imread(kept) is not None)
    assert Reader().read(cv2.imread(kept)).faces == [1, 2, 3]


def test_a_folder_that_cannot_take_the_pictures_is_named_before_one_is_lost(tmp_path):
    film(tmp_path / "tray.avi", (1, 2))
    settings, reports = CameraSettings(str(tmp_path / "tray.avi"), keep_unsure="/dev/null/unsure"), []
    with closing(Camera(settings, reports.append, Referee(lambda: (2,)))) as camera:
        run_until(camera, lambda: reports)
    assert (reports[0], "may not write in" in reports[0].advice) == (
        Health("pictures", Trouble.PICTURES_NOT_KEPT),
        True,
    )


def test_a_pi_camera_is_preferred_and_closed(monkeypatch):
    picamera = MagicMock()
    picamera().sensor_resolution = 3280, 2464
    picamera.global_camera_info.return_value = [{"Id": "/base/soc/i2c0mux/i2c@1/imx219@10"}]
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=picamera))
    with closing(sources.frames(CameraSettings())) as frames:
        assert next(frames) is picamera().capture_array()
    picamera().close.assert_called_once()


def test_camera_module_3_sees_the_whole_tray_and_is_not_waited_for_for_ever(monkeypatch):
    camera = MagicMock(sensor_resolution=(4608, 2592))
    camera.capture_array.side_effect = TimeoutError
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda: camera))
    with pytest.raises(UserError, match="ribbon cable"):
        next(sources.frames(CameraSettings("pi")))
    assert camera.create_video_configuration.call_args.kwargs["sensor"] == {"output_size": (2304, 1296)}
    assert camera.create_video_configuration.call_args.args[0]["size"] == (896, 504)
    assert camera.capture_array.call_args.kwargs == {"wait": 3}
    assert [call[0] for call in camera.method_calls[-2:]] == ["cancel_all_and_flush", "close"]


@pytest.mark.parametrize(("device", "opened"), [("1", 1), ("/dev/null", "/dev/null")])
def test_a_usb_camera_is_opened_through_v4l2(device, opened, monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", MagicMock())
    cv2.VideoCapture.return_value.read.return_value = True, np.zeros((2160, 3840, 3), np.uint8)
    assert next(sources.frames(CameraSettings(device))).shape == (720, 1280, 3)
    cv2.VideoCapture.assert_called_once_with(opened, cv2.CAP_V4L2)


def test_opencv_is_loaded_only_by_the_cameras_own_process():
    code = "import sys, shutbox.cli.run; sys.exit(bool({'cv2', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda frame: frame, "It reads 3 and 5"),
        (lambda frame: frame // 5, "too dark"),
        (lambda frame: cv2.add(frame, (200, 200, 220, 0)), "Glare"),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 2.6), "out of focus"),
        (
            lambda frame: cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            "Lower the camera",
        ),
    ],
)
def test_a_poor_view_is_named(spoil, words):
    frame = spoil(next(two_dice()))
    assert words in next(judge(frame, Reader().read(frame))).text


def test_the_set_up_command_saves_the_area_and_the_picture(tmp_path):
    (tmp_path / "box.toml").write_text("# mine\n")
    done = shutbox(
        "camera", "--sim", "--config", "box.toml", "--area", "5,5,95,100", "--save", "view.png", cwd=tmp_path
    )
    assert (done.returncode, load(tmp_path / "box.toml").camera.area) == (0, (5, 5, 95, 100))
    assert (tmp_path / "view.png").exists()
    assert "left, top, right and bottom" in shutbox("camera", "--sim", "--area", "90,5,10,95").stderr


def test_doctor_names_a_missing_camera(tmp_path):
    (tmp_path / "box.toml").write_text(
        f"dice.source = 'camera'\ncamera.device = '{tmp_path}/video9'\ndisplay.bus = 31"
    )
    assert "There is no camera or video at" in shutbox("doctor", "--config", tmp_path / "box.toml").stdout


def test_a_tray_that_stays_dark_is_a_fault_until_the_light_returns():
    viewer, lit, reports = Viewer(CameraSettings()), next(two_dice()), []
    camera = Camera(CameraSettings(), reports.append, Referee(lambda: (2,)))
    for now, frame in [(0, lit), (100, lit * 0), (3000, lit * 0)]:
        camera._take(viewer.see(frame, now, Orders()), now)
    assert reports == []
    for now, frame in [(6000, lit * 0), (7000, lit)]:
        camera._take(viewer.see(frame, now, Orders()), now)
    assert reports == [Health("camera", Trouble.CAMERA_DARK), Health("camera", None)]


def test_what_a_library_prints_does_not_reach_the_box():
    code = (
        "from shutbox.vision import child; child.watch = lambda _, send: (print({1: 2}), send(child.News()))"
    )
    said = subprocess.run(
        [sys.executable, "-c", f"{code}; child.main()", "{}"], capture_output=True, text=True
    )
    assert (said.stdout, said.stderr) == ("{}\n", "{1: 2}\n")
