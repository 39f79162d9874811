"""Loads picture files within limits on memory, draws a reading on them, and saves them."""

import math
import warnings
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from shutbox.core.errors import UserError
from shutbox.vision.inputs import Picture
from shutbox.vision.reader import Reading

MAX_BYTES = 32 * 2**20
MAX_PIXELS = 50_000_000
MAX_PIXELS_AT_ONCE = 13_000_000
KEPT_PIXELS = 6_000_000  # more would not fit a Zero 2 W beside the box, and the reader looks at far fewer
DIM = 64
CURE = "Give a JPEG or PNG file."
GREEN, ORANGE = (60, 200, 60), (0, 140, 255)


def load(path: Path) -> Picture:
    """Returns a picture file's pixels, upright and shrunk if need be. A failure is a `UserError`."""
    too_large = f"{path} is over the limit of 32 MiB and 50 megapixels. Scale it down."
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(too_large)
        with warnings.catch_warnings(action="ignore"), closing(Image.open(path)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise UserError(too_large)
            if image.width * image.height > MAX_PIXELS_AT_ONCE and _decodes_in_copies(image):
                raise UserError(
                    f"{path} is over 13 megapixels. Scale it down, or save it as a plain JPEG or a PNG."
                )
            deep, small = ";16" in str(getattr(image, "tile", "")), _reduced(image)
            if deep and np.asarray(small).max() < DIM:
                return _stretched(path, image.width * image.height)
            small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
        return cv2.cvtColor(np.asarray(ImageOps.exif_transpose(small)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise UserError(too_large) from None
    except (OSError, SyntaxError, ValueError) as error:
        why = getattr(error, "strerror", None)
        reason = f"{why}. {CURE}" if why else _what_it_is(path)
        raise UserError(f"{path} cannot be read: {reason}") from None


def _what_it_is(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(12)
    if start[4:11] in (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf"):
        return "it is HEIC. Save it as a JPEG. On an iPhone: Settings, Camera, Formats, Most Compatible."
    if start[4:] == b"ftypavif":
        return f"it is AVIF. {CURE}"
    if start[4:8] == b"ftyp" or start[8:] == b"AVI " or start.startswith(b"\x1aE\xdf\xa3"):
        return "it is a video. Use `shutbox read-throws` for that."
    return f"it is no picture, or a damaged one. {CURE}"


def _stretched(path: Path, pixels: int) -> Picture:
    """Loads a 16-bit file that uses only 10 or 12 bits. Pillow keeps the top 8, which are nearly black."""
    deep = None
    if pixels <= MAX_PIXELS_AT_ONCE:
        deep = cv2.imread(str(path), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR)
    if deep is None:
        raise UserError(f"{path} is nearly black in 16 bits. Save it with 8, or under 13 megapixels.")
    return cv2.convertScaleAbs(deep, alpha=255 / max(255, int(deep.max())))


def _decodes_in_copies(image: Image.Image) -> bool:
    return image.format not in ("JPEG", "MPO", "PNG") or "progressive" in image.info


def _reduced(image: Image.Image) -> Image.Image:
    """Returns an image in RGB, shrunk by a whole factor. It works in bands, to avoid a second large copy."""
    factor = math.ceil(math.sqrt(image.width * image.height / KEPT_PIXELS))
    # A JPEG can skip detail as it is decoded, which changes the image's size.
    image.draft(None, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    factor = math.ceil(math.sqrt(image.width * image.height / KEPT_PIXELS))
    small = Image.new("RGB", (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    rows = factor * max(1, 500_000 // (image.width * factor))
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        if band.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
            band = Image.fromarray((np.asarray(band) >> 8).astype(np.uint8))
        small.paste(band.convert("RGB").reduce(factor), (0, top // factor))
    return small


def drawn(picture: Picture, reading: Reading) -> Picture:
    """Returns a copy of a picture with each die ringed and labelled: green if sure, and otherwise orange."""
    marked = picture.copy()
    for die in reading.dice:
        x, y, radius = round(die.place.x), round(die.place.y), round(die.place.size * 0.9)
        ink = GREEN if die.sure else ORANGE
        weight = 1 + radius // 20
        cv2.circle(marked, (x, y), radius, ink, weight, cv2.LINE_AA)
        label = f"{die.face}{'' if die.sure else '?'}"
        scale = 0.3 + radius / 50
        (width, height), _ = cv2.getTextSize(label, 0, scale, weight + 1)
        corner = min(x + radius * 3 // 4, marked.shape[1] - width), max(y - radius * 3 // 4, height)
        cv2.putText(marked, label, corner, 0, scale, ink, weight + 1, cv2.LINE_AA)
    return marked


def save(picture: Picture, path: Path) -> None:
    """Writes a picture in the format that its name implies, and makes its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).save(path)
    except (OSError, ValueError) as error:
        raise UserError(
            f"{path} cannot be written ({error}). Name a .jpg or .png file in a folder of yours."
        ) from None
