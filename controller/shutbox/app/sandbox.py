"""Lets the sandboxed service write to the folders that the settings name."""

import os
from collections.abc import Iterable
from pathlib import Path

from shutbox.core.errors import UserError
from shutbox.settings.model import Settings
from shutbox.storage.folder import SERVICE_HOME, as_the_service_sees

DROP_IN = Path("/etc/systemd/system/shutbox.service.d/folders.conf")
USER = "shutbox"
OUR_FILES = (
    "*.db",
    "*.db-wal",
    "*.db-shm",
    "*.backup",
    "*.part",
    "box.lock",
    "lights-*.json",
    "mqtt-topics.json",
    "to-forget.txt",
    "usb-backups-to-replace",
    "simulated-tiles.json",
    "unsure-*.jpg",
    "lost+found",
)


def folders_named(settings: Settings) -> list[Path]:
    """Returns the named folders that are outside the service's own, with parents first."""
    named = (settings.records.directory, settings.camera.keep_unsure)
    folders = {Path(os.path.normpath(as_the_service_sees(folder))) for folder in named if folder}
    return sorted(folder for folder in folders if not folder.is_relative_to(SERVICE_HOME))


def hand_over(folder: Path, others: Iterable[Path]) -> None:
    """Makes the service the owner of a folder. It refuses a folder that holds anyone else's files."""
    import pwd  # Windows has none, and `shutbox --help` imports this module

    user = pwd.getpwnam(USER)
    folder.mkdir(parents=True, exist_ok=True)
    inside = set(folder.iterdir()) - set(others)
    ours = {path for pattern in OUR_FILES for path in folder.glob(pattern)}
    if folder.stat().st_uid != user.pw_uid and inside - ours:
        raise UserError(
            f"{folder} holds other files. Name a folder for the box alone, such as {folder / USER}."
        )
    try:
        for path in (folder, *ours):
            if path.lstat().st_uid != user.pw_uid:
                os.lchown(path, user.pw_uid, user.pw_gid)
    except PermissionError:
        raise UserError(
            f"{folder} cannot be given to the user {USER}. If it is on a FAT stick, mount with uid={USER}."
        ) from None


def drop_in(folders: Iterable[Path]) -> str:
    """Returns the systemd drop-in. Its "-" prefix lets the box start when a USB stick is missing."""
    lines = "".join(f'BindPaths="-{_escaped(folder)}"\n' for folder in folders)
    mounted_first = "[Unit]\nAfter=local-fs.target\n" if lines else ""
    return f"# Written by `shutbox allow-folders`, from the settings.\n{mounted_first}[Service]\n{lines}"


def _escaped(folder: Path) -> str:
    if not str(folder).isprintable():
        raise UserError(f"The folder {str(folder)!r} has a control character in its name. Take that out.")
    return str(folder).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
