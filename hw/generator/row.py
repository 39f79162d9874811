"""Holds the measurements that the strip, its mounts and the template share.

All are in millimetres. x runs from the left of tile 1, and y from the strip's sensor edge.
"""

from dataclasses import dataclass

TILE_COUNTS = (9, 10, 12)
MIN_PITCH, MAX_PITCH = 15, 32
WIDTH = 21
SENSOR_LINE = 2.6  # the screws are on it too
END_GAP = 1  # so that the strip drops in between the box's walls
LONGEST_PRINT = 210  # on a 220 mm bed


@dataclass(frozen=True)
class Row:
    """Locates the parts along a row of evenly spaced tiles. `pitch` is from one tile's middle to the next."""

    tiles: int
    pitch: float

    @property
    def ends(self) -> tuple[float, float]:
        return END_GAP, self.after(self.tiles) - END_GAP

    def centre(self, tile: int) -> float:
        return (tile - 0.5) * self.pitch

    def after(self, tile: int) -> float:
        """Returns the x of the boundary between this tile and the next."""
        return tile * self.pitch

    @property
    def centres(self) -> list[float]:
        return [self.centre(tile) for tile in range(1, self.tiles + 1)]

    @property
    def screws(self) -> list[float]:
        """Returns the x of each screw. There are two for each half of the strip."""
        middle = self.tiles // 2
        return [self.after(tile) for tile in (1, middle - 1, middle + 1, self.tiles - 1)]

    @property
    def sockets(self) -> tuple[float, float]:
        return self.after(1), self.after(self.tiles - 1)

    @property
    def pieces(self) -> list[tuple[float, float]]:
        """Returns where each printed piece of a mount begins and ends."""
        left, right = self.ends
        cut = self.after(self.tiles // 2)
        if right - left <= LONGEST_PRINT:
            return [(left, right)]
        return [(left, cut), (cut, right)]
