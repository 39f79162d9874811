"""Renders random scenes of dice, seen through random cameras."""

from cmath import phase
from dataclasses import replace
from math import atan, cos, degrees, hypot, radians, sin, tan, tau
from random import Random

import cv2
import numpy as np

from scripts.training.floors import SIDE, clouds, colour, floor
from shutbox.sim.render.die import Array, Colour, Look, Pose
from shutbox.sim.render.scene import Die, lay, photograph

MAX_THINGS, COLUMNS = 12, 6
DECOY = 0
BLACK, WHITE, RED = (0.06, 0.06, 0.06), (0.92, 0.92, 0.92), (0.1, 0.1, 0.75)


def scene(seed: int) -> tuple[Array, Array]:
    """Returns a picture, and a row for each die and decoy in it.

    A row holds the face, x, y, size and the two parts of the offset. Unused rows have size 0.
    """
    chance = Random(seed)
    ground, decoys = floor(chance)
    offsets = {
        _harder(die, chance) if chance.random() < 0.35 else die: at for die, at in _dice(chance).items()
    }
    dice = sorted(offsets, key=lambda die: -(complex(die.x, -die.y) * die.pose.leaning()).real)  # far to near
    bearing, slant = chance.uniform(0, tau), chance.uniform(0, 1.25)
    light = np.array([cos(bearing) * sin(slant), sin(bearing) * sin(slant), cos(slant)], np.float32)
    image = lay(ground, dice, light, chance.uniform(0.05, 0.8), chance.uniform(0.02, 0.3))
    for die in dice:
        if chance.random() < 0.12:
            image = _reached_for(image, die, chance)
    things = [(die.top, die.x, die.y, die.size, at.real, at.imag) for die, at in offsets.items()]
    things += [(DECOY, *decoy, 0, 0) for decoy in decoys]
    rows = np.zeros((MAX_THINGS, COLUMNS), np.float32)
    rows[: len(things)] = np.reshape(things[:MAX_THINGS], (-1, COLUMNS))
    return _camera(image, dice, chance), rows


def any_offset(chance: Random) -> complex:
    return complex(chance.uniform(-0.75, 0.75), chance.uniform(-0.65, 0.65))


def _brightness(shade: Colour) -> float:
    return 0.114 * shade[0] + 0.587 * shade[1] + 0.299 * shade[2]


def _standing_out(chance: Random, against: Colour) -> Colour:
    while True:
        shade = chance.choice([BLACK, BLACK, WHITE, WHITE, RED, colour(chance), colour(chance, 0.2)])
        if abs(_brightness(shade) - _brightness(against)) > chance.choice([0.13, 0.3, 0.4]):
            return shade


def _look(chance: Random) -> Look:
    ivory = (chance.uniform(0.55, 0.95), chance.uniform(0.82, 0.95), chance.uniform(0.85, 0.95))
    body = chance.choice(
        [ivory, ivory, WHITE, BLACK, RED, colour(chance), colour(chance), colour(chance, 0.4)]
    )
    disc = _standing_out(chance, body) if chance.random() < 0.13 else None
    spacing = chance.uniform(0.34, 0.46) if disc else chance.uniform(0.4, 0.62)
    return Look(
        body=body,
        pips=body if disc and chance.random() < 0.7 else _standing_out(chance, disc or body),
        one=RED if _brightness(disc or body) > 0.6 and chance.random() < 0.2 else None,
        disc=disc,
        disc_margin=chance.uniform(0, 0.2),
        pip_radius=min(spacing * chance.uniform(0.24, 0.48), 0.88 - spacing),
        one_scale=chance.choice([1, 1, chance.uniform(1, 2.2)]),
        spacing=spacing,
        six_width=chance.uniform(0.75, 1.05),
        level_two=chance.random() < 0.1,
        edge=chance.uniform(0.04, 0.45),
        ball=chance.choice([1.8, chance.uniform(1.3, 1.6)]),
        dimple=chance.uniform(0, 1.1),
        gloss=chance.random() ** 2 * 0.8,
        shine=8 * 25 ** chance.random(),
        ambient=chance.uniform(0.3, 0.95),
    )


