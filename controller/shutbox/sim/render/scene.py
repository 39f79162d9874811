"""Lays dice, with their shadows, on a floor."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from shutbox.sim.render.die import Array, Look, Pose, sprite

OVERHEAD = np.array([0.3, -0.4, 0.866], np.float32)


@dataclass(frozen=True)
class Die:
    """Describes a die to be drawn, and where it lies."""

    top: int
    x: float
    y: float
    size: float = 48
    look: Look = field(default_factory=Look)
    pose: Pose = field(default_factory=Pose)
    sides: int = 0
    smear: complex = 0  # how far it moves while the shutter is open

    @property
    def at(self) -> complex:
        return complex(self.x, self.y)


def lay(
    floor: Array, dice: list[Die], light: Array = OVERHEAD, shadow: float = 0.45, softness: float = 0.15
) -> Array:
    """Returns a copy of `floor`, whose colours are from 0 to 1, with dice on it. Later dice are on top."""
    image = floor.astype(np.float32)
    sprites = [(die, *_smeared(die, light)) for die in dice]
    for die, _, cover in sprites:
        margin = round(die.size / 2)
        padded = cv2.copyMakeBorder(cover, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        soft = cv2.blur(padded, (1 + round(die.size * softness * 2),) * 2)[..., None] * shadow
        at = die.at - (complex(*light[:2]) + die.pose.leaning() / 2) * die.size / 2
        _paste(image, np.zeros_like(soft), soft, at.real, at.imag)
    for die, colours, cover in sprites:
        _paste(image, colours, cover, die.x, die.y)
    return image


def photograph(image: Array, chance: np.random.Generator, noise: float = 2) -> Array:
    """Converts an image with colours from 0 to 1 into bytes, and adds a sensor's noise."""
    grain = chance.standard_normal((*image.shape[:2], 1), np.float32) * noise
    return np.asarray(np.clip(image * 255 + grain, 0, 255).astype(np.uint8))


def _smeared(die: Die, light: Array) -> tuple[Array, Array]:
    colours, cover = sprite(die.top, die.size, die.look, die.pose, light, die.sides)
    if not (reach := round(abs(die.smear) / 2)):
        return colours, cover
    streak, half = np.zeros((2 * reach + 1,) * 2, np.float32), die.smear / 2
    x, y = round(half.real), round(half.imag)
    cv2.line(streak, (reach - x, reach - y), (reach + x, reach + y), [1])
    padded = np.pad(np.dstack([colours, cover]), ((reach, reach), (reach, reach), (0, 0)))
    smeared = cv2.filter2D(padded, -1, streak / streak.sum())
    return smeared[..., :3], smeared[..., 3:]


def _paste(image: Array, colours: Array, cover: Array, x: float, y: float) -> None:
    left, top, width = round(x - len(cover) / 2), round(y - len(cover) / 2), len(cover)
    x0, y0, x1, y1 = (
        max(left, 0),
        max(top, 0),
        min(left + width, image.shape[1]),
        min(top + width, image.shape[0]),
    )
    if x0 < x1 and y0 < y1:
        part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        image[y0:y1, x0:x1] = image[y0:y1, x0:x1] * (1 - cover[part]) + colours[part]
