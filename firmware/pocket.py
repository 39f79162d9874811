"""Reads the underside of a die with five reflectance sensors. It is experimental: none has been built.

A reading is how much of a sensor's own light comes back, from 0 to 65535. The sensors are, in order: the
centre, two neighbouring corners, and two neighbouring edge middles.
"""

EMPTY, UNSURE = 0, -1
STILL_MS = 250
NOISE = 900
PRESENT = 3000  # A die is present when a reading is this far above the empty level.
PIP, WHITE = 0.3, 0.75  # As shares of white. Between them, a die is cocked or not pushed home.
WEAKEST = 0.45  # Each white is at least this share of the best, as QRE1114GRs differ by 2 to 1 at most.
FADE = 0.97  # White fades by this for each die, so that it follows ageing and dirt.

# However a face is turned, it has the same number of pips at the centre, the corners and the edges.
UNDERSIDES = {(1, 0, 0): 1, (0, 1, 0): 2, (1, 1, 0): 3, (0, 2, 0): 4, (1, 2, 0): 5, (0, 2, 1): 6}


class Pocket:
    """Reads one pocket. It learns "empty" from the darkest readings, and "white" from a die sliding in."""

    def __init__(self) -> None:
        self.top: int | None = None  # a face, EMPTY or UNSURE; None while anything moves
        self._empty: list[float] = []
        self._white = [0.0] * 5
        self._smooth: list[float] = []
        self._resting: list[float] = []
        self._resting_since = 0

    def update(self, readings: list[int], now: int) -> None:
        """Takes the five sensors' readings, and sets `top` once they have settled."""
        if not self._smooth:
            self._smooth = [float(reading) for reading in readings]
            self._empty, self._resting, self._resting_since = self._smooth[:], self._smooth[:], now
        for n in range(5):
            self._smooth[n] += (readings[n] - self._smooth[n]) / 2
            self._empty[n] = min(self._empty[n], self._smooth[n] + NOISE)
        light = [self._smooth[n] - self._empty[n] for n in range(5)]
        self._white = [max(self._white[n], light[n]) for n in range(5)]
        if any(abs(self._smooth[n] - self._resting[n]) > NOISE + light[n] / 12 for n in range(5)):
            self._resting, self._resting_since, self.top = self._smooth[:], now, None
        elif self.top is None and now - self._resting_since >= STILL_MS:
            self.top = self._read(light)

    def _read(self, light: list[float]) -> int:
        if max(light) < PRESENT:
            self._empty, self._white = self._smooth[:], [white * FADE for white in self._white]
            return EMPTY
        shades = [light[n] / max(self._white[n], WEAKEST * max(self._white)) for n in range(5)]
        if any(PIP < shade < WHITE for shade in shades):
            return UNSURE
        pips = [int(shade <= PIP) for shade in shades]
        underside = UNDERSIDES.get((pips[0], pips[1] + pips[2], pips[3] + pips[4]))
        return 7 - underside if underside else UNSURE
