"""USB sticks. One is mounted only while it is read or written, so it can be pulled out at any other time."""

import json
import os
import re
import shutil
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shutbox.core.errors import UserError
from shutbox.core.files import sync_directory
from shutbox.core.language import _
from shutbox.core.system import Stick
from shutbox.system.computer import Computer, ProgramError
from shutbox.system.requests import LARGEST_FILE_MIB, RUNTIME, WriteBackup

FILE_SYSTEMS = ("vfat", "exfat", "ext4")
FOLDER = "shutbox"
BACKUPS_KEPT, MOST_LISTED = 30, 40


class Sticks:
    """Finds the sticks, and reads and writes the box's files on them."""

    def __init__(self, computer: Computer) -> None:
        self._computer, self._in_use = computer, threading.Lock()
        self._seen: list[str] | None = None
        self._devices: dict[Stick, dict[str, str]] = {}

    @property
    def present(self) -> tuple[Stick, ...]:
        return tuple(self._devices)

    def look(self) -> None:
        """Updates the list. It runs a program only when a file system has come or gone."""
        seen = sorted(path.name for path in (self._computer.root / "dev/disk/by-uuid").glob("*"))
        if seen == self._seen:
            return
        listing = self._computer.run(
            "lsblk", "--json", "--list", "-o", "PATH,SUBSYSTEMS,FSTYPE,UUID,LABEL,MOUNTPOINT"
        )
        self._seen, self._devices = (
            seen,
            {
                Stick(device["uuid"], device["label"] or device["uuid"][:9]): device
                for device in json.loads(listing)["blockdevices"]
                if "usb" in (device["subsystems"] or "").split(":")
                and device["fstype"] in FILE_SYSTEMS
                and device["uuid"]
                and device["mountpoint"] not in ("/", "/boot/firmware")  # a Pi can start from USB
            },
        )

    def names(self, suffix: str) -> list[str]:
        """Returns the names of such files on any stick, with the newest first."""
        found = []
        for stick in self._plugged_in():
            with self._mounted(stick, "ro") as top:
                found += [path.name for path in _files(top, suffix)]
        return sorted({*found}, key=lambda name: _age_of(name, found), reverse=True)[:MOST_LISTED]

    def each_file(self, suffix: str) -> Generator[BinaryIO, None, None]:
        """Opens each file with this ending on every stick, one after the other."""
        for stick in self._plugged_in():
            with self._mounted(stick, "ro") as top:
                for path in sorted(_files(top, suffix))[-MOST_LISTED:]:
                    with path.open("rb") as file:
                        yield file

    @contextmanager
    def opened(self, name: str) -> Iterator[BinaryIO]:
        for stick in self._plugged_in():
            with self._mounted(stick, "ro") as top:
                if path := next((path for path in _files(top, Path(name).suffix) if path.name == name), None):
                    with path.open("rb") as file:
                        yield file
                    return
        raise UserError(_("That file is no longer on the USB stick. Plug the stick in again."))

    def write_backup(self, request: WriteBackup, backup: BinaryIO, box: str) -> None:
        """Adds a backup, and then deletes this box's oldest, or all its others if the request says so."""
        stick = next((stick for stick in self.present if stick.id == request.stick), None)
        if not stick:
            raise UserError(_("No USB stick is plugged in. Use one that is formatted as FAT or exFAT."))
        with self._mounted(stick, "rw") as top:
            (folder := top / FOLDER).mkdir(exist_ok=True)
            ours = re.compile(rf"{re.escape(box)}_(\d+)_(\S+)\.db")
            earlier = {
                int(found[1]): found for name in folder.iterdir() if (found := ours.fullmatch(name.name))
            }
            unfinished = folder / f"{box}.part"
            unfinished.unlink(missing_ok=True)
            with unfinished.open("xb") as file:
                copy(backup, file)
                os.fsync(file.fileno())
            unfinished.replace(folder / f"{box}_{max(earlier, default=0) + 1:04}_{request.day}.db")
            sync_directory(folder)
            for age, (_number, found) in enumerate(sorted(earlier.items(), reverse=True), 1):
                if age >= BACKUPS_KEPT or request.replaces_earlier:
                    (folder / found[0]).unlink()
            sync_directory(folder)

    def _plugged_in(self) -> tuple[Stick, ...]:
        self.look()
        if not self.present:
            raise UserError(_("No USB stick is plugged in. Use one that is formatted as FAT or exFAT."))
        return self.present

    @contextmanager
    def _mounted(self, stick: Stick, mode: str) -> Iterator[Path]:
        device, top = self._devices[stick], self._computer.root / RUNTIME.relative_to("/") / "stick"
        mode = "rw" if device["mountpoint"] else mode  # a second mount must have the mode of the first
        options = f"{mode},nosuid,nodev,noexec,nosymfollow"
        with self._in_use:
            try:
                top.mkdir(0o700, exist_ok=True)
                self._computer.run("mount", "-t", device["fstype"], "-o", options, device["path"], top)
                try:
                    yield top
                finally:
                    with suppress(ProgramError):
                        self._computer.run("umount", "--lazy", top)
            except OSError as error:
                message = _("The USB stick cannot be used ({error}). Check that it has room, or try another.")
                raise UserError(message.format(error=error.strerror or error)) from None


def copy(source: BinaryIO, target: BinaryIO) -> None:
    check_size(source)
    shutil.copyfileobj(source, target)
    target.flush()


def check_size(file: BinaryIO) -> None:
    if os.fstat(file.fileno()).st_size > LARGEST_FILE_MIB << 20:
        message = _("That file is over the limit of {limit} MiB. Check that it is the right file.")
        raise UserError(message.format(limit=LARGEST_FILE_MIB))


def _files(top: Path, suffix: str) -> list[Path]:
    """Returns the files at the top and in the box's folder. macOS adds hidden ones with the same ending."""
    paths = [*top.iterdir(), *(top / FOLDER).glob("*")]
    named = [path for path in paths if path.suffix.lower() == suffix.lower() and path.name.isprintable()]
    return [path for path in named if not path.name.startswith(".") and path.is_file()]


def _age_of(name: str, others: list[str]) -> tuple[str, list[int], str]:
    """Sorts by the date in a name, and then by its serial number.

    A backup with no date counts as being of the latest date among that box's earlier ones.
    """
    box, _underscore, rest = name.rpartition("_")[0].partition("_")
    earlier = [other for other in others if rest and other.startswith(f"{box}_") and other <= name]
    day = max(re.findall(r"\d{4}-\d\d-\d\d", " ".join([name, *earlier])), default="")
    return day, [int(digits) for digits in re.findall(r"\d+", rest or name, re.ASCII)], name
