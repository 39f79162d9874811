"""Runs the plug-ins that are named in the settings: listeners, and a dice reader."""

import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from shutbox.core.driver import Report
from shutbox.core.events import NEVER, DiceEvent, DiceMoving, DiceRead, Millis, Thrown, Unsure
from shutbox.core.troubles import Trouble
from shutbox.hardware.dice_reader import DiceReader, Referee
from shutbox.integrations.listener import HangError, Listener, Worker
from shutbox.rules.house import FACES

LISTENERS, READERS = "shutbox.listeners", "shutbox.readers"
CALL_SECONDS, IMPORT_SECONDS, CLOSING_SECONDS = 2, 10, 1
LOOK_MS, RETRY_MS = 250, 3000
FORGIVEN_MS = 30_000  # A fault lasts this long, so an intermittent one does not flicker.
SILENT_MS = 10_000
MOST_REPORTS = 64  # A reader's further reports are dropped while this many are waiting.


def _explained(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    said = traceback.format_exception_only(error)[-1].strip()[:200]
    return f"{said} ({Path(place.filename).name}, line {place.lineno})".encode(errors="replace").decode()


class PluginListener(Listener):
    """Calls a plug-in's function with each event."""

    def __init__(self, name: str, report: Report) -> None:
        super().__init__(report)
        self.part, self._name, self._worker = f"plugin {name}", name, Worker(name)
        self._function: Callable[[Any], object] | None = None
        self._is_imported, self._failed_at = False, -NEVER

    def close(self) -> None:
        """Hands over the last events, and waits for that only briefly."""
        if function := self._function:
            with suppress(BaseException):
                self._worker.call(
                    lambda: [function(deepcopy(each)) for each in self._waiting()], CLOSING_SECONDS
                )
        self._worker.close()

    def _attend(self, now: Millis) -> Millis:
        if not self._is_imported:
            self._is_imported = True
            self._call(self._import, IMPORT_SECONDS, now)
        while not self._worker.is_busy and self._function and (event := next(self._waiting(), None)):
            self._call(partial(self._function, deepcopy(event)), CALL_SECONDS, now)
        if self._worker.is_busy:
            return now + LOOK_MS
        if now < self._failed_at + FORGIVEN_MS and self._function:
            return self._failed_at + FORGIVEN_MS
        if self._function:
            self._works()
        return NEVER

    def _import(self) -> None:
        if found := entry_points(group=LISTENERS, name=self._name):
            self._function = found[self._name].load()
        elif not entry_points(group=READERS, name=self._name):
            raise LookupError(f"no installed package has that entry point in {LISTENERS} or {READERS}")

    def _call(self, job: Callable[[], object], seconds: float, now: Millis) -> None:
        cure = "Correct it and restart the box, or take it out of [plugins] enabled."
        try:
            self._worker.call(job, seconds)
        except HangError as error:
            self._failed(Trouble.PLUGIN_HANGS, f"{self._name}: {error}. {cure}")
        except BaseException as error:  # noqa: BLE001 - whatever a plug-in raises is its own fault
            self._failed_at = now
            self._failed(Trouble.PLUGIN_FAILED, f"{self._name}: {_explained(error)}. {cure}")


class Dice:
    """Takes the throws that a plug-in's dice reader reports. docs/events.md describes each method."""

    def __init__(self, referee: Referee, wake: Callable[[], None]) -> None:
        self._referee, self._wake = referee, wake
        self.reports: list[DiceEvent] = []
        self.is_alive, self.stopped = False, threading.Event()

    @property
    def allowed(self) -> tuple[int, ...]:
        """Returns the numbers of dice that may be thrown now."""
        return self._referee.dice_allowed()

    def throw(self, *faces: int, confidence: float | None = None) -> None:
        """Reports the faces of a throw, and optionally how sure the reader is, from 0 to 1."""
        if not (1 <= len(faces) <= 2 and all(type(face) is int and face in FACES for face in faces)):
            raise ValueError(f"A throw is one or two whole numbers from 1 to 6, and not {faces!r:.40}")
        if confidence is not None and not 0 <= confidence <= 1:
            raise ValueError(f"A confidence is from 0 to 1, and not {confidence}")
        if confidence is None:
            self._add(Thrown(faces, "reader"))
        else:
            self._add(DiceRead(faces, float(confidence)))

    def moving(self) -> None:
        """Reports that the dice are rolling."""
        self._add(DiceMoving())

    def unsure(self) -> None:
        """Reports a throw that the reader could not read."""
        self._add(Unsure())

    def wait(self, seconds: float = 0) -> bool:
        """Tells the box that the reader is alive, and sleeps. Returns False once the reader should stop."""
        if not self.is_alive:
            self.is_alive = True
            self._wake()
        return not self.stopped.wait(seconds)

    def _add(self, event: DiceEvent) -> None:
        self.is_alive = True
        if len(self.reports) < MOST_REPORTS:
            self.reports.append(event)
        self._wake()


class PluginReader(DiceReader):
    """Runs the first enabled reader's function, and starts it again whenever it ends."""

    part = "reader"

    def __init__(self, names: Sequence[str], report: Report, referee: Referee) -> None:
        super().__init__(report, referee)
        self._names, self._worker = names, Worker(self.part)
        self._dice: Dice | None = None
        self._due = self._heard_at = -NEVER

    def step(self, now: Millis) -> Millis:
        if not self._dice and now >= self._due:
            self._dice, self._heard_at = Dice(self.referee, self.wake), now
            self._worker.start(partial(self._read, self._dice)).add_done_callback(lambda _ended: self.wake())
        dice = self._dice
        if not dice:
            return self._due
        has_ended = not self._worker.is_busy
        was_alive, dice.is_alive = dice.is_alive, False
        while dice.reports:
            self._pass_on(dice.reports.pop(0), now)
        if was_alive:
            self._heard_at = now
        if has_ended and self._worker.latest:
            error = self._worker.latest.exception()
            why = _explained(error) if error else "Its function returned"
            self._failed(Trouble.READER_FAILED, f"{why}. It is started again. Until then, key the dice in.")
            self._dice, self._due = None, now + RETRY_MS
        elif self._repeats.ignoring(now):
            self._failed(Trouble.READER_REPEATS, "Its throws are ignored until it is quiet.")
        elif now >= self._heard_at + SILENT_MS:
            self._failed(Trouble.READER_SILENT, "It has not called dice.wait for 10 s. Key the dice in.")
        elif was_alive and now >= self._due + SILENT_MS:  # one that keeps failing must not seem to recover
            self._works()
        return now + RETRY_MS

    def close(self) -> None:
        if self._dice:
            self._dice.stopped.set()
        self._worker.close()

    def _read(self, dice: Dice) -> None:
        installed = entry_points(group=READERS)
        name = next((name for name in self._names if name in installed.names), None)
        if not name:
            raise LookupError(f"[plugins] enabled names no installed entry point in {READERS}")
        installed[name].load()(dice)
