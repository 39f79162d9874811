"""Starts the box on its settings file, or else on the last good settings, or else shows why it cannot."""

import logging
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

from shutbox.app import start_failure, systemd
from shutbox.app.loop import Loop, clock
from shutbox.app.machine import Hardware, Machine
from shutbox.app.status import StatusFile
from shutbox.core.errors import UserError
from shutbox.core.events import Health, Millis
from shutbox.core.files import read_text
from shutbox.core.troubles import Trouble
from shutbox.hardware.factory import open_factory
from shutbox.settings.last_good import LastGood
from shutbox.settings.model import DisplaySettings
from shutbox.settings.reading import parse, salvage
from shutbox.storage.folder import default_directory, records_directory

PROVEN_MS = 5000  # settings that have played this long are good, and a crash after it is no failure to start
PAGE_MS = 5000

log = logging.getLogger(__name__)


class Launcher:
    """Builds and runs the box, and builds it again after a restart or a failure to start."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._last_good = LastGood(path, default_directory()) if path else None
        self._watchdog, self._status = systemd.Watchdog(), StatusFile()
        self._loop: Loop | None = None
        self._stopped = self._proven = False

    def run(self) -> None:
        """Runs until stopped.

        The service shows a failure to start and retries, and a run by hand raises it.
        """
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        logged = ""
        while not self._stopped:
            try:
                self._play_on_any_settings()
            except Exception as error:
                if self._proven or not systemd.is_service():
                    raise
                if logged != (logged := _explained(error)):
                    log.error("The box cannot start: %s", logged, exc_info=not isinstance(error, UserError))
                self._show(logged)
        systemd.notify("STOPPING=1")

    def _stop(self, *_signal: object) -> None:
        self._stopped = True
        if self._loop:
            self._loop.stop()

    def _play_on_any_settings(self) -> None:
        text, spare = None, self._last_good.text if self._last_good else ""
        try:
            text = read_text(self._path) if self._path else ""
            if spare and not text:
                raise UserError(
                    f"{self._path} is empty, as a power cut can leave a file. Replace it, or delete it."
                )
            self._play(text)
        except Exception as error:
            if self._proven or not spare or spare == text or not self._last_good:
                raise
            advice = (
                f"{_explained(error)} Then switch off and on."
                f" Meanwhile the box plays on its last good settings, which are in {self._last_good.path}"
            )
            self._play(spare, Health("settings", Trouble.BAD_SETTINGS, advice))

    def _play(self, text: str, fault: Health | None = None) -> None:
        settings = parse(text, self._path)
        with closing(open_factory()) as factory:
            hardware = Hardware(factory, records=records_directory(settings), power_off=self._power_off)
            with systemd.busy():
                machine, proven_at = Machine(settings, hardware, clock()), clock() + PROVEN_MS
            if fault:
                log.warning("%s: %s", fault.trouble, fault.advice)
                machine.inbox.append(fault)

            def look_after_the_service(now: Millis) -> Millis:
                if now >= proven_at and not self._proven:
                    self._prove(text)
                self._status.write(machine.box.shell.faults.current)
                return self._watchdog.feed(now)

            self._loop = Loop(machine)
            if self._stopped:
                self._loop.stop()
            log.info("The box is ready to play")
            self._loop.run(beside=look_after_the_service)
        self._prove(text)

    def _prove(self, text: str) -> None:
        self._proven = True
        if self._last_good:
            self._last_good.keep(text)

    def _power_off(self) -> None:
        if not systemd.ask_to_power_off():
            self._stop()

    def _show(self, reason: str) -> None:
        self._status.write((Health("box", Trouble.CANNOT_START, reason),))
        start_failure.show(reason, self._display(), self._wait_for_a_page)

    def _display(self) -> DisplaySettings:
        """Returns the best guess at how the display is wired."""
        text = self._last_good.text if self._last_good else ""
        with suppress(UserError):
            text = text or (read_text(self._path) if self._path else "")
        return salvage(text).display

    def _wait_for_a_page(self) -> None:
        turn_at = clock() + PAGE_MS
        while not self._stopped and clock() < turn_at:
            self._watchdog.feed(clock())
            time.sleep(0.1)


def _explained(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    return (
        f"{type(error).__name__}: {error}. `journalctl -u shutbox` says more. Installing again may cure it."
    )
