"""Sets a box up on its display and buttons alone: the language, the wiring and the dice, or else a backup."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from gpiozero import Factory
from msgspec import Struct

from shutbox.app.dialog import AbandonedError, BackError, Dialog
from shutbox.app.wiring_steps import WiringSteps, find_the_display
from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.core.language import NAMES, Language, _, speaking
from shutbox.core.system import SystemState, Update
from shutbox.display.jobs import UpdateNotice
from shutbox.display.message import message_pages
from shutbox.display.staff_menu import DICE
from shutbox.hardware.discovery import kit
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.discovery.learnt_rows import NOT_ON_EXPANDERS
from shutbox.hardware.discovery.wiring import USABLE_PINS, Sections
from shutbox.hardware.pins import Pins
from shutbox.settings.model import DisplaySettings
from shutbox.settings.reading import parse
from shutbox.settings.writing import edited
from shutbox.storage import transfers
from shutbox.storage.folder import Folder, records_directory
from shutbox.system import requests
from shutbox.system.client import Helper
from shutbox.system.restoring import become_the_same_box

TRIES_WHEN_RUN_AGAIN = 3  # of a minute each, before the box goes back to its game


class Outcome(Struct, frozen=True):
    """How the first start ended. While a phone's backup is awaited, the temporary settings hold."""

    kind: Literal["set up", "restored", "awaits a backup", "left"]
    temporary_settings: str = ""


