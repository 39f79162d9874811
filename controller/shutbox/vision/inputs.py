"""Prepares a picture as input for the two models. Training uses the same functions."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]  # rows of blue, green and red bytes

STRIDE = 8  # the finder answers for each square of this many pixels
FINDS = (9.0, 27.0)  # the lengths of edge, in pixels, that it learns to find
TYPICAL = 16
CROP = 48
CROP_EDGES = 1.9  # a crop's width, in edges of the die


def for_finder(picture: Picture) -> Picture:
    """Returns a picture as the finder's input: three planes of values from -2 to 2."""
    return np.ascontiguousarray(picture.transpose(2, 0, 1), np.float32) / 64 - 2


def for_counter(
    picture: Picture,
    x: float,
    y: float,
    size: float,
    offset: complex,
    turn: float = 0,
    stretch: float = 1,
    mirror: bool = False,
) -> Picture:
    """Cuts out a die at a standard size and contrast, as input for the model that counts its pips.

    Two more planes hold the die's `offset` from the lens's axis.
    """
    # Warping does not average, so a large die is cut out large and then shrunk.
    width = CROP * max(1, min(4, round(size * CROP_EDGES / CROP)))
    step, (cosine, sine) = size * CROP_EDGES / width, (np.cos(np.radians(turn)), np.sin(np.radians(turn)))
    handedness = -1 if mirror else 1
    axes = np.array([[cosine, -sine], [sine, cosine]]) * step * [stretch * handedness, 1 / stretch]
    origin = np.array([x, y]) - 0.5 - axes @ np.full(2, (width - 1) / 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(
        picture, np.column_stack([axes, origin]), (width, width), None, flags, cv2.BORDER_REPLICATE
    )
    crop = cv2.resize(cut, (CROP, CROP), interpolation=cv2.INTER_AREA).astype(np.float32)
    mean, spread = cv2.meanStdDev(crop[CROP // 4 : -CROP // 4, CROP // 4 : -CROP // 4])
    standard = (crop - mean.ravel().astype(np.float32)) / np.float32(spread.mean() + 4)
    planes = np.empty((5, CROP, CROP), np.float32)
    planes[:3] = np.clip(standard, -4, 4).transpose(2, 0, 1)
    offset *= complex(cosine, -sine)
    planes[3], planes[4] = 2 * offset.real * handedness, 2 * offset.imag
    return planes


def offset_in(picture: Picture, x: float, y: float) -> complex:
    """Returns a point's offset from the lens's axis, scaled so that a corner is 1 away.

    The counter needs it because a die shows the side faces that are towards the axis.
    """
    middle = complex(picture.shape[1], picture.shape[0]) / 2
    return (complex(x, y) - middle) / abs(middle)
