"""Makes a new card the same box as the one that a backup came from."""

from pathlib import Path

from msgspec.structs import asdict

from shutbox.core.errors import UserError
from shutbox.settings.reading import parse
from shutbox.settings.writing import edited
from shutbox.storage.box_details import read_details
from shutbox.system import requests
from shutbox.system.client import Helper


def become_the_same_box(helper: Helper, backup: Path, present_settings: str) -> bool:
    """Takes the backup's name, country and settings. Returns False if it has no settings that fit.

    The buttons and the display stay as they have just been learnt, so that the box can always be worked.
    """
    details, ours = read_details(backup), parse(present_settings, None)
    helper.call(requests.Identify(details.name, details.country))
    if details.settings is None:
        return False
    try:
        theirs = parse(details.settings, None)
        display = {key: getattr(ours.display, key) for key in ("address", "upside_down")}
        if "sh1106" in (ours.display.driver, theirs.display.driver):
            display["driver"] = ours.display.driver
        learnt = {"buttons": asdict(ours.buttons), "display": display}
        differences = {
            section: {
                key: value for key, value in keys.items() if value != getattr(getattr(theirs, section), key)
            }
            for section, keys in learnt.items()
        }
        text = edited(details.settings, differences)
    except UserError:
        return False
    if not theirs.box.first_start:
        helper.call(requests.SaveSettings(text))
    return not theirs.box.first_start