class FirstStart:
    """Asks the questions in order. BACK returns to an earlier one, and nothing is saved until the last."""

    def __init__(self, bench: Bench, factory: Factory, helper: Helper, text: str) -> None:
        self._bench, self._factory, self._helper, self._text = bench, factory, helper, text
        self._settings = parse(text, None)
        self._may_leave = not self._settings.box.first_start

    def run(self, keep_alive: Callable[[], object]) -> Outcome:
        oled = find_the_display(self._bench, self._factory, self._settings.display)
        with closing(Dialog(self._bench, oled, keep_alive)) as self._dialog:
            while True:
                self._steps = WiringSteps(self._bench, self._factory, self._dialog, self._settings)
                if not (buttons := self._steps.buttons(TRIES_WHEN_RUN_AGAIN if self._may_leave else None)):
                    return Outcome("left")
                wires = {button: (pin, False) for button, pin in buttons.items()}
                with (
                    closing(Pins(wires, self._factory)) as self._dialog.buttons,
                    suppress(AbandonedError, BackError),
                ):
                    return self._ask_for_the_language(buttons, oled.display)
                self._dialog.buttons = None
                if self._may_leave:
                    return Outcome("left")

    def _ask_for_the_language(self, buttons: dict[Button, int], display: DisplaySettings) -> Outcome:
        language = self._settings.box.language
        while True:
            with speaking(language):
                language = self._dialog.choose(_("Language"), NAMES, language)
            with speaking(language), suppress(BackError):
                display = self._steps.display(display)
                return self._ask_what_to_do(buttons, display, language)

    def _ask_what_to_do(
        self, buttons: dict[Button, int], display: DisplaySettings, language: Language
    ) -> Outcome:
        known: Sections = {
            "box": {"language": language, "first_start": None},
            "buttons": {button.value: pin for button, pin in buttons.items()},
            "display": {
                "driver": display.driver,
                "address": display.address,
                "upside_down": display.upside_down or None,
            },
        }
        ways = {"new": _("Set up this box"), "stick": _("Restore from USB"), "phone": _("Restore by phone")}
        if (self._helper.state() or SystemState()).takes_updates:  # a backup may be too new for this image
            ways["update"] = _("Update from USB")
        while True:
            way = self._dialog.choose(_("Welcome"), ways)
            with suppress(BackError):
                try:
                    if way == "update":
                        self._update()
                        continue
                    if way == "phone":
                        return self._await_a_phone(known)
                    if way == "stick" and self._restore_from_a_stick(self._without_tiles(known)):
                        return Outcome("restored")
                    return self._set_up(known, buttons)
                except UserError as error:
                    self._dialog.tell(_("Not done"), str(error))

    def _update(self) -> None:
        """Waits for the helper to stop this version. It returns only if the update could not be unpacked."""
        self._wait()
        version = self._helper.call(requests.CheckUpdate())
        if self._agrees(_("Install {version}?").format(version=version)):
            self._helper.call(requests.InstallUpdate(version))
            self._dialog.show(UpdateNotice(Update("installing", version)).view(0))
            while (self._helper.state() or SystemState()).is_updating:
                self._dialog.poll()

    def _agrees(self, question: str) -> bool:
        return self._dialog.choose(question, {False: _("No"), True: _("Yes")})

    def _set_up(self, known: Sections, buttons: dict[Button, int]) -> Outcome:
        tiles, buzzer = self._steps.tiles(buttons), self._steps.buzzer()
        sources = {source: name for source, name in DICE.items() if source != "camera" or find_spec("cv2")}
        dice = self._dialog.choose(_("Dice"), sources, self._settings.dice.source)
        rest: Sections = {"buzzer": {"pin": buzzer}, "dice": {"source": dice}, "display": self._reset_pin()}
        self._wait()
        self._helper.call(requests.SaveSettings(edited(self._text, _merged(known, tiles, rest))))
        with suppress(BackError, AbandonedError):
            self._dialog.tell(
                _("Ready"), _("Hold BACK for the menu. To connect a phone, choose Staff there.")
            )
        return Outcome("set up")

    def _restore_from_a_stick(self, present: str) -> bool:
        """Returns whether the backup held the wiring too."""
        self._wait()
        if not (names := self._helper.call(requests.ListBackups()).splitlines()):
            raise UserError(_("The USB stick has no backup. Copy one to it, outside any folder."))
        name = self._dialog.choose(_("Which backup?"), {name: _short(name) for name in names})
        if self._may_leave and not self._agrees(_("Replace all records?")):
            raise BackError
        self._wait()
        folder = Folder(records_directory(self._settings))
        try:
            folder.create()
            with TemporaryDirectory(prefix="transfer-", dir=folder.directory) as scratch:
                sent, ready = Path(scratch, "sent.db"), Path(scratch, "ready.db")
                with sent.open("wb") as file:
                    self._helper.call(requests.ReadBackup(name), file)
                backup = transfers.checked_copy(sent, ready)
                kept = transfers.with_the_lock_in_force(backup, transfers.present_snapshots(folder), True)
                transfers.finish_copy(ready, (), kept)
                transfers.stage(ready, folder)
                try:
                    has_wiring = become_the_same_box(self._helper, sent, present)
                except UserError:
                    folder.to_restore.unlink()
                    raise
        except (sqlite3.Error, OSError) as error:
            raise UserError(
                _("The SD card cannot be written ({error}). Check that it has room.").format(error=error)
            ) from None
        if not has_wiring:
            self._dialog.tell(
                _("Restored"), _("That backup has no wiring that fits, so the tiles come next.")
            )
        return has_wiring

    def _await_a_phone(self, known: Sections) -> Outcome:
        self._dialog.tell(
            _("Restore by phone"),
            _("Pair the phone that has the backup. Then choose Restore a backup on it."),
        )
        web: Sections = {"web": {"enabled": True, "host": "0.0.0.0"}}
        return Outcome("awaits a backup", edited(self._without_tiles(known), web))

    def _without_tiles(self, known: Sections) -> str:
        """Returns settings that hold what is known so far, with the other parts on any free pins."""
        taken = {
            *known["buttons"].values(),
            *self._bench.pins_in_other_use(),
            kit.RESET_PIN,
            kit.INTERRUPT_PIN,
        }
        usual = self._settings.buzzer.pin
        free = [pin for pin in dict.fromkeys((usual, *USABLE_PINS)) if pin not in taken]
        box = {
            "tile_pins": free[1 : 1 + self._settings.box.tiles],
            "shut_level": None,
            "rows": None,
            "loom_pin": None,
        }
        rest: Sections = {"box": box, "expanders": NOT_ON_EXPANDERS, "buzzer": {"pin": free[0]}}
        return edited(self._text, _merged(known, rest, {"display": {"reset_pin": None}}))

    def _reset_pin(self) -> dict[str, int | None]:
        """Returns the guide's pin if it is free. A display with four pins is not harmed by that."""
        pin = self._settings.display.reset_pin or kit.RESET_PIN
        return {"reset_pin": None if pin in self._steps.taken else pin}

    def _wait(self) -> None:
        self._dialog.show(
            message_pages(_("One moment"), _("Please wait. Leave any USB stick plugged in."))[0]
        )


def _merged(*changes: Sections) -> Sections:
    sections = dict.fromkeys(section for each in changes for section in each)
    return {
        name: {key: value for each in changes for key, value in each.get(name, {}).items()}
        for name in sections
    }


def _short(name: str) -> str:
    return name.removeprefix("shutbox-").removesuffix(".db").replace("_", " ")
