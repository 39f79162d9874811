"""Renders clips of a tray, under a camera that looks straight down. Points are complex numbers."""

from cmath import phase
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import atan, degrees
from random import Random
from typing import TypeAlias

import cv2
import numpy as np

from shutbox.rules.house import Roll
from shutbox.sim.render.arm import Arm, ArmLook
from shutbox.sim.render.die import Array, Colour, Look, Pose
from shutbox.sim.render.scene import Die, lay
from shutbox.sim.render.webcam import Flaws, Webcam

# A path gives the die at so many milliseconds from the start of a throw.
Path: TypeAlias = Callable[[float], Die]

WALL = 0.05  # The wall's width is this share of the picture's height.
WOOD = (0.25, 0.42, 0.6)


@dataclass(frozen=True)
class Conditions:
    """Describes the tray and the camera. The defaults are white dice, green felt and a steady camera."""

    width: int = 480
    height: int = 360
    frame_ms: float = 50
    jitter: float = 0  # A frame may be early or late by this share of `frame_ms`.
    shutter: float = 0.2  # The shutter is open for this share of a frame.
    lens: float = 0.5  # This is the tangent of the angle from the lens's axis to a corner.
    floor: Colour = (0.28, 0.45, 0.13)
    grain: float = 0.04
    edge: float = 42
    die: Look = field(default_factory=Look)
    arm: ArmLook = field(default_factory=ArmLook)
    players_side: complex = 1j  # This is the direction from the middle to the player.
    flaws: Flaws = field(default_factory=Flaws)


