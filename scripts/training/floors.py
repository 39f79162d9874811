"""Draws random floors, and things on them that are not dice."""

import colorsys
import string
from random import Random

import cv2
import numpy as np

from shutbox.sim.render.die import Array, Colour

SIDE = 256


def colour(chance: Random, vividness: float = 1, darkest: float = 0.05) -> Colour:
    return colorsys.hsv_to_rgb(chance.random(), chance.random() * vividness, chance.uniform(darkest, 1))


def clouds(chance: Random, across: int, down: int) -> Array:
    """Returns smooth noise around zero, with `across` by `down` blobs."""
    coarse = np.random.default_rng(chance.getrandbits(32)).standard_normal((down, across), np.float32)
    return np.asarray(cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))


def floor(chance: Random) -> tuple[Array, list[tuple[float, float, float]]]:
    """Returns a floor, and the centre and size of each thing on it that might be taken for a die."""
    pale, wood = (
        (chance.uniform(0.55, 0.95),) * 3,
        tuple(chance.uniform(0.5, 1.1) * c for c in (0.5, 0.7, 0.85)),
    )
    base = np.array(chance.choice([pale, wood, colour(chance), colour(chance, 0.3)]), np.float32)
    image = _bytes((1 + _texture(chance))[..., None] * base)
    if chance.random() < 0.15:
        _ruling(image, chance)
    decoys = [_clutter(image, chance) for _ in range(chance.choice([0, 1, 2, 3, 5, 8]))]
    decoys += [_printed(image, chance) for _ in range(chance.choice([0, 0, 0, 1, 2]))]
    if chance.random() < 0.25:
        _walls(image, chance)
    return image.astype(np.float32) / 255, decoys


def _bytes(image: Array) -> Array:
    return np.asarray(np.clip(image * 255, 0, 255).astype(np.uint8))


def _ink(chance: Random) -> list[int]:
    grey = (chance.choice([chance.random(), 0.08, 0.92]),) * 3
    return [round(255 * part) for part in chance.choice([grey, grey, colour(chance)])]


