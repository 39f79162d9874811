"""Moving pictures of a felt tray."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from shutbox.rules.house import Roll
from shutbox.sim.render.die import Array, Pose
from shutbox.sim.render.scene import Die, lay, photograph

WIDTH, HEIGHT = 480, 360
FRAME_MS = 50
FELT = (0.28, 0.45, 0.13)
SKIN = (0.55, 0.65, 0.85)


class Tray:
    """Each method yields frames, and leaves `dice` as they then lie."""

    def __init__(self, seed: int = 0) -> None:
        self._chance, self._noise = Random(seed), np.random.default_rng(seed)
        self._floor = np.array(FELT, np.float32) * (1 + self._noise.normal(0, 0.04, (HEIGHT, WIDTH, 1)))
        self.dice: list[Die] = []

    def still(self, length: float) -> Iterator[Array]:
        image = lay(self._floor, self.dice)
        for _ in range(round(length / FRAME_MS)):
            yield photograph(image, self._noise)

    def throw(self, roll: Roll) -> Iterator[Array]:
        """They tumble in from the left, among any that are lying there."""
        lying = self.dice[:]
        for face in roll:
            self.dice.append(self._somewhere_free(face))
        for to_go in (0.8, 0.55, 0.35, 0.2, 0.08):
            flying = [
                replace(
                    die,
                    top=self._chance.randint(1, 6),
                    x=die.x - to_go * (die.x - 50),
                    pose=Pose(to_go * 500, to_go * 50, 90),
                )
                for die in self.dice[len(lying) :]
            ]
            yield photograph(lay(self._floor, lying + flying), self._noise)

    def hand(self, hover: float = 0, takes: int = 0, shadow: bool = False) -> Iterator[Array]:
        """It reaches over the whole tray, perhaps hovers, and goes back with the last `takes` dice."""
        reaches = [0.25, 0.5, 0.75, *[1.0] * (1 + round(hover / FRAME_MS)), 0.75, 0.5, 0.25]
        image = lay(self._floor, self.dice)
        for reach in reaches:
            if reach == 1 and takes:
                self.dice, takes = self.dice[:-takes], 0
                image = lay(self._floor, self.dice)
            cover = np.zeros((HEIGHT, WIDTH, 1), np.float32)
            cv2.ellipse(
                cover, (WIDTH // 2, HEIGHT), (WIDTH * 2 // 5, round(HEIGHT * reach)), 0, 0, 360, [1], -1
            )
            yield photograph(
                image * (1 - cover) + cover * (image * 0.45 if shadow else np.array(SKIN)), self._noise
            )

    def _somewhere_free(self, face: int) -> Die:
        while True:
            x, y = self._chance.uniform(110, WIDTH - 110), self._chance.uniform(90, HEIGHT - 50)
            if all(np.hypot(x - other.x, y - other.y) > 62 for other in self.dice):
                pose = Pose(
                    self._chance.uniform(0, 90),
                    np.hypot(x - WIDTH / 2, y - HEIGHT / 2) / 12,
                    self._chance.uniform(0, 360),
                )
                return Die(face, x, y, 42, pose=pose, sides=self._chance.randrange(8))


def two_dice() -> Generator[Array, None, None]:
    tray = Tray()
    list(tray.throw((3, 5)))
    yield from tray.still(2000)
