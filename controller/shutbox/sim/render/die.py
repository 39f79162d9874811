"""Ray-traces one die: a cube of half-width 1, rounded at its edges and corners."""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Colour: TypeAlias = tuple[float, float, float]  # blue, green and red, from 0 to 1

REACH = 1.8  # the sprite's half-width: enough for a cube seen corner on
CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = {
    1: [(0, 0)],
    2: CORNERS[:2],
    3: [(0, 0), *CORNERS[:2]],
    4: CORNERS,
    5: [(0, 0), *CORNERS],
    6: [(-1, 0), (1, 0), *CORNERS],
}


@dataclass(frozen=True)
class Look:
    """Sets the colours, shape and finish of a die."""

    body: Colour = (0.88, 0.92, 0.93)
    pips: Colour = (0.08, 0.08, 0.08)
    one: Colour | None = None  # Some dice have another colour for the 1.
    four: Colour | None = None  # Some have another colour for the 4.
    disc: Colour | None = None  # Some set their pips in a disc of this colour.
    disc_margin: float = 0.04
    pip_radius: float = 0.19
    one_scale: float = 1.0
    spacing: float = 0.5
    six_width: float = 1.0
    level_two: bool = False  # The 2's pips are side by side, and not diagonal.
    edge: float = 0.2
    ball: float = 1.6  # the radius of the sphere that cuts the corners off
    dimple: float = 0.5
    gloss: float = 0.3
    shine: float = 30
    ambient: float = 0.6
    marble: float = 0
    clear: float = 0  # how plainly the far face's pips show through


@dataclass(frozen=True)
class Pose:
    """Gives a die's orientation and the camera's view of it, in degrees.

    The view is `tilt` from overhead, which moves the top face towards `lean` (0 is up).
    """

    spin: float = 0
    tilt: float = 0
    lean: float = 0
    off_axis: float = 0  # how much of the tilt is a wide lens's, which does not foreshorten the top face
    tumble: float = 0  # how far it is tipped from lying flat
    heading: float = 0  # This is the direction in which it is tipped.

    def view(self) -> Array:
        """Returns the matrix from the table's axes to the camera's: x right, y down, z towards the lens."""
        return _tipped(self.tilt, self.lean)

    def rotation(self) -> Array:
        """Returns the matrix from the die's axes to the camera's."""
        on_table = _tipped(self.tumble, self.heading) @ _about_z(self.spin)
        return np.asarray(self.view() @ on_table, np.float32)

    def leaning(self) -> complex:
        """Returns where the middle of the top face is seen, in half edges from the middle of the die."""
        x, y, _ = self.view()[:, 2]
        return complex(x, y) * self.stretch()

    def stretch(self) -> float:
        """Returns the factor by which a wide lens stretches the die."""
        return float(cos(radians(self.tilt)) ** -self.off_axis)


def sprite(
    top: int, size: float, look: Look, pose: Pose, light: Array, sides: int = 0
) -> tuple[Array, Array]:
    """Returns the colours and coverage of a die whose edge is `size` pixels. `sides` picks its side faces."""
    width = round(size * REACH * pose.stretch())
    traced = min(max(width, 80), 144)
    rotation, turn = pose.rotation(), _about_z(pose.lean)
    wide_lens = turn @ np.diag([pose.stretch(), 1, 1]) @ turn.T
    points, hit = _trace(traced, (wide_lens @ rotation).astype(np.float32), look)
    normals = _normals(points, look)
    colours = _paint(points, normals, _faces(top, sides), look)
    colours = _shade(colours, normals @ rotation.T, pose.view() @ light, look)
    image = np.zeros((traced * traced, 4), np.float32)
    image[hit] = np.column_stack([colours, np.ones(len(colours))])
    scaled = cv2.resize(image.reshape(traced, traced, 4), (width, width), interpolation=cv2.INTER_AREA)
    return scaled[..., :3], scaled[..., 3:]


def _tipped(degrees: float, towards: float) -> Array:
    c, s, turn = cos(radians(degrees)), sin(radians(degrees)), _about_z(towards)
    return np.asarray(turn @ np.array([[1, 0, 0], [0, c, -s], [0, s, c]]) @ turn.T)


def _about_z(degrees: float) -> Array:
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


