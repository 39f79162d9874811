"""Dice over reflectance sensors. Runs under both MicroPython and CPython."""

import random

# In pip spacings from the centre of a die. The sensors' places match the firmware's order.
PIPS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
SENSORS = [(0, 0), (-1, 1), (1, 1), (0, 1), (1, 0)]
HALF_WIDTH, PIP_RADIUS, SLIDE_MS = 1.9, 0.38, 400


class Die:
    """It slides in from the front, starting at `since`. `tilt` is the gap that each step across adds."""

    def __init__(self, top, turns, since, tilt=(0, 0)):
        self.pips, self.since, self.tilt = PIPS[7 - top], since, tilt
        for _ in range(turns):
            self.pips = [(-y, x) for x, y in self.pips]

    def shade(self, sensor, now):
        x, y = SENSORS[sensor]
        to_go = max(0, 1 - (now - self.since) / SLIDE_MS)
        y += 3.5 * to_go
        if abs(y) > HALF_WIDTH:
            return 0
        gap = (
            0
            if to_go
            else x * self.tilt[0] + y * self.tilt[1] + (abs(self.tilt[0]) + abs(self.tilt[1])) * HALF_WIDTH
        )
        on_pip = any((x - px) ** 2 + (y - py) ** 2 < PIP_RADIUS**2 for px, py in self.pips)
        return (0.12 if on_pip else 1) / (1 + gap * gap)


class Sensors:
    """Ten of them, with gains that differ by up to 2 to 1, some stray light, and noise."""

    def __init__(self):
        self.gains = [random.uniform(14000, 28000) for _ in range(10)]
        self.stray = [random.uniform(0, 1500) for _ in range(10)]
        self.dice = [None, None]

    def reflection(self, channel, now):
        die = self.dice[channel // 5]
        shade = die.shade(channel % 5, now) if die else 0
        return int(self.gains[channel] * shade + self.stray[channel] + random.uniform(-400, 400))
