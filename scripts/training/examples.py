"""Cuts training examples from rendered scenes."""

from math import hypot, log
from random import Random

import cv2
import numpy as np

from scripts.training.floors import SIDE
from scripts.training.scenes import DECOY, any_offset
from shutbox.sim.render.die import Array
from shutbox.vision.inputs import FINDS, STRIDE, TYPICAL, for_counter, for_finder

TILE = 96
CELLS = (np.arange(TILE // STRIDE, dtype=np.float32) + 0.5) * STRIDE


def finder_example(picture: Array, things: Array, chance: Random) -> tuple[Array, Array]:
    """Returns a random tile of a scene, and the finder's targets for each of its cells.

    The targets are whether a die is there, whether the cell counts, the x and y offsets, and the log size.
    """
    width, height = (
        min(SIDE, round(side * chance.uniform(0.87, 1.15))) for side in [chance.uniform(150, 330)] * 2
    )
    left, top = chance.randint(0, SIDE - width), chance.randint(0, SIDE - height)
    tile = cv2.resize(
        picture[top : top + height, left : left + width], (TILE, TILE), interpolation=cv2.INTER_AREA
    )
    mirror = chance.random() < 0.5
    target = np.zeros((5, len(CELLS), len(CELLS)), np.float32)
    target[1] = 1
    for x, y, size in things[things[:, 0] != DECOY, 1:4]:
        x, y, size = (
            (x - left) * TILE / width,
            (y - top) * TILE / height,
            size * TILE / (width * height) ** 0.5,
        )
        dx, dy = np.meshgrid((TILE - x if mirror else x) - CELLS, y - CELLS)
        away = np.hypot(dx, dy)
        if FINDS[0] * 0.6 < size < FINDS[1] * 1.6:
            target[1][(away < max(size * 0.5, STRIDE)) & (target[0] == 0)] = 0
        if FINDS[0] <= size <= FINDS[1] and min(x, y) > 1 and max(x, y) < TILE - 1:
            own = away <= max(away.min(), size * 0.3)
            target[:2, own], target[4, own] = 1, log(size / TYPICAL)
            target[2, own], target[3, own] = dx[own] / STRIDE, dy[own] / STRIDE
    return for_finder(_recoloured(tile[:, ::-1] if mirror else tile, chance)), target


def counter_example(
    picture: Array, things: Array, false_finds: list[Array], chance: Random
) -> tuple[Array, int]:
    """Returns a random crop of a scene, and its face, which is `DECOY` if it shows no die."""
    dice = things[things[:, 0] != DECOY]
    if len(dice) and chance.random() < 0.8:
        face, x, y, size, across, down = chance.choice(list(dice))
        offset = complex(across, down)
        x, y, size = (
            chance.gauss(x, size * 0.06),
            chance.gauss(y, size * 0.06),
            size * chance.lognormvariate(-0.05, 0.16),
        )
    else:
        face, offset, (x, y, size) = DECOY, any_offset(chance), _not_a_die(things, dice, false_finds, chance)
    view = chance.gauss(0, 7), chance.lognormvariate(0, 0.06), chance.random() < 0.5
    crop = for_counter(picture, x, y, size, offset, *view)
    crop[:3] += chance.uniform(-0.12, 0.12) * crop[:3] ** 2  # another camera's tone curve
    if chance.random() < 0.3:
        crop = crop[[*chance.sample(range(3), 3), 3, 4]]  # This shuffles the colours.
    return crop, int(face)


def is_on_a_die(x: float, y: float, size: float, dice: Array) -> bool:
    return any(hypot(x - die[1], y - die[2]) < die[3] * 0.42 and 0.48 < size / die[3] < 1.9 for die in dice)


def _not_a_die(
    things: Array, dice: Array, false_finds: list[Array], chance: Random
) -> tuple[float, float, float]:
    while True:
        x, y, size = chance.uniform(0, SIDE), chance.uniform(0, SIDE), 20 * 5 ** chance.random()
        if len(dice) and chance.random() < 0.12:  # one pip, or a few
            x, y, size = chance.choice(list(dice))[1:4]
            x, y, size = (
                chance.gauss(x, size * 0.15),
                chance.gauss(y, size * 0.15),
                size * chance.uniform(0.15, 0.4),
            )
        elif false_finds and chance.random() < 0.7:
            x, y, size = chance.choice(false_finds)
        elif (thing := chance.choice(list(things)))[3]:
            # This gives a decoy, or a die seen off centre or at the wrong scale.
            miss = thing[3] * (0.05 if thing[0] == DECOY else 0.4)
            x, y, size = (
                chance.gauss(thing[1], miss),
                chance.gauss(thing[2], miss),
                thing[3] * chance.lognormvariate(0, 0.5),
            )
        if not is_on_a_die(x, y, size, dice):
            return x, y, size
        false_finds = []


def _recoloured(picture: Array, chance: Random) -> Array:
    if chance.random() < 0.3:
        picture = picture[..., chance.sample(range(3), 3)]
    return np.asarray(picture * np.float32(chance.uniform(0.7, 1.2)) + np.float32(chance.uniform(-15, 15)))