def _faces(top: int, sides: int) -> list[int]:
    """Returns the faces towards -x, +x, -y, +y, -z and +z. Opposite faces add up to 7."""
    others = [face for face in range(1, 7) if face not in (top, 7 - top)]
    east = others[sides % 4]
    south = [face for face in others if face not in (east, 7 - east)][sides // 4 % 2]
    return [7 - east, east, 7 - south, south, 7 - top, top]


def _length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def _trace(width: int, rotation: Array, look: Look) -> tuple[Array, Array]:
    """Returns the points where rays hit the die, and the indices of those rays.

    Each ray jumps to the sharp cube, and then marches the short way to the rounded one.
    """
    steps = np.linspace(-REACH, REACH, width, dtype=np.float32)
    starts = (steps[None, :, None] * rotation[0] + steps[:, None, None] * rotation[1]).reshape(-1, 3)
    ray = -rotation[2] + np.float32(1e-6)
    near, far = ((sign * np.sign(ray) - starts) / ray for sign in (-1, 1))
    enters = np.maximum(np.maximum(near[:, 0], near[:, 1]), near[:, 2])
    inside = np.flatnonzero(enters < np.minimum(np.minimum(far[:, 0], far[:, 1]), far[:, 2]))
    points = starts[inside] + enters[inside, None] * ray
    for _ in range(7):
        box = _length(np.maximum(np.abs(points) - (1 - look.edge), 0)) - look.edge
        distance = np.maximum(box, _length(points) - look.ball)
        points += distance[:, None] * ray
    return points[distance < 0.02], inside[distance < 0.02]


def _normals(points: Array, look: Look) -> Array:
    normals = np.sign(points) * np.maximum(np.abs(points) - (1 - look.edge), 0)
    on_ball = _length(points) > look.ball - 0.01
    normals[on_ball] = points[on_ball]
    return np.asarray(normals / (_length(normals)[:, None] + 1e-6))


def _paint(points: Array, normals: Array, faces: list[int], look: Look) -> Array:
    """Returns the colour at each point. It also bends `normals` into each pip's dimple, to catch glare."""
    colours = np.tile(np.array(look.body, np.float32), (len(points), 1))
    if look.marble:
        veins = np.sin(points @ (np.array(look.body) * 9 % 5) + 2 * np.sin(points[:, ::-1] @ (3, 4, 5)))
        colours += look.marble * veins[:, None]
    for side, face in enumerate(faces):
        across = [axis for axis in range(3) if axis != side // 2]
        on_face = np.flatnonzero(points[:, side // 2] * (side % 2 * 2 - 1) > 0.93)
        flat = points[on_face][:, across]
        if look.clear:
            for pip in PIPS[7 - face]:
                behind = on_face[_length(flat * 1.2 - np.array(pip) * look.spacing - 0.1) < look.pip_radius]
                colours[behind] += look.clear * (look.pips - colours[behind])
        if look.disc:
            disc_radius = min(0.92, look.spacing * 1.42 + look.pip_radius + look.disc_margin)
            colours[on_face[_length(flat) < disc_radius]] = look.disc
        radius = look.pip_radius * (look.one_scale if face == 1 else 1)
        pips: list[tuple[float, float]] = list(PIPS[face])
        if face == 2 and look.level_two:
            pips = [(-0.8, 0), (0.8, 0)]
        for x, y in pips:
            centre = np.array([x * (look.six_width if face == 6 else 1), y], np.float32) * look.spacing
            in_pip = _length(flat - centre) < radius
            colours[on_face[in_pip]] = {1: look.one, 4: look.four}.get(face) or look.pips
            normals[on_face[in_pip, None], across] -= (flat[in_pip] - centre) / radius * look.dimple
    return colours


def _shade(colours: Array, normals: Array, light: Array, look: Look) -> Array:
    normals = normals / (_length(normals)[:, None] + 1e-6)
    halfway = light + np.array([0, 0, 1], np.float32)
    diffuse = look.ambient + (1.1 - look.ambient) * np.maximum(normals @ light, 0)
    glare = look.gloss * np.maximum(normals @ (halfway / np.linalg.norm(halfway)), 1e-3) ** look.shine
    return np.asarray(colours * diffuse[:, None] + glare[:, None])
