"""Keeps the pictures that could not be read, for a builder who asks for them."""

import os
from pathlib import Path

import cv2

from shutbox.core.events import Health
from shutbox.core.folders import created_private, cure_for_writing
from shutbox.core.troubles import Trouble
from shutbox.vision.inputs import Picture

MAX_KEPT = 200


def keep(folder: Path, picture: Picture | None) -> Health:
    """Saves a picture in the folder, and returns the folder's health. Given None, it only checks."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if picture is not None:
            created_private(_next_name(folder)).write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
        elif not os.access(folder, os.W_OK):
            raise PermissionError(f"{folder} cannot be written")
    except OSError as error:
        return Health("pictures", Trouble.PICTURES_NOT_KEPT, f"{error}. {cure_for_writing(folder)}")
    return Health("pictures", None)


def _next_name(folder: Path) -> Path:
    """Returns the first unused file name, or the oldest one if all are in use."""
    names = [folder / f"unsure-{number:03}.jpg" for number in range(MAX_KEPT)]
    return min(names, key=lambda name: name.stat().st_mtime if name.exists() else 0)
