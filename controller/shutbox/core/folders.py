"""Who may read the box's files, and what to do about a folder that cannot be written."""

import os
from contextlib import suppress
from pathlib import Path


def created_private(path: Path) -> Path:
    """Creates the file, if it is missing, so that only its owner can read it. Returns the path."""
    if not path.exists():
        path.touch(0o600)
    return path


def give_to_the_sudo_user(path: Path) -> None:
    """Gives a private file to the user who ran sudo, so that they can copy it off the Pi."""
    if "SUDO_UID" in os.environ:
        with suppress(OSError):  # a FAT stick has no owners
            os.lchown(path, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))


def cure_for_writing(folder: Path) -> str:
    """Returns the cure for a failed write: the folder is closed to us, or its disk is full or failing."""
    state = os.environ.get("STATE_DIRECTORY")
    if os.access(folder, os.W_OK) or (state and folder.absolute().is_relative_to(state)):
        return f"Free some space in {folder}, or check the SD card."
    if state:
        return f"The service may not write in {folder}. Run `sudo shutbox allow-folders`."
    return f"You may not write in {folder}. Change its permissions, or name another folder."
