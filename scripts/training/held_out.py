"""Renders a second family of clips, with other motion and ranges. **Never tune the watcher on it.**

Its dice obey momentum, friction and collisions, where the first family's follow drawn curves.
"""

from cmath import phase, rect
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import degrees, tau
from random import Random

from scripts.training.floors import colour
from scripts.training.plays import Frames, Player, shop_die
from shutbox.rules.house import FACES, Roll
from shutbox.sim.render.arm import ArmLook
from shutbox.sim.render.clips import WALL, Conditions, Path
from shutbox.sim.render.die import Pose
from shutbox.sim.render.scene import Die
from shutbox.sim.render.webcam import Flaws

STEP_MS = 4
FELTS = (
    (0.2, 0.35, 0.08),
    (0.35, 0.5, 0.25),
    (0.2, 0.08, 0.4),
    (0.4, 0.15, 0.05),
    (0.3, 0.42, 0.55),
    (0.3,) * 3,
)


def other_conditions(chance: Random) -> Conditions:
    (width, height), tan = (
        chance.choice([(640, 360), (512, 384), (560, 420), (448, 448)]),
        chance.uniform(0.4, 1.05),
    )
    frame_ms = chance.uniform(33, 100)
    return Conditions(
        width=width,
        height=height,
        frame_ms=frame_ms,
        jitter=chance.uniform(0, min(1 - 30 / frame_ms, 130 / frame_ms - 1)),
        shutter=chance.uniform(8, 33) / frame_ms,
        lens=chance.uniform(0.4, 1),
        floor=chance.choice(FELTS),
        grain=chance.uniform(0.02, 0.1),
        edge=chance.uniform(30, height / 7.5),
        die=shop_die(chance),
        arm=ArmLook(
            skin=(0.5 * tan, 0.64 * tan, 0.88 * tan),
            sleeve=colour(chance),
            shadow=chance.uniform(0.15, 0.5),
            softness=chance.uniform(0.3, 1.5),
            shadow_offset=rect(chance.uniform(0.5, 3), chance.uniform(0, tau)),
        ),
        players_side=rect(1, chance.uniform(0, tau)),
        flaws=Flaws(
            noise=chance.uniform(2, 8),
            blur=chance.uniform(0.5, 1),
            shake=chance.uniform(0, 1),
            hunting=chance.uniform(0.03, 0.2),
            flicker=chance.uniform(0, 0.04),
            drift=chance.uniform(0, 0.12),
            quality=chance.randint(45, 85),
        ),
    )


@dataclass
class Body:
    """Holds a die in motion, and where it has been. Its speed is in pixels a millisecond."""

    die: Die
    speed: complex = 0
    trail: list[complex] = field(default_factory=list)

    def path(self, skid: float, spin: float) -> Path:
        """Returns the die's path. It rolls, and then slides flat for the last `skid` edges."""
        to_go = [0.0]
        for before, after in zip(self.trail[-2::-1], self.trail[::-1], strict=False):
            to_go.append(to_go[-1] + abs(after - before) / self.die.size)

        def at(time: float) -> Die:
            step = min(len(self.trail) - 1, max(1, round(time / STEP_MS)))
            place, left = self.trail[step], to_go[-1 - step]
            heading = degrees(phase((self.trail[step - 1] - place) * 1j))
            pose = Pose(self.die.pose.spin + spin * left, tumble=max(0, left - skid) * 90, heading=heading)
            return replace(self.die, x=place.real, y=place.imag, pose=pose)

        return at


class HeldOutPlayer(Player):
    """Throws anything from a soft roll, which barely enters the picture, to a hard one that rebounds."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, other_conditions)
        self._friction = self._chance.uniform(15, 90) * self.tray.conditions.edge / 1e6
        self._bounce = self._chance.uniform(0.15, 0.6)

    def _flight(self, roll: Roll) -> tuple[str, Frames]:
        chance, tray, lying = self._chance, self.tray, self.tray.dice[:]
        while not self._come_to_rest(bodies := [*map(Body, lying), *map(self._released, roll)]):
            pass
        paths, kind = list[Path](), "clear of other dice"
        for body in bodies[: len(lying)]:
            if (moved := abs(body.trail[-1] - body.trail[0]) / body.die.size) > 0:
                kind, old = "knocks another", body.die
                tray.dice.remove(old)
                if moved > 1:
                    body.die = replace(old, top=chance.choice(FACES))
                paths.append(_once_hit(old, body.path(skid=0 if moved > 1 else 1, spin=20), body.trail))
        for body in bodies[len(lying) :]:
            paths.append(body.path(chance.choice([0, 0.3, chance.uniform(1, 5)]), chance.uniform(-60, 60)))
        return kind, tray.follow(paths, len(bodies[0].trail) * STEP_MS)

    def _released(self, face: int) -> Body:
        chance, tray = self._chance, self.tray
        outside = tray.middle + tray.conditions.players_side * abs(tray.middle) * 1.15
        start = (tray.arm.tip or outside) + rect(tray.conditions.edge, chance.uniform(0, tau))
        way = tray.anywhere() - start
        reach = abs(way) * chance.choice(
            [chance.uniform(0.4, 1), chance.uniform(1, 4), chance.uniform(4, 25)]
        )
        return Body(tray.new_die(face, start), rect((2 * self._friction * reach) ** 0.5, phase(way)))

    def _come_to_rest(self, bodies: list[Body]) -> bool:
        """Runs the throw, and returns whether every die has stopped apart from the others, in the tray."""
        given = self.tray.conditions
        room = self.tray.middle - (given.height * WALL + given.edge * 0.75) * (1 + 1j)
        for body in bodies:
            body.trail = [body.die.at]
        while any(body.speed for body in bodies):
            for body in bodies:
                self._step(body, room)
            for one, other in combinations(bodies, 2):
                if 0 < abs(apart := other.trail[-1] - one.trail[-1]) < 1.3 * given.edge:
                    push = max(0, ((one.speed - other.speed) / apart).real) * apart * 0.7
                    one.speed, other.speed = one.speed - push, other.speed + push
        ends = [body.trail[-1] - self.tray.middle for body in bodies]
        is_inside = all(abs(end.real) < room.real + 3 and abs(end.imag) < room.imag + 3 for end in ends)
        return is_inside and all(abs(one - other) > 1.25 * given.edge for one, other in combinations(ends, 2))

    def _step(self, body: Body, room: complex) -> None:
        place, speed = body.trail[-1] - self.tray.middle, body.speed
        across, down = speed.real, speed.imag
        if abs(place.real) > room.real and place.real * across > 0:
            across *= -self._bounce
        if abs(place.imag) > room.imag and place.imag * down > 0:
            down *= -self._bounce
        speed = complex(across, down)
        body.speed = rect(max(0, abs(speed) - self._friction * STEP_MS), phase(speed))
        body.trail.append(body.trail[-1] + body.speed * STEP_MS)


def _once_hit(old: Die, path: Path, trail: list[complex]) -> Path:
    hit_at = STEP_MS * next(step for step, place in enumerate(trail) if place != trail[0])
    return lambda time: old if time < hit_at else path(time)
