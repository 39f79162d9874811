"""Compares states of WLED lights, to tell the box's changes from their owner's. It does no I/O."""

from collections.abc import Collection
from typing import Any, TypeAlias

from msgspec import Struct

from shutbox.core.events import Millis
from shutbox.core.values import replace

Json: TypeAlias = dict[str, Any]

SOLID, BREATHE, RAINBOW = 0, 2, 9  # At full speed, Breathe repeats every 1.6 s and Rainbow every 1 s.
NONE = -1  # WLED reports this when no preset or no playlist is in use.
UNSAVED_PLAYLIST = 0  # WLED reports this for a playlist that was sent to it and has no number.
LOOK = ("fx", "sx", "ix", "pal", "col")


class Effect(Struct, frozen=True):
    """Names one of WLED's own effects, with its colour and how long it lasts."""

    fx: int
    colour: tuple[int, int, int]
    length: Millis


# A later effect outranks an earlier one.
EFFECTS = {
    "roll": Effect(SOLID, (255, 220, 170), 800),
    "foul": Effect(BREATHE, (255, 0, 0), 2400),
    "new_leader": Effect(BREATHE, (255, 170, 0), 3200),
    "box_shut": Effect(RAINBOW, (255, 255, 255), 8000),
}


class Lights(Struct, frozen=True):
    """Holds the part of WLED's state that an effect or a preset can change, without single LEDs' colours."""

    overall: Json  # These settings, such as "on" and "bri", apply to the whole strip.
    segments: dict[int, Json]
    preset: int = NONE
    playlist: int = NONE

    @property
    def is_on(self) -> bool:
        return bool(self.overall["on"])

    @property
    def frozen(self) -> set[int]:
        """Returns the ids of the segments that hold a still picture, such as a pattern of single LEDs."""
        return {id for id, segment in self.segments.items() if segment.get("frz")}

    def look_of(self, id: int) -> list[object]:
        """Returns the values in a segment that the box's own effects change."""
        segment = self.segments.get(id, {})
        return [segment.get(key) for key in LOOK]


def with_effect(lights: Lights, effect: Effect, ids: Collection[int]) -> Lights:
    """Returns the state in which the segments with these ids show an effect."""
    segments = dict(lights.segments)
    for id in ids:
        channels = len(segments[id]["col"][0])  # A strip with white LEDs has a fourth channel.
        black = [0] * channels
        colours = [[*effect.colour, 0][:channels], black, black]
        look = {"fx": effect.fx, "sx": 255, "ix": 128, "pal": 0, "col": colours}
        segments[id] = segments[id] | look | {"on": True, "frz": False}
    return Lights(lights.overall | {"on": True}, segments)


def still_shows(before: Lights, shown: Lights, current: Lights) -> bool:
    """Returns whether any segment still has the look that an effect gave it."""
    changed = [id for id in shown.segments if shown.look_of(id) != before.look_of(id)]
    return any(current.look_of(id) == shown.look_of(id) for id in changed)


def segments_set_by(preset: Json, lights: Lights) -> dict[int, Json]:
    """Returns the settings that a saved preset gives to each segment, by the segment's id."""
    entries = preset.get("seg")
    if isinstance(entries, list):
        return {each.get("id", place): each for place, each in enumerate(entries) if isinstance(each, dict)}
    if not isinstance(entries, dict):
        return {}
    if "id" in entries:
        return {entries["id"]: entries}
    return {id: entries for id, segment in lights.segments.items() if segment.get("sel")}


def without_effect(before: Lights, shown: Lights, current: Lights, chosen: Json | None) -> Lights:
    """Returns the state from before an effect, with the changes that the owner has made since.

    `shown` is the state that the effect made. `chosen` is any saved preset that the owner has since loaded.
    """
    if current.playlist == UNSAVED_PLAYLIST:
        return current
    segments = _segments_without_effect(before, shown, current, segments_set_by(chosen or {}, current))
    overall = _undone(before.overall, shown.overall, current.overall, keep=chosen or ())
    wanted = Lights(overall, segments)
    if chosen is None and (overall, segments) == (before.overall, before.segments):
        return before

    # An owner who adjusts lights that are lit wants them to stay lit.
    wanted = replace(wanted, overall=overall | {"on": current.is_on})
    if chosen is not None:
        return replace(wanted, preset=current.preset, playlist=current.playlist)
    if all(wanted.look_of(id) == before.look_of(id) for id in segments):
        return replace(wanted, playlist=before.playlist)
    return wanted


def _segments_without_effect(
    before: Lights, shown: Lights, current: Lights, chosen: dict[int, Json]
) -> dict[int, Json]:
    segments = {}
    for id in sorted({*before.segments, *current.segments}):
        old, ours, new = before.segments.get(id), shown.segments.get(id), current.segments.get(id)
        if old and ours and new:
            segments[id] = _segment_without_effect(old, ours, new, keep=chosen.get(id, {}))
        elif new == ours and id not in chosen:
            if old:  # The effect deleted this segment. One that the effect added is left out.
                segments[id] = old
        elif new:
            segments[id] = new
    return segments


def _segment_without_effect(before: Json, shown: Json, current: Json, keep: Collection[str]) -> Json:
    has_new_colour = current["col"][0] != shown["col"][0]
    has_new_motion = (current["fx"], current["sx"]) != (shown["fx"], shown["sx"])
    has_new_pattern = current.get("frz") and not shown.get("frz")
    if has_new_pattern or (has_new_colour and has_new_motion):
        return current

    kept = set(keep)
    if current["fx"] != shown["fx"]:
        kept |= {"sx", "ix"}  # Each of WLED's effects comes with its own speed and intensity.
    segment = _undone(before, shown, current, kept)
    if "col" not in kept:
        slots = [dict(enumerate(each["col"])) for each in (before, shown, current)]
        segment["col"] = list(_undone(slots[0], slots[1], slots[2], keep=()).values())
    if before.get("frz") and segment != before:
        segment["frz"] = current["frz"]  # To freeze it again would keep the effect's picture for good.
    return segment


def _undone(
    before: dict[Any, Any], shown: dict[Any, Any], current: dict[Any, Any], keep: Collection[str]
) -> Json:
    """Returns the current values, with each that is still the effect's replaced by the earlier one."""
    values = dict(current)
    for key, value in before.items():
        if key not in keep and current.get(key) == shown.get(key):
            values[key] = value
    return values


def change_between(current: Lights, wanted: Lights, to_blank: Collection[int] = ()) -> Json:
    """Returns the request that gives the lights the wanted settings, which is empty if they have them.

    The segments in `to_blank` are frozen in black, ready for a preset to paint its pattern on them.
    """
    change = {key: value for key, value in wanted.overall.items() if current.overall.get(key) != value}
    if "bri" in change:
        change["on"] = wanted.is_on  # A brightness alone would switch the lights on.

    # WLED stops a playlist when it is sent any segment's effect.
    must_stop_playlist = current.playlist not in (NONE, wanted.playlist)
    segments = []
    for id, segment in wanted.segments.items():
        if id in to_blank:
            segments.append(segment | {"frz": False, "i": []})
        elif segment != current.segments.get(id) or (must_stop_playlist and id not in wanted.frozen):
            segments.append(segment)
    segments += [{"id": id, "stop": 0} for id in current.segments if id not in wanted.segments]
    if segments:
        change["seg"] = segments
    return change
