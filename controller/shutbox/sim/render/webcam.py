"""Simulates what a cheap camera on a mast does to a picture."""

from dataclasses import dataclass
from math import sin, tau

import cv2
import numpy as np

from shutbox.sim.render.die import Array


@dataclass(frozen=True)
class Flaws:
    """Says how much of each flaw a camera has."""

    noise: float = 2  # in grey levels
    blur: float = 0.5  # in pixels
    shake: float = 0  # in pixels
    sway: float = 0  # The whole picture wanders slowly by up to this many pixels.
    hunting: float = 0  # how far the exposure swings
    flicker: float = 0  # the depth of the bands that mains lighting rolls down the picture
    drift: float = 0  # how far the white balance swings
    grey: bool = False
    quality: int | None = None  # This is the JPEG quality, or None for no compression.


class Webcam:
    """Adds a cheap camera's flaws to rendered frames."""

    def __init__(self, flaws: Flaws, first: Array, chance: np.random.Generator) -> None:
        self._flaws, self._chance = flaws, chance
        self._wanted, self._gain = sum(cv2.mean(first)), 1.0
        grain = chance.normal(0, flaws.noise, (2 * len(first), *first.shape[1:]))
        self._grain = grain.round().astype(np.int16)

    def photograph(self, picture: Array, seconds: float) -> Array:
        """Returns a picture as the camera would give it, this many seconds after it started."""
        flaws, (height, width) = self._flaws, picture.shape[:2]
        if flaws.shake or flaws.sway:
            swayed = flaws.sway * np.sin([seconds * 1.1, seconds * 0.7])
            shift = np.column_stack([np.eye(2), swayed + self._chance.uniform(-flaws.shake, flaws.shake, 2)])
            picture = cv2.warpAffine(picture, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (0, 0), flaws.blur)
        if flaws.hunting or flaws.flicker:
            picture = cv2.multiply(picture, self._exposure(picture, seconds), scale=1 / 128)
        if flaws.drift:
            warmth = flaws.drift * sin(seconds * 1.7)
            picture = cv2.transform(picture, np.diag([1 - warmth, 1, 1 + warmth]))
        top = self._chance.integers(height)
        picture = cv2.add(picture, self._grain[top : top + height], dtype=cv2.CV_8U)
        if flaws.grey:
            picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        if flaws.quality is None:
            return picture
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, flaws.quality])[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))

    def _exposure(self, picture: Array, seconds: float) -> Array:
        """Returns each pixel's gain, with 128 for no change. It lags the brightness, and never settles."""
        self._gain += (self._wanted / sum(cv2.mean(picture)) - self._gain) * 0.15
        bands = np.sin(np.linspace(0, 3 * tau, len(picture)) + seconds * 37) * self._flaws.flicker
        gains = self._gain * (1 + self._flaws.hunting * sin(seconds * 5)) * (1 + bands)
        rows = np.clip(gains * 128, 0, 255).astype(np.uint8)
        return np.repeat(rows, picture[0].size).reshape(picture.shape)
