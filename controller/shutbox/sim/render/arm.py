"""Draws a player's arm and its shadow over the tray. Points are complex numbers, in pixels."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from shutbox.sim.render.die import Array, Colour

# Each part is (start, end, width), in die edges. A point is measured from the tip of the first finger:
# its real part is towards the shoulder, and its imaginary part is across the hand.
FINGERS = (
    (0.5, 4.5 + 0.3j, 1.05),
    (0.4 + 1.3j, 4.3 + 1.3j, 1.05),
    (0.9 + 2.6j, 4.5 + 2.3j, 1.0),
    (2 + 3.9j, 5 + 3.1j, 0.9),
    (1.6 - 1.9j, 6.5, 1.25),
)
PALM, FOREARM, SLEEVE = (5.5 + 1.6j, 7 + 1.5j, 4.6), (8 + 1.5j, 40 + 1.5j, 3.6), (12 + 1.5j, 40 + 1.5j, 4.6)
COARSE = 4  # a shadow is drawn this many times smaller


@dataclass(frozen=True)
class ArmLook:
    """Sets the colours of an arm, and the look of its shadow."""

    skin: Colour = (0.55, 0.65, 0.85)
    sleeve: Colour = (0.45, 0.25, 0.2)
    shadow: float = 0.4
    room_light: Colour = (1, 1, 1)  # This tints the shadow, which the lamp does not reach.
    softness: float = 0.6  # This and the offset are in die edges.
    shadow_offset: complex = 2 - 1j


class Arm:
    """Moves an arm through the places that it is sent to, a little in each frame."""

    def __init__(self, middle: complex, side: complex, edge: float, look: ArmLook) -> None:
        self.outside, self._shoulder = (middle + side * abs(middle) * far for far in (1.3, 2.6))
        self._edge, self._look = edge, look
        self.tip: complex | None = None
        self.in_view = True  # If this is false, only the arm's shadow is drawn.
        self._route: deque[complex | None] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._route)

    def go(self, to: complex | None, frames: int) -> None:
        """Adds a move that takes this many frames to the arm's route. None means out of the picture."""
        start = self._route[-1] if self._route else self.tip
        start, end = (self.outside if point is None else point for point in (start, to))
        shares = (1 - np.cos(np.linspace(0, np.pi, max(1, frames) + 1)[1:-1])) / 2
        self._route += [*(complex(start + (end - start) * share) for share in shares), to]

    def back_from(self, point: complex) -> complex:
        """Returns a step of one pixel from a point towards the shoulder."""
        return (self._shoulder - point) / abs(self._shoulder - point)

    def peek(self) -> complex:
        """Returns where the fingertip will be in the next frame."""
        return self._route[0] or self.outside

    def step(self) -> None:
        """Moves the arm on by one frame."""
        if self._route:
            self.tip = self._route.popleft()

    def draw(self, picture: Array) -> Array:
        if self.tip is None:
            return picture
        look, (height, width) = self._look, picture.shape[:2]
        shade = np.full((height // COARSE, width // COARSE, 3), 255, np.uint8)
        light_left = np.multiply(look.room_light, 1 - look.shadow)
        for part in (*FINGERS, PALM, SLEEVE, FOREARM):
            self._limb(shade, self.tip + look.shadow_offset * self._edge, part, light_left, COARSE)
        soft = cv2.GaussianBlur(shade, (0, 0), look.softness * self._edge / COARSE)
        picture = cv2.multiply(picture, cv2.resize(soft, (width, height)), scale=1 / 255)
        if self.in_view:
            for parts, colour in (((*FINGERS, PALM, FOREARM), look.skin), ((SLEEVE,), look.sleeve)):
                for share, light in ((1, 0.72), (0.85, 0.84), (0.65, 0.93), (0.4, 1)):  # This looks round.
                    for start, end, across in parts:
                        self._limb(
                            picture, self.tip, (start, end, across * share), np.multiply(colour, light)
                        )
        return picture

    def _limb(
        self,
        picture: Array,
        tip: complex,
        part: tuple[complex, complex, float],
        colour: Colour | Array,
        shrunk: int = 1,
    ) -> None:
        ends = [(tip + self.back_from(tip) * end * self._edge) / shrunk for end in part[:2]]
        start, end = ((round(point.real), round(point.imag)) for point in ends)
        ink = [float(channel) * 255 for channel in colour]
        cv2.line(picture, start, end, ink, max(1, round(part[2] * self._edge / shrunk)))
