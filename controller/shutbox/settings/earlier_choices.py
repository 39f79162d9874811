"""Migrates the choices in versions 1 and 2 of the preferences, which had a field for each kind of choice."""

from typing import Any

from msgspec import Struct, convert, json


class _Override(Struct, frozen=True):
    chosen: str
    in_file: str


class _Earlier(Struct, frozen=True):
    muted: bool = False
    always_locked: bool = False
    game: str | None = None
    visitors_sign: bool = False
    approve_names: bool = True
    volume: int = 3
    volume_limit: int = 3
    time_zone: str = ""
    overrides: dict[str, _Override] = {}
    sections: dict[str, _Override] = {}
    passwords: dict[str, str] = {}


# These fields were never compared with the settings file. Each is listed with the id of its option.
PLAIN_FIELDS = {
    "always_locked": "always-locked",
    "game": "game",
    "visitors_sign": "visitors",
    "approve_names": "approval",
    "volume": "volume",
    "volume_limit": "volume-limit",
    "time_zone": "time-zone",
}


def earlier_choices(fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Returns the JSON of `Preferences.choices`, from the JSON of an earlier version."""
    earlier, defaults = convert(fields, _Earlier), _Earlier()
    choices: dict[str, dict[str, Any]] = {}
    for field, id in PLAIN_FIELDS.items():
        if getattr(earlier, field) != getattr(defaults, field):
            choices[id] = {"value": getattr(earlier, field)}
    if earlier.muted:
        choices["sound"] = {"value": False}
    for part, id in {"dice": "dice", "language": "language", "scoreboard": "reach"}.items():
        if override := earlier.overrides.get(part):
            choices[id] = {"value": override.chosen, "in_file": override.in_file}
    if size := earlier.overrides.get("size"):
        choices["large"] = {"value": size.chosen == "large", "in_file": str(size.in_file == "large")}
    for name, section in earlier.sections.items():
        keys = json.decode(section.chosen, type=dict[str, Any])
        if name == "camera":
            choices["camera-area"] = {"value": keys.get("area"), "in_file": section.in_file}
        else:
            password = earlier.passwords.get(name, "")
            choices[name] = {"value": keys | {"password": password}, "in_file": section.in_file}
    return choices
