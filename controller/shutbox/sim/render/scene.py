"""Lays dice, with their shadows, on a floor."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from shutbox.sim.render.die import Array, Look, Pose, sprite

OVERHEAD = np.array([0.3, -0.4, 0.866], np.float32)


@dataclass(frozen=True)
class Die:
    top: int
    x: float
    y: float
    size: float = 48
    look: Look = field(default_factory=Look)
    pose: Pose = field(default_factory=Pose)
    sides: int = 0


def lay(
    floor: Array, dice: list[Die], light: Array = OVERHEAD, shadow: float = 0.45, softness: float = 0.15
) -> Array:
    """`floor` has colours from 0 to 1, and is left as it was."""
    image = floor.astype(np.float32)
    sprites = [(die, *sprite(die.top, die.size, die.look, die.pose, light, die.sides)) for die in dice]
    for die, _, cover in sprites:
        margin = round(die.size / 2)
        padded = cv2.copyMakeBorder(cover, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        soft = cv2.blur(padded, (1 + round(die.size * softness * 2),) * 2)[..., None] * shadow
        _paste(
            image, np.zeros_like(soft), soft, die.x - light[0] * die.size / 2, die.y - light[1] * die.size / 2
        )
    for die, colours, cover in sorted(sprites, key=lambda entry: entry[0].y):
        _paste(image, colours, cover, die.x, die.y)
    return image


def photograph(image: Array, chance: np.random.Generator, noise: float = 2) -> Array:
    grain = chance.standard_normal((*image.shape[:2], 1), np.float32) * noise
    return np.asarray(np.clip(image * 255 + grain, 0, 255).astype(np.uint8))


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
