"""What the "how it works" page shows: the latest flip, from its first edge to the panel."""

from collections.abc import Sequence
from typing import Any

from shutbox.core.events import Millis
from shutbox.hardware.sensing.input_decoder import InputDecoder

SLOWEST_PANEL_MS = 200  # a later change of the picture was not this flip's


class FlipTiming:
    """Measures the latest flip."""

    def __init__(self, tiles: int) -> None:
        self._tiles = tiles
        self._timed: tuple[Millis, Millis] = (0, 0)  # a flip, and when it reached the panel

    def of(self, inputs: InputDecoder, drawn_at: Sequence[Millis]) -> dict[str, Any]:
        row = max(
            inputs.rows, key=lambda row: row.trace.flip[2] if row.trace.flip else -1
        )  # the last flipped
        levels = {
            "tiles": self._tiles,
            "raw_shut": sorted(row.trace.raw_shut),
            "settled": sorted(row.standing),
        }
        if row.trace.flip is None:
            return levels | {"flip": None}
        tile, edges, settled = row.trace.flip
        began, drawn = edges[0][0], [when for when in drawn_at if 0 <= when - settled < SLOWEST_PANEL_MS]
        if drawn and self._timed[0] != settled:
            self._timed = settled, drawn[0]
        flip = {
            "tile": tile,
            "edges": [(when - began, shut) for when, shut in edges],
            "settled_ms": settled - began,
            "panel_ms": self._timed[1] - began if self._timed[0] == settled else None,
        }
        return levels | {"flip": flip}