def _texture(chance: Random) -> Array:
    fine, strength = chance.randint(20, 140), chance.random() ** 2 * 0.25
    speckle = clouds(chance, fine, fine)
    grain: Array = clouds(chance, chance.randint(2, 10), fine) + speckle * 0.3
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), chance.uniform(0, 180), 1)
    grain = cv2.warpAffine(grain, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    flecks = -2 * np.clip(speckle - 0.9, 0, 1) + clouds(chance, 128, 128) * 0.3
    return np.asarray(
        strength * chance.choice([speckle * 0.1, speckle, grain, grain, flecks]) + clouds(chance, 4, 4) * 0.04
    )


def _ruling(image: Array, chance: Random) -> None:
    lines, pitch = image.copy(), chance.randint(10, 50)
    ink, slope = _ink(chance), chance.randint(-120, 120)
    for at in range(-SIDE, 2 * SIDE, pitch):
        cv2.line(lines, (at, 0), (at + slope, SIDE), ink, 1, cv2.LINE_AA)
        cv2.line(lines, (0, at), (SIDE, at - slope), ink, 1, cv2.LINE_AA)
    weight = chance.uniform(0.15, 0.8)
    cv2.addWeighted(lines, weight, image, 1 - weight, 0, image)


def _box(image: Array, x: float, y: float, size: tuple[float, float], angle: float, ink: list[int]) -> None:
    corners = cv2.boxPoints(((x, y), (size[0] * 0.8, size[1] * 0.8), angle)).astype(np.int32)
    cv2.fillPoly(image, [corners], ink, cv2.LINE_AA)
    cv2.polylines(image, [corners], True, ink, max(1, round(min(size) * 0.2)), cv2.LINE_AA)


def _clutter(image: Array, chance: Random) -> tuple[float, float, float]:
    x, y, size = chance.randrange(SIDE), chance.randrange(SIDE), round(16 * 5 ** chance.random())
    ink, angle = _ink(chance), chance.uniform(0, 180)
    kind = chance.choice(
        ["stud", "stud", "ring", "keys", "words", "cable", "slab", "plug", "finger", "crumbs"]
    )
    if kind in ("stud", "ring"):
        if chance.random() < 0.4:
            _box(
                image,
                x,
                y,
                (size * chance.uniform(4, 12), size * chance.uniform(1.2, 3)),
                angle,
                _ink(chance),
            )
        axes = (size // 3, round(size / chance.uniform(3, 4)))
        cv2.ellipse(image, (x, y), axes, angle, 0, 360, ink, -1 if kind == "stud" else 2, cv2.LINE_AA)
    elif kind == "keys":
        legend, angle = _ink(chance), chance.uniform(-0.5, 0.5)
        for key in range(chance.choice([1, 6, 9])):
            at = complex(x, y) + complex(key % 3, key // 3) * size * 1.15 * np.exp(1j * angle)
            _box(image, at.real, at.imag, (size, size), np.degrees(angle), ink)
            letter = chance.choice(string.ascii_uppercase + "123456789<>/")
            cv2.putText(
                image,
                letter,
                (int(at.real - size / 6), int(at.imag + size / 6)),
                0,
                size / 60,
                legend,
                1 + size // 40,
            )
    elif kind == "words":
        words = "".join(
            chance.choices(string.ascii_letters + string.digits + " .,=", k=chance.randint(1, 12))
        )
        cv2.putText(
            image,
            words,
            (x - size // 2, y + size // 4),
            chance.randrange(8),
            size / 40,
            ink,
            chance.randint(1, 3),
        )
    elif kind in ("cable", "plug"):
        heading = np.radians(angle) + np.cumsum(np.full(30, chance.uniform(-0.2, 0.2)))
        path = np.column_stack([x + np.cumsum(np.cos(heading)) * 9, y + np.cumsum(np.sin(heading)) * 9])
        cv2.polylines(image, [path.astype(np.int32)], False, ink, 1 + size // 6, cv2.LINE_AA)
        if kind == "plug":
            _box(image, x, y, (size * chance.uniform(1, 2), size), angle, ink)
    elif kind == "slab":
        _box(image, x, y, (size * chance.uniform(1, 6), size * chance.uniform(1, 3)), angle, ink)
    elif kind == "finger":
        skin = [round(chance.uniform(0.9, 1.1) * part * (0.4 + angle / 300)) for part in (150, 175, 230)]
        cv2.ellipse(
            image, (x, y), (size * 2, size // 2), chance.uniform(0, 180), 0, 360, skin, -1, cv2.LINE_AA
        )
    else:
        for _ in range(chance.randint(2, 14)):
            spot = (round(chance.gauss(x, size)), round(chance.gauss(y, size)))
            cv2.circle(image, spot, chance.randint(1, 1 + size // 8), ink, -1, cv2.LINE_AA)
    return x, y, size


def _printed(image: Array, chance: Random) -> tuple[float, float, float]:
    """Draws keys or labels at any angle, often at the edge. Small print on a square resembles pips."""
    x, y, size = (
        chance.choice([chance.randrange(SIDE), 8, SIDE - 8]),
        chance.randrange(SIDE),
        chance.randint(25, 90),
    )
    layer, body, legend = np.zeros((SIDE, SIDE, 4), np.uint8), [*_ink(chance), 255], [*_ink(chance), 255]
    length = size * chance.choice([1, 1, 1.3, 2.2])
    for across, down in [(0, 0), (0, 1), (1, 0), (1, 1), (0, -1)][: chance.choice([1, 2, 5])]:
        middle = x + across * (length + size * 0.12), y + down * size * 1.12
        _box(layer, *middle, (length, size), 0, body)
        words = "".join(chance.choices(string.ascii_letters + string.digits, k=chance.randint(1, 5)))
        corner = (
            round(middle[0] - length * chance.uniform(0.1, 0.4)),
            round(middle[1] + size * chance.uniform(0, 0.4)),
        )
        cv2.putText(layer, words, corner, 0, size / chance.uniform(60, 200), legend, chance.randint(1, 2))
    turned = cv2.warpAffine(layer, cv2.getRotationMatrix2D((x, y), chance.uniform(0, 360), 1), (SIDE, SIDE))
    image[:] = np.clip(image * (1 - turned[..., 3:] / 255) + turned[..., :3], 0, 255)
    return x, y, size


def _walls(image: Array, chance: Random) -> None:
    """Draws the rim of a cup, or the sides of a tray."""
    x, y, reach = chance.randint(40, 216), chance.randint(40, 216), chance.randint(90, 220)
    ink, thickness = _ink(chance), chance.choice([4, 12, 30, 120])
    if chance.random() < 0.5:
        cv2.circle(image, (x, y), reach + thickness // 2, ink, thickness, cv2.LINE_AA)
    else:
        corners = cv2.boxPoints(((x, y), (2 * reach + thickness,) * 2, chance.uniform(0, 90)))
        cv2.polylines(image, [corners.astype(np.int32)], True, ink, thickness, cv2.LINE_AA)