class Tray:
    """Films dice and an arm in a tray. Each action yields frames, and leaves `dice` as they then lie.

    Lengths of time are in milliseconds. The arm follows its route during every action.
    """

    def __init__(self, seed: int = 0, conditions: Conditions | None = None) -> None:
        self.conditions = given = conditions or Conditions()
        self._chance, noise = Random(seed), np.random.default_rng(seed)
        self.middle = complex(given.width, given.height) / 2
        self._floor = _floor(given, noise)
        self._webcam = Webcam(given.flaws, _bytes(self._floor), noise)
        self.arm = Arm(self.middle, given.players_side, given.edge, given.arm)
        self.dice: list[Die] = []
        self.now = 0.0
        self._laid: tuple[list[Die], Array] = [], _bytes(self._floor)

    def frames(self, length: float) -> int:
        """Returns how many frames fill this many milliseconds."""
        return round(length / self.conditions.frame_ms)

    def still(self, length: float) -> Iterator[Array]:
        """Films the dice lying still."""
        for _ in range(self.frames(length)):
            yield self._frame(self.dice)

    def reach(self, to: complex | None, length: float = 300) -> Iterator[Array]:
        """Moves the arm to a point, once it has finished its route. None means out of the picture."""
        self.arm.go(to, self.frames(length))
        while self.arm.busy:
            yield self._frame(self.dice)

    def throw(self, roll: Roll, length: float = 500, skid: float = 0) -> Iterator[Array]:
        """Throws dice from the hand, or from outside the picture if no hand is in it.

        Each die slides flat for the last `skid` of its way, which is a share from 0 to 1.
        """
        lying, given = self.dice[:], self.conditions
        origin = self.arm.outside if self.arm.tip is None else self.arm.tip
        for face in roll:
            self.dice.append(self._somewhere_free(face))
        flights = [
            (die, self._chance.uniform(0.7, 1), self._chance.uniform(-1, 1), self._chance.uniform(-300, 300))
            for die in self.dice[len(lying) :]
        ]
        longest = max((share for _, share, _, _ in flights), default=1)
        for done in np.linspace(0, longest, self.frames(length), endpoint=False):
            flying = []
            for die, share, swerve, spin in flights:
                to_go = max(0, 1 - done / share) ** 1.6
                way = (origin - die.at) * complex(1, swerve * (1 - to_go))
                tumble = max(0, to_go - skid) * max(abs(way) / given.edge, 5) * 80
                pose = Pose(die.pose.spin + spin * to_go, tumble=tumble, heading=degrees(phase(way * 1j)))
                flying.append(self._seen_at(replace(die, pose=pose), die.at + way * to_go))
            yield self._frame(lying + flying)

    def follow(self, paths: Sequence[Path], length: float) -> Iterator[Array]:
        """Moves each die as its path says, and leaves it where that ends. The other dice lie still."""
        lying, began, exposure = self.dice[:], self.now, self.conditions.frame_ms * self.conditions.shutter
        self.dice += [self._seen_at(die, die.at) for die in (path(length) for path in paths)]
        while (at := self._tick() - began) < length:
            moving = [(path(at), path(at - exposure).at) for path in paths]
            smeared = [
                replace(self._seen_at(die, (die.at + was) / 2), smear=die.at - was) for die, was in moving
            ]
            yield self._photograph(
                lying + [die for die in smeared if abs(die.at - self.middle) < abs(self.middle) * 1.3]
            )
        yield self._photograph(self.dice)

    def new_die(self, face: int, at: complex) -> Die:
        """Returns a die at a point, turned at random. It is not added to the tray."""
        pose, given = Pose(self._chance.uniform(0, 360)), self.conditions
        return self._seen_at(Die(face, 0, 0, given.edge, given.die, pose, self._chance.randrange(8)), at)

    def pick_up(self, count: int = 2, length: float = 250) -> Iterator[Array]:
        """Picks up the last `count` dice, and leaves the hand over the tray."""
        for die in self.dice[::-1][:count]:
            yield from self.reach(self._beside(die, -2), length)
            self.dice.remove(die)

    def push(self, which: int, length: float = 500, follows: float = 1, grip: float = 0.6) -> Iterator[Array]:
        """Pushes a die to a free place, without turning it over.

        The hand `follows` it for a share of the way, with its fingers `grip` edges from the die's middle.
        """
        start = self.dice[which]
        yield from self.reach(self._beside(start, grip))
        end = self._somewhere_free(start.top).at
        for share in (1 - np.cos(np.linspace(0, np.pi, self.frames(length) + 1)[1:])) / 2:
            turned = replace(start, pose=Pose(start.pose.spin + 40 * share))
            self.dice[which] = self._seen_at(turned, start.at + (end - start.at) * share)
            if share <= follows:
                self.arm.tip = self._beside(self.dice[which], grip)
            yield self._frame(self.dice)

    def set_down(self, face: int, length: float = 400, grip: float = 0.5) -> Iterator[Array]:
        """Carries a die in by hand, and puts it down with this face up."""
        die = self._somewhere_free(face)
        self.arm.go(self._beside(die, grip), self.frames(length))
        while self.arm.busy:
            held = self.arm.peek() - self._beside(die, grip) + die.at
            yield self._frame([*self.dice, self._seen_at(die, held)])
        self.dice.append(die)

    def anywhere(self) -> complex:
        """Returns a random point where a die could lie, which is often against a wall."""
        given = self.conditions
        margin = given.height * WALL + given.edge * 0.75
        across, down = (side / 2 - margin for side in (given.width, given.height))
        x, y = (float(np.clip(self._chance.uniform(-1.15, 1.15), -1, 1)) for _ in range(2))
        return self.middle + complex(x * across, y * down)

    def _beside(self, die: Die, edges: float) -> complex:
        """Returns the point that is this many edges from a die, towards the player's shoulder."""
        return die.at + self.arm.back_from(die.at) * edges * die.size

    def _somewhere_free(self, face: int) -> Die:
        given, at = self.conditions, self.anywhere()
        while any(abs(at - other.at) < 1.45 * given.edge for other in self.dice):
            at = self.anywhere()
        return self.new_die(face, at)

    def _seen_at(self, die: Die, at: complex) -> Die:
        slope = (at - self.middle) / abs(self.middle) * self.conditions.lens
        tilt, lean = min(60, degrees(atan(abs(slope)))), degrees(phase(slope * 1j))
        return replace(die, x=at.real, y=at.imag, pose=replace(die.pose, tilt=tilt, lean=lean, off_axis=0.8))

    def _frame(self, dice: Sequence[Die]) -> Array:
        self._tick()
        if len(before := self._laid[0]) == len(dice):
            shutter = self.conditions.shutter
            dice = [
                replace(die, smear=(die.at - old.at) * shutter) for die, old in zip(dice, before, strict=True)
            ]
        return self._photograph(dice)

    def _tick(self) -> float:
        given = self.conditions
        lateness = 0.0
        if given.jitter:
            lateness = self._chance.uniform(-1, 1) * given.jitter
        self.now += given.frame_ms * (1 + lateness)
        self.arm.step()
        return self.now

    def _photograph(self, dice: Sequence[Die]) -> Array:
        before, picture = self._laid
        if dice != before:
            picture = _bytes(lay(self._floor, sorted(dice, key=lambda die: -abs(die.at - self.middle))))
            self._laid = list(dice), picture
        return self._webcam.photograph(self.arm.draw(picture), self.now / 1000)


def _floor(given: Conditions, noise: np.random.Generator) -> Array:
    size, wall = (given.width, given.height), round(given.height * WALL)
    fine, streaks = (cv2.resize(noise.normal(0, 1, shape), size) for shape in ((200, 260), (70, 6)))
    floor = np.full((given.height, given.width, 3), WOOD)
    floor[wall:-wall, wall:-wall] = given.floor
    lamp = cv2.resize(noise.uniform(0.8, 1.1, (2, 3)), size, interpolation=cv2.INTER_CUBIC)
    return np.asarray(floor * (lamp + given.grain * (fine + streaks / 2))[..., None], np.float32)


def _bytes(image: Array) -> Array:
    return cv2.convertScaleAbs(image, alpha=255)


def two_dice() -> Generator[Array, None, None]:
    """Yields two seconds of frames in which a 3 and a 5 lie still."""
    tray = Tray()
    list(tray.throw((3, 5), length=0))
    yield from tray.still(2000)
