import json

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from shutbox.core.errors import UserError
from shutbox.sim.render.die import Look, Pose
from shutbox.sim.render.scene import Die, lay, photograph
from shutbox.vision import pictures
from shutbox.vision.reader import Reader
from tests.support.boxes import peak_mib, shutbox

LOOKS = {
    "ivory": Look(),
    "red": Look(body=(0.1, 0.1, 0.7), pips=(0.95, 0.95, 0.95)),
    "black and glossy": Look(body=(0.08, 0.08, 0.08), pips=(0.9, 0.9, 0.9), gloss=0.6),
}


def picture(*dice, floor=(0.3, 0.5, 0.2)):
    return photograph(lay(np.full((480, 640, 3), floor), list(dice)), np.random.default_rng(0))


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("size", [24, 60, 150])
def test_every_face_in_any_colour_and_size_with_its_sides_in_view(reader, look, size):
    for face in range(1, 7):
        die = Die(face, 300, 250, size, LOOKS[look], Pose(face * 25, 22, face * 60))
        assert reader.read(picture(die)).faces == [face]


def test_touching_dice_and_a_third_one(reader):
    assert reader.read(picture(Die(6, 200, 200), Die(4, 249, 200), Die(1, 500, 300))).faces == [1, 4, 6]


def test_an_empty_tray_with_a_coin_in_it(reader):
    tray = picture()
    cv2.circle(tray, (300, 200), 20, (40, 40, 40), -1)
    assert reader.read(tray).faces == []


def test_a_face_that_cannot_be_seen_is_never_a_confident_guess(reader):
    for face in range(1, 7):
        blurred = cv2.GaussianBlur(picture(Die(face, 300, 200)), (0, 0), 7)
        assert reader.read(blurred).faces in (None, [], [face])


def test_bad_files_are_named_and_the_others_still_read(tmp_path):
    cv2.imwrite(str(tmp_path / "good.png"), picture(Die(5, 200, 200), Die(3, 400, 300)))
    Image.open(tmp_path / "good.png").convert("P").save(tmp_path / "palette.gif")
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    (tmp_path / "notes.jpg").write_text("no picture")
    names = ["notes.jpg", "good.png", "huge.png", "none.png", "palette.gif", "dot.png"]
    done = shutbox("read-dice", *names, "--json", "--draw", "marked", cwd=tmp_path)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["file"], line["dice"]) for line in lines] == list(
        zip(names, [None, [3, 5], None, None, [3, 5], []], strict=True)
    )
    assert (done.returncode, len(done.stderr.splitlines()), "50 megapixels" in done.stderr) == (2, 3, True)
    assert (tmp_path / "marked/2-good.jpg").exists()


@pytest.mark.parametrize("name", ["largest.png", "largest.jpg"])
@pytest.mark.slow
@pytest.mark.versions
def test_the_largest_picture_fits_a_zero_2_w_beside_the_box(name, tmp_path):
    Image.new("RGB", (8000, 6200), "green").save(tmp_path / name, compress_level=1)
    assert peak_mib("read-dice", tmp_path / name) < 310


@pytest.mark.parametrize("share", [0.6, 0.75, 0.9])
def test_a_die_that_fills_the_picture(reader, share):
    for face in range(1, 7):
        assert reader.read(picture(Die(face, 320, 240, 480 * share, pose=Pose(face * 2)))).faces == [face]


def test_a_large_red_one_and_a_red_four(reader):
    red = (0.1, 0.1, 0.85)
    look = Look(one=red, four=red, one_scale=2.6, spacing=0.42, ball=1.45)
    for size in (28, 50, 90):
        assert reader.read(picture(Die(1, 200, 200, size, look), Die(4, 400, 300, size, look))).faces == [
            1,
            4,
        ]


@pytest.mark.parametrize(("x", "y", "lean"), [(60, 55, -53), (580, 55, 53), (60, 425, -127), (580, 425, 127)])
def test_a_rounded_die_in_the_corner_of_a_wide_lens_shows_its_top_and_not_its_sides(reader, x, y, lean):
    for face in range(1, 7):
        die = Die(face, x, y, 56, Look(ball=1.42), Pose(face * 15, 47, lean, off_axis=0.6), face)
        assert reader.read(picture(die)).faces == [face]


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("name", ["grey.png", "colour.png", "colour.tif"])
def test_a_camera_s_own_depth_in_a_16_bit_file(reader, bits, name, tmp_path):
    tray = picture(Die(5, 200, 200), Die(3, 400, 300))
    tray = cv2.cvtColor(tray, cv2.COLOR_BGR2GRAY) if "grey" in name else tray
    cv2.imwrite(str(tmp_path / name), tray.astype(np.uint16) << (bits - 8))
    assert reader.read(pictures.load(tmp_path / name)).faces == [3, 5]


def test_a_phone_s_photograph_is_turned_upright(tmp_path):
    photograph = Image.new("RGB", (64, 48))
    photograph.getexif()[ExifTags.Base.Orientation] = 6
    photograph.save(tmp_path / "sideways.jpg", exif=photograph.getexif())
    assert pictures.load(tmp_path / "sideways.jpg").shape == (64, 48, 3)


@pytest.mark.parametrize(("brand", "words"), [(b"heic", "is HEIC.*iPhone"), (b"isom", "read-throws")])
def test_a_file_of_another_kind_is_not_called_damaged(brand, words, tmp_path):
    (tmp_path / "IMG_0001.jpg").write_bytes(b"\0\0\0\x18ftyp" + brand + bytes(100))
    with pytest.raises(UserError, match=words):
        pictures.load(tmp_path / "IMG_0001.jpg")
