"""Reads a panel's pixels as a person would, knowing only what letters and dice look like."""

import numpy as np
import zxingcpp
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from shutbox.display import widgets
from shutbox.display.canvas import HEADLINE, Canvas
from shutbox.rules.house import FACES


def shows(frame, words):
    """In any of the panel's fonts."""
    return _written(np.array(frame.image()), words) or highlights(frame, words)


def highlights(frame, words):
    """Dark on light."""
    return _written(~np.array(frame.image()), words)


def dice(frame):
    """From left to right."""
    picture, found = np.array(frame.image()), []
    for face in FACES:
        canvas = Canvas()
        widgets.dice(canvas, [face], 0, 0)
        found += [
            (x, face) for _, x in _places(picture, np.array(canvas.image)[: widgets.DIE, : widgets.DIE])
        ]
    return tuple(face for _, face in sorted(found))


def digits(frame):
    """Returns the large digits, from left to right."""
    picture = np.array(frame.image())
    for font in HEADLINE[1:4]:
        stamps = {digit: (stamp := font.stamp(digit)).crop(stamp.getbbox()) for digit in "0123456789"}
        found = [
            (x, digit) for digit, ink in stamps.items() for y, x in _places(picture, np.array(ink)) if y > 28
        ]
        if found:
            return "".join(digit for _, digit in sorted(found))
    return ""


def scanned(picture):
    """Returns the text of the QR code in a picture, or an empty string."""
    return "".join(code.text for code in zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode))


def qr_code(frame):
    return scanned(frame.image().convert("L").resize((512, 256), Image.Resampling.NEAREST))


def _written(picture, words):
    stamps = (font.stamp(words) for font in HEADLINE)
    return any(_places(picture, np.array(stamp.crop(stamp.getbbox()))) for stamp in stamps)


def _places(picture, shape):
    if shape.shape[1] > picture.shape[1]:
        return []
    return np.argwhere((sliding_window_view(picture, shape.shape) == shape).all(axis=(2, 3))).tolist()
