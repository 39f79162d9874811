"""Simulates a strip of lights that keeps its state as WLED does, for the simulator's page and the tests."""

import threading
from copy import deepcopy
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

BLACK = [0, 0, 0]
BYTE, WORD, PRESET = range(256), range(65536), range(1, 251)
STATE_KEYS: Json = {"on": bool, "bri": BYTE, "tt": WORD, "transition": WORD, "mainseg": BYTE, "lor": range(3)}
STATE_KEYS |= {"ps": PRESET, "pd": PRESET, "seg": list, "playlist": dict, "nl": dict}
SEGMENT_KEYS: Json = dict.fromkeys(("id", "fx", "sx", "ix", "pal", "bri"), BYTE)
SEGMENT_KEYS |= dict.fromkeys(("start", "stop", "len"), WORD)
SEGMENT_KEYS |= {"on": bool, "frz": bool, "sel": bool, "n": str, "col": list, "i": list}
NEW_SEGMENT: Json = {"start": 0, "stop": 0, "on": True, "frz": False, "sel": True, "bri": 255}
NEW_SEGMENT |= {"fx": 0, "sx": 128, "ix": 128, "pal": 0, "col": [[120, 70, 20], BLACK, BLACK]}
PLAIN_PRESET: Json = {"on": True, "seg": [{"fx": 0, "col": [[60, 120, 255]]}]}


class FakeLights:
    """Answers the requests that the box makes, and raises `ValueError` for any path, key or value it lacks.

    It begins with one segment. Unless it is given presets, every number is a plain blue one.
    """

    def __init__(self, presets: dict[int, Json] | None = None, channels: int = 3) -> None:
        self.presets = dict.fromkeys(PRESET, PLAIN_PRESET) if presets is None else presets
        self.is_streamed_to = False
        self.pictures: dict[int, list[Any]] = {}  # Each frozen segment holds one. They are not in the state.
        self._channels, self._lock = channels, threading.RLock()
        self._overall: Json = {"on": True, "bri": 128, "transition": 7, "mainseg": 0, "lor": 0}
        self._overall["nl"] = {"on": False}
        self._segments: dict[int, Json] = {}
        self._preset = self._playlist = -1
        self._entries: list[int] = []
        self._repeats = False
        self._place = 0
        self._to_load: int | None = None
        self._change_segment({"stop": 30}, 0)

    @property
    def state(self) -> Json:
        """Returns the state as WLED reports it."""
        with self._lock:
            segments = [each | {"len": each["stop"] - each["start"]} for each in self._segments.values()]
            segments.sort(key=lambda segment: segment["id"])
            return deepcopy(self._overall | {"ps": self._preset, "pl": self._playlist, "seg": segments})

    def __call__(self, path: str, change: Json | None) -> object:
        """Answers a request. A preset is loaded only after one more request, since WLED loads it later."""
        with self._lock:
            if change is not None and path == "/json/state":
                self.settle()
                self._change(change)
                return {"success": True}
            if change is None and path == "/json/state":
                return self.state
            if change is None and path == "/json/si":
                answer = {"state": self.state, "info": {"live": self.is_streamed_to}}
                self.settle()
                return answer
            if change is None and path == "/presets.json":
                return {"0": {}} | {str(number): deepcopy(each) for number, each in self.presets.items()}
        raise ValueError(f"These lights have nothing at {path}. Use /json/si, /json/state or /presets.json.")

    def settle(self) -> None:
        """Loads any preset that is waiting. WLED loads none while it shows a stream."""
        with self._lock:
            while self._to_load and not (self.is_streamed_to and not self._overall["lor"]):
                number, self._to_load = self._to_load, None
                if number in self.presets:
                    self._change(self.presets[number], preset=number)
                    self._preset = number

    def play_next(self) -> None:
        """Moves the playlist on, as WLED does when an entry's time is up and the lights are on."""
        with self._lock:
            if self._playlist < 0 or not self._overall["on"]:
                return
            self._place = (self._place + 1) % len(self._entries)
            if self._place or self._repeats:
                self._to_load = self._entries[self._place]
                self.settle()
            else:
                self._playlist = -1

    def _change(self, change: Json, preset: int = 0) -> None:
        _check(change, STATE_KEYS)
        before = self.state
        self._change_overall(change)
        for place, segment in enumerate(change.get("seg", [])):
            self._change_segment(segment, place)
            if "fx" in segment and not preset:
                self._playlist = -1
        after = self.state
        has_changed = any(before[key] != after[key] for key in ("on", "bri", "seg"))
        if has_changed:
            self._preset = -1
        if has_changed and "pd" in change:
            self._preset = change["pd"]
        elif "ps" in change and change["ps"] != before["ps"]:
            self._playlist, self._to_load = -1, change["ps"]
        elif "playlist" in change:
            self._entries, self._repeats = change["playlist"]["ps"], not change["playlist"].get("repeat")
            self._playlist, self._place = preset, 0
            if self._overall["on"]:
                self._to_load = self._entries[0]

    def _change_overall(self, change: Json) -> None:
        was_on = self._overall["on"]
        if "bri" in change:
            self._overall["on"] = change["bri"] > 0
            self._overall["bri"] = change["bri"] or self._overall["bri"]
        self._overall |= {
            key: change[key] for key in ("on", "transition", "mainseg", "lor", "nl") if key in change
        }
        if self._overall["on"] and not was_on:
            self.pictures.clear()
            for segment in self._segments.values():
                segment["frz"] = False

    def _change_segment(self, change: Json, place: int) -> None:
        _check(change, SEGMENT_KEYS)
        id = change.get("id", place)
        old = self._segments.get(id, NEW_SEGMENT)
        new = old | {key: value for key, value in change.items() if key not in ("i", "len")} | {"id": id}
        if new["stop"] <= new["start"]:
            self._segments.pop(id, None)
            self.pictures.pop(id, None)
            return
        has_moved = (new["start"], new["stop"]) != (old["start"], old["stop"])
        if not new.get("n") or (has_moved and "n" not in change):
            new.pop("n", None)
        colours = new["col"] + old["col"][len(new["col"]) :]
        new["col"] = [[*colour, 0][: self._channels] for colour in colours]

        if "i" in change and not new["frz"]:
            new["frz"], self.pictures[id] = True, []
        if not new["frz"]:
            self.pictures.pop(id, None)
        elif id not in self.pictures:
            self.pictures[id] = [old["col"][0]]  # Freezing keeps whatever the segment was showing.
        if "i" in change:
            self.pictures[id] = change["i"] + self.pictures[id][len(change["i"]) :]
        self._segments[id] = new


def _check(values: Json, known: Json) -> None:
    for key, value in values.items():
        allowed = known.get(key)
        if isinstance(allowed, range):
            is_allowed = type(value) is int and value in allowed
        else:
            is_allowed = type(value) is allowed
        if not is_allowed:
            raise ValueError(f"These lights do not know {key} = {value!r}. Check it against WLED's JSON API.")
