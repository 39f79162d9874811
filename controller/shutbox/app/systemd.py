"""Living under systemd: saying that the box is alive, asking to shut down, and logging in moderation."""

import logging
import os
import socket
import time
from contextlib import suppress
from pathlib import Path

from shutbox.core.events import NEVER, Millis

LINES_A_MINUTE = 30
PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4}  # the journal's; anything worse is 3


def is_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.setblocking(False)
            systemd.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class Watchdog:
    """Fed from the game's own loop, so that a hung game is restarted even while other threads live."""

    def __init__(self) -> None:
        self._interval = int(os.environ.get("WATCHDOG_USEC") or 0) / 1000 / 3 or NEVER
        self._due: Millis | None = None

    def feed(self, now: Millis) -> Millis:
        if self._due is None or now >= self._due:
            notify("READY=1" if self._due is None else "WATCHDOG=1")
            self._due = now + self._interval
        return self._due


def ask_to_power_off() -> bool:
    """The box has no privileges: shutbox-poweroff.path watches for this file. False outside systemd."""
    if runtime := os.environ.get("RUNTIME_DIRECTORY"):
        Path(runtime, "power-off").touch()
    return bool(runtime)


class Journal(logging.StreamHandler):  # type: ignore[type-arg]
    def __init__(self) -> None:
        super().__init__()
        self._minute_ends, self._lines = 0.0, 0

    def format(self, record: logging.LogRecord) -> str:
        priority = f"<{PRIORITIES.get(record.levelno, 3)}>" if "JOURNAL_STREAM" in os.environ else ""
        last = " (nothing more will be logged this minute)" if self._lines == LINES_A_MINUTE else ""
        return priority + super().format(record) + last

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._minute_ends:
            self._minute_ends, self._lines = time.monotonic() + 60, 0
        asked_for = record.levelno == logging.DEBUG
        self._lines += not asked_for
        if asked_for or self._lines <= LINES_A_MINUTE:
            super().emit(record)
