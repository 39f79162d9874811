"""A Pico's `machine` module for MicroPython's Unix port. Tests move keys and dice in world.json."""

import json
import random
import sys

from utime import ticks_ms
from world import Die, Sensors

BOUNCE_MS = 8
REST_MS = 100
sensors, levels, keys, changed_at, placed = Sensors(), {}, set(), {}, [None, None]
first_seen, finished = {}, set()


def look():
    """A key is held for `ms` of the firmware's own time. A file then tells the test that it was let go."""
    with open("world.json") as file:  # noqa: PTH123 - MicroPython has no pathlib
        world = json.load(file)
    step = world["step"]
    seen_for = ticks_ms() - first_seen.setdefault(step, ticks_ms())
    grounded = set(world["grounded"] + (world["pressed"] if seen_for <= world["ms"] else []))
    if seen_for > world["ms"] + REST_MS and grounded == keys and step not in finished:
        finished.add(step)
        open("finished-" + str(step), "w").close()  # noqa: PTH123
    for pin in keys ^ grounded:
        changed_at[pin] = ticks_ms()
    keys.clear()
    keys.update(grounded)
    for pocket, die in enumerate(world["pockets"]):
        if die != placed[pocket]:
            placed[pocket], sensors.dice[pocket] = die, die and Die(die[0], die[1], ticks_ms())


class Pin:
    IN, OUT, PULL_UP = range(3)

    def __init__(self, number, mode, pull=None):
        assert mode == self.OUT or pull == self.PULL_UP
        self.number = number

    def value(self, level=None):
        if level is not None:
            levels[self.number] = int(level)
            return None
        if ticks_ms() - changed_at.get(self.number, -BOUNCE_MS) < BOUNCE_MS:
            return random.getrandbits(1)
        return int(self.number not in keys)


class ADC:
    def __init__(self, pin):
        assert pin in (26, 27, 28)

    def read_u16(self):
        channel = sum(levels[10 + bit] << bit for bit in range(4))
        room = 9000 + random.getrandbits(8)
        return 65535 - room - (sensors.reflection(channel, ticks_ms()) if levels[15] else 0)


class WDT:
    def __init__(self, timeout):
        assert timeout <= 8388
        self.timeout, self.fed = timeout, ticks_ms()
        print("watchdog started", file=sys.stderr)

    def feed(self):
        assert ticks_ms() - self.fed < self.timeout, "the watchdog would have bitten"
        self.fed = ticks_ms()
        look()


look()
changed_at.clear()