def asian_look(chance: Random) -> Look:
    """Returns a die with a large red 1, usually a red 4, and its other pips close together."""
    red = (chance.uniform(0.03, 0.3), chance.uniform(0.03, 0.3), chance.uniform(0.55, 0.95))
    pale, spacing = chance.uniform(0.8, 0.97), chance.uniform(0.33, 0.5)
    radius = spacing * chance.uniform(0.36, 0.5)
    return replace(
        _look(chance),
        body=(pale * chance.uniform(0.8, 1), pale, pale),
        pips=chance.choice([BLACK, (chance.uniform(0.3, 0.7), 0.2, 0.08)]),
        one=red,
        four=chance.choice([red, red, None]),
        disc=None,
        spacing=spacing,
        pip_radius=radius,
        one_scale=chance.uniform(0.28, 0.62) / radius,
        six_width=chance.uniform(0.65, 1),
        level_two=chance.random() < 0.4,
    )


def _any_look(chance: Random) -> Look:
    if chance.random() < 0.14:
        return asian_look(chance)
    look = _look(chance)
    if look.disc or chance.random() < 0.7:
        return look
    # The commonest dice of all: corners ground off to leave round faces, and pips that nearly touch.
    spacing = chance.uniform(0.42, 0.55)
    radius = spacing * chance.uniform(0.33, 0.48)
    return replace(look, ball=chance.uniform(1.33, 1.48), spacing=spacing, pip_radius=radius)


def _harder(die: Die, chance: Random) -> Die:
    """Returns a die with a harder look: faint or ringed pips, red on black, a large 1, or fancy plastic."""
    pale, step = chance.uniform(0.75, 1), chance.uniform(0.07, 0.3)
    body, faint = (pale, pale, pale), (pale - step, pale - step, pale - step)
    spacing = chance.uniform(0.3, 0.44)
    in_a_disc = replace(
        die.look,
        body=body,
        pips=body,
        one=None,
        spacing=spacing,
        pip_radius=spacing * chance.uniform(0.33, 0.48),
    )
    looks = [
        replace(in_a_disc, disc=faint, one_scale=1),
        replace(in_a_disc, disc=(pale * chance.uniform(0.2, 0.8),) * 3, one_scale=1),
        replace(in_a_disc, disc=chance.choice([faint, colour(chance), BLACK]), one_scale=1),
        replace(
            die.look, body=(0.12, 0.12, 0.15), pips=(0.1, 0.1, chance.uniform(0.35, 0.7)), one=None, disc=None
        ),
        replace(die.look, one_scale=chance.uniform(1.3, 2.2), disc=None) if not die.look.disc else die.look,
        replace(die.look, marble=chance.uniform(0.02, 0.14)),
        replace(
            die.look,
            body=_standing_out(chance, WHITE),
            pips=WHITE,
            one=None,
            disc=None,
            clear=chance.uniform(0.05, 0.3),
        ),
    ]
    return replace(die, look=chance.choice(looks))


def _dice(chance: Random) -> dict[Die, complex]:
    """Returns random dice, each with an offset from the lens's axis.

    The offset is chosen freely, and not from the die's place, so one scene covers many views.
    """
    size = chance.uniform(90, 200) if chance.random() < 0.06 else 20 * 3.7 ** chance.random()
    look, dice = _any_look(chance), dict[Die, complex]()
    for _ in range(chance.choice([0, 2, 4, 5, 6, 7, 8]) if size < 90 else 1):
        x, y, offset = chance.uniform(12, SIDE - 12), chance.uniform(12, SIDE - 12), any_offset(chance)
        pose, other = _pose(offset, chance), next(reversed(dice), None)
        if other and chance.random() < 0.3:  # touching, and often square on to its neighbour
            square_on, offset = chance.random() < 0.5, dice[other]
            way = radians(other.pose.spin) if square_on else chance.uniform(0, tau)
            gap = other.size * (1.03 if square_on else chance.uniform(1.15, 1.4))
            x, y = other.x + cos(way) * gap, other.y + sin(way) * gap
            pose = other.pose if square_on else replace(other.pose, spin=pose.spin)
        if chance.random() >= 0.4:
            look = _any_look(chance)
        die = Die(
            chance.randint(1, 6), x, y, size * chance.uniform(0.88, 1.05), look, pose, chance.randrange(8)
        )
        apart = all(hypot(x - old.x, y - old.y) > old.size * (1.02 if old is other else 1.4) for old in dice)
        if apart and min(x, y) > 4 and max(x, y) < SIDE - 4:
            dice[die] = offset
    return dice


