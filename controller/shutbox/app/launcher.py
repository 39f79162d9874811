"""Starts the box on its settings file, or else on the last good settings, or else shows why it cannot."""

import logging
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

from shutbox.app import early_start, start_failure, systemd
from shutbox.app.loop import Loop, clock
from shutbox.app.machine import Hardware, Machine
from shutbox.app.status import StatusFile
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER, Health, Millis, Requested
from shutbox.core.files import read_text
from shutbox.core.language import N_, Language
from shutbox.core.troubles import Trouble
from shutbox.hardware.factory import open_factory
from shutbox.settings.commands import ShowWifi
from shutbox.settings.last_good import LastGood
from shutbox.settings.model import DiceSource, DisplaySettings
from shutbox.settings.reading import parse, salvage
from shutbox.storage.folder import default_directory, records_directory
from shutbox.system.client import Helper
from shutbox.system.installation import Installation

PROVEN_MS = 5000  # settings that have played this long are good, and a crash after it is no failure to start
PAGE_MS = 5000
AWAITS_BACKUP = Health(
    "setup",
    Trouble.AWAITS_BACKUP,
    N_("Pair a phone, and choose Box, Restore a backup. To do without one, choose This box, Set up again."),
)

log = logging.getLogger(__name__)


class StoppedError(Exception):
    """The service was told to stop during the first start's questions."""


class Launcher:
    """Builds and runs the box, and builds it again after a restart or a failure to start."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._last_good = LastGood(path, default_directory()) if path else None
        self._watchdog, self._status = systemd.Watchdog(), StatusFile()
        self._loop: Loop | None = None
        self._dice: DiceSource | None = None  # These two were in force when the box last played.
        self._language: Language | None = None
        self._asking_proves_at = NEVER
        self._stopped = self._proven = self._must_set_up = self._is_newly_set_up = False

    def run(self) -> None:
        """Runs until stopped.

        The service shows a failure to start and retries, and a run by hand raises it.
        """
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        early_start.wait_for_the_devices()
        logged = ""
        while not self._stopped:
            try:
                self._play_on_any_settings()
            except StoppedError:
                break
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
            self._set_up_or_play(text)
        except StoppedError:
            raise
        except Exception as error:
            if self._proven or not spare or spare == text or not self._last_good:
                raise
            advice = (
                f"{_explained(error)} Then switch off and on."
                f" Meanwhile the box plays on its last good settings, which are in {self._last_good.path}"
            )
            self._play(spare, Health("settings", Trouble.BAD_SETTINGS, advice))

    def _set_up_or_play(self, text: str) -> None:
        if not (parse(text, self._path).box.first_start or self._must_set_up):
            return self._play(text)
        from shutbox.wizard.first_start import set_up_on_the_box  # few starts need it

        self._must_set_up = self._proven = False
        self._asking_proves_at = clock() + PROVEN_MS
        log.info("The box is being set up")
        with systemd.busy():
            outcome = set_up_on_the_box(text, self._keep_alive, dice=self._dice, language=self._language)
        self._is_newly_set_up = outcome.kind == "set up"
        if outcome.temporary_settings:
            self._play(outcome.temporary_settings, AWAITS_BACKUP)
        return None

    def _keep_alive(self) -> None:
        self._watchdog.feed(clock())
        if clock() >= self._asking_proves_at:  # a new card may need an update before it can take its backup
            self._asking_proves_at = NEVER
            systemd.say_it_has_played()
        if self._stopped:
            raise StoppedError

    def _play(self, text: str, fault: Health | None = None) -> None:
        settings, is_temporary = parse(text, self._path), fault is AWAITS_BACKUP
        installation = Installation(
            Helper(),
            settings_path=self._path,
            settings_text=text,
            is_newly_set_up=self._is_newly_set_up or is_temporary,
            awaits_a_backup=is_temporary,
        )
        self._is_newly_set_up = False
        with closing(open_factory()) as factory:
            hardware = Hardware(
                factory,
                records=records_directory(settings),
                power_off=self._power_off,
                installation=installation,
            )
            with systemd.busy():
                machine, proven_at = Machine(settings, hardware, clock()), clock() + PROVEN_MS
            if fault:
                log.warning("%s: %s", fault.trouble, fault.advice)
                machine.inbox.append(fault)
            if is_temporary:
                machine.inbox.append(Requested(ShowWifi(), lambda _answer: None))

            def look_after_the_service(now: Millis) -> Millis:
                nonlocal proven_at
                self._status.write(machine.box.shell.faults.current)
                if now >= proven_at and not is_temporary:
                    proven_at = NEVER
                    self._prove(text)
                    early_start.keep_the_splash(settings.display, machine.box.shell.equipment.language)
                return self._watchdog.feed(now)

            self._loop = Loop(machine)
            if self._stopped:
                self._loop.stop()
            log.info("The box is ready to play")
            self._loop.run(beside=look_after_the_service)
        self._dice, self._language = machine.settings.dice.source, machine.box.shell.equipment.language
        self._must_set_up = bool(machine.rebuild and machine.rebuild.set_up_first)
        if not is_temporary:
            self._prove(text)

    def _prove(self, text: str) -> None:
        self._proven = True
        systemd.say_it_has_played()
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
