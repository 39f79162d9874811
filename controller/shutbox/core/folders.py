"""Controls who may read the box's files, and advises on a folder that cannot be written."""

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
        with suppress(OSError):  # Files on a FAT stick have no owners.
            os.lchown(path, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))


def cure_for_writing(folder: Path) -> str:
    """Returns advice for a failed write, according to whether this process may write in the folder."""
    services_folder = os.environ.get("STATE_DIRECTORY")  # systemd sets this for the service.
    is_the_services = services_folder and folder.absolute().is_relative_to(services_folder)
    if is_the_services or os.access(folder, os.W_OK):
        return f"Free some space in {folder}, or check the SD card."
    if services_folder:
        return f"The service may not write in {folder}. Run `sudo shutbox allow-folders`."
    return f"You may not write in {folder}. Change its permissions, or name another folder."
