"""The last few raw edges, kept so that a stand can show how the box works."""

from collections import deque

from shutbox.core.events import Millis
from shutbox.rules.house import Tiles

MAX_EDGES = 24
ONE_FLIP_MS = 60


class Trace:
    """The raw edges of the latest flip."""

    def __init__(self) -> None:
        self.raw_shut: Tiles = frozenset()
        # The latest flip: its tile, each edge's time and whether it read shut, and when it was believed.
        self.flip: tuple[int, tuple[tuple[Millis, bool], ...], Millis] | None = None
        self._edges: deque[tuple[int, Millis, bool]] = deque(maxlen=MAX_EDGES)

    def sampled(self, shut: Tiles, now: Millis) -> None:
        self._edges.extend((tile, now, tile in shut) for tile in shut ^ self.raw_shut)
        self.raw_shut = shut

    def settled(self, tile: int, now: Millis) -> None:
        edges = [(when, shut) for moved, when, shut in self._edges if moved == tile]
        self._edges = deque((edge for edge in self._edges if edge[0] != tile), MAX_EDGES)
        if edges:
            self.flip = tile, tuple(edge for edge in edges if edge[0] > edges[-1][0] - ONE_FLIP_MS), now
