import json
from itertools import chain, islice

import cv2
import pytest

from shutbox.settings.model import CameraSettings
from shutbox.sim.render.clips import Tray
from shutbox.vision.recordings import throws
from tests.support.boxes import shutbox, shutbox_process
from tests.support.films import write_video


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Its throws stop at 1.5, 4.3 and 7.1 s, and it ends as the last does."""
    tray, path = Tray(), tmp_path_factory.mktemp("video") / "Zoë's tray %d.mp4"
    clips = [tray.still(1000)]
    for roll in (2, 4), (1, 2, 3):
        clips += tray.throw(roll), tray.still(1000), tray.pick_up(3, 1000 / len(roll)), tray.reach(None)
    write_video(path.with_name("plain.mp4"), chain(*clips, tray.throw((6,)), tray.still(100)), "mp4v")
    return path.with_name("plain.mp4").rename(path)


def test_each_throw_is_a_line_on_the_recordings_clock(evening):
    done = shutbox("read-throws", evening, "--due", "1,2", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert ([line["dice"] for line in lines], done.stderr) == ([[2, 4], None, [6]], "")
    assert [(line["guess"], line["reason"]) for line in lines[:2]] == [
        ([2, 4], "arrived"),
        (None, "too many dice"),
    ]
    assert [line["at"] for line in lines] == pytest.approx([1.6, 4.5, 7.3], abs=0.25)


def test_two_dice_where_one_is_due_are_not_sure_and_the_guess_is_shown(evening):
    assert "not sure: 2 4?" in shutbox("read-throws", evening, "--due", "1").stdout


def test_a_recording_over_the_limit_is_refused_with_the_cure(evening, monkeypatch):
    monkeypatch.setattr("shutbox.vision.recordings.MAX_PIXELS", 400 * 300)
    done = shutbox("read-throws", evening)
    assert (done.returncode, done.stdout, "is 480x360" in done.stderr) == (2, "", True)


def test_only_the_area_is_watched(evening):
    assert "No throws" in shutbox("read-throws", evening, "--area", "0,0,100,10").stdout


@pytest.mark.parametrize(
    ("name", "words"), [("none.mp4", "no file at"), ("notes.mp4", "no video"), ("dice.png", "read-dice")]
)
def test_what_is_no_video_is_named(name, words, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    cv2.imwrite(str(tmp_path / "dice.png"), next(Tray().still(50)))
    done = shutbox_process("read-throws", name, "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize("frames", [5, 7, 9])
@pytest.mark.slow
def test_a_recording_that_ends_while_the_dice_roll_gives_no_roll(frames, tmp_path):
    tray = Tray()
    write_video(tmp_path / "cut.avi", chain(tray.still(1000), islice(tray.throw((2, 5)), frames)))
    assert [read.confidence for _, read in throws(tmp_path / "cut.avi", CameraSettings(), (2,))] == [0]
