"""A strip of lights that keeps its state as WLED does, for the simulator's page."""

from copy import deepcopy
from typing import Any

WARM = [[120, 70, 20], [0, 0, 0], [0, 0, 0]]


class FakeLights:
    """It has one segment, and no presets: it only notes which was asked for."""

    def __init__(self) -> None:
        segment = {"id": 0, "start": 0, "stop": 30, "on": True, "frz": False, "col": WARM}
        look = {"fx": 0, "sx": 128, "ix": 128, "pal": 0}
        self.state: dict[str, Any] = {"on": True, "bri": 128, "ps": -1, "pl": -1, "seg": [segment | look]}

    def __call__(self, change: dict[str, Any] | None) -> object:
        if change is None:
            return deepcopy(self.state)
        (segment,), (changes, *_others) = self.state["seg"], change.get("seg", [{}])
        kept = {key: change[key] for key in ("on", "bri") if key in change}
        self.state = self.state | kept | {"ps": change.get("ps", -1), "seg": [segment | changes]}
        return {"success": True}