def _pose(offset: complex, chance: Random) -> Pose:
    """Returns a random pose, as seen from overhead, at a slant, through a long lens or from any side."""
    spin, kind = chance.uniform(0, 360), chance.random()
    if kind > 0.85:  # a long lens
        return Pose(spin, chance.uniform(0, 10), chance.uniform(0, 360))
    if kind < 0.12:
        return Pose(spin, abs(chance.triangular(-40, 40)), chance.uniform(0, 360))
    if kind < 0.42:
        slope = offset * 0.4 - 1j * tan(radians(chance.uniform(20, 66))) * complex(1, chance.gauss(0, 0.15))
        off_axis = 0.0
    else:
        askew = complex(chance.gauss(0, 0.12), chance.gauss(0, 0.12))
        slope, off_axis = (offset + askew) * chance.uniform(0.15, 1.45), chance.uniform(0.2, 1)
    return Pose(spin, degrees(atan(abs(slope))), degrees(phase(slope * 1j)), off_axis)


def _reached_for(image: Array, die: Die, chance: Random) -> Array:
    """Draws a finger over a die, which may hide a pip, or the edge of a shadow across it."""
    cover, way = np.zeros((SIDE, SIDE), np.float32), np.exp(1j * chance.uniform(0, tau))
    shadow = chance.random() < 0.6
    width = die.size * chance.uniform(0.8, 4 if shadow else 1.3)
    gap = width / 2 + die.size * chance.uniform(-0.5 if shadow else 0.1, 0.6)
    tip, root = (complex(die.x, die.y) + way * (gap + length) for length in (0, 1.5 * die.size))
    cv2.line(cover, (int(tip.real), int(tip.imag)), (int(root.real), int(root.imag)), [1], round(width))
    blur = 1 + round(die.size * chance.uniform(0, 0.6 if shadow else 0.1))
    soft = cv2.blur(cover, (blur, blur))[..., None]
    skin = np.array([0.58, 0.68, 0.9], np.float32) * chance.uniform(0.3, 1)
    return np.asarray(image * (1 - soft) + soft * (image * chance.uniform(0.3, 0.75) if shadow else skin))


def _camera(image: Array, dice: list[Die], chance: Random) -> Array:
    size = min((die.size for die in dice), default=40)
    lighting = chance.uniform(0.5, 1.25) * (1 + clouds(chance, 3, 3) * chance.uniform(0, 0.2))
    image = image * lighting[..., None] * np.array([chance.uniform(0.88, 1.12) for _ in range(3)], np.float32)
    if chance.random() < 0.3:
        glare = np.zeros((SIDE, SIDE), np.float32)
        for die in dice:
            spot = (round(chance.gauss(die.x, die.size / 3)), round(chance.gauss(die.y, die.size / 3)))
            axes = (round(die.size * chance.uniform(0.02, 0.3)), round(die.size * chance.uniform(0.01, 0.06)))
            cv2.ellipse(glare, spot, axes, chance.uniform(0, 180), 0, 360, [chance.uniform(0.1, 0.7)], -1)
        image += cv2.GaussianBlur(glare, (0, 0), chance.uniform(0.5, 3))[..., None]
    image = cv2.GaussianBlur(image, (0, 0), 0.3 + size * 0.045 * chance.random() ** 2)
    if chance.random() < 0.2:
        image = image * 1.8 - cv2.GaussianBlur(image, (0, 0), 1.5) * 0.8  # a phone's sharpening
    picture = photograph(
        image + chance.uniform(-0.04, 0.1),
        np.random.default_rng(chance.getrandbits(32)),
        chance.uniform(0, 6),
    )
    if chance.random() < 0.2:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(35, 95)])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
