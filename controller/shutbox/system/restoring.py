"""Makes a new card the same box as the one that a backup came from."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from shutbox.core.errors import UserError
from shutbox.settings.model import Settings
from shutbox.settings.reading import parse
from shutbox.settings.writing import edited
from shutbox.storage.box_details import read_details
from shutbox.system import requests
from shutbox.system.client import Helper


def become_the_same_box(helper: Helper, backup: Path, present_settings: str) -> bool:
    """Takes the backup's name, country and settings. Returns False if it has no usable settings.

    The buttons and the display stay as they have just been learnt, so that the box can always be operated.
    """
    details = read_details(backup)
    present = parse(present_settings, None)
    helper.call(requests.Identify(details.name, details.country))
    if details.settings is None:
        return False
    try:
        backed_up = parse(details.settings, None)
        text = edited(details.settings, _controls_to_keep(present, backed_up))
    except UserError:
        return False
    if backed_up.box.first_start:
        return False
    helper.call(requests.SaveSettings(text))
    return True


def _controls_to_keep(present: Settings, backed_up: Settings) -> dict[str, dict[str, Any]]:
    """Returns the present settings of the buttons and the display that differ from the backup's."""
    display_keys = ["address", "upside_down"]
    if "sh1106" in (present.display.driver, backed_up.display.driver):
        display_keys.append("driver")
    return {
        "buttons": _differences(present.buttons, backed_up.buttons, present.buttons.__struct_fields__),
        "display": _differences(present.display, backed_up.display, display_keys),
    }


def _differences(present: object, backed_up: object, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(present, key) for key in keys if getattr(present, key) != getattr(backed_up, key)}
