"""The base class of the drivers. A driver owns no thread: `app/drivers.py` calls `step` and `wait`."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from shutbox.core.events import NEVER, Event, Health, Millis
from shutbox.core.language import speaking
from shutbox.core.troubles import Trouble

Report: TypeAlias = Callable[[Event], None]

log = logging.getLogger(__name__)


class Wakeup:
    """Lets one thread end another's wait. Each wait costs less than a `threading.Event`'s."""

    def __init__(self) -> None:
        self._silent = threading.Lock()
        self._silent.acquire()

    def ring(self) -> None:
        with suppress(RuntimeError):  # it has been rung already
            self._silent.release()

    def wait(self, timeout: Millis) -> bool:
        """Returns whether it has been rung since the last wait ended."""
        return self._silent.acquire(timeout=-1 if timeout == NEVER else timeout / 1000)


class Driver(ABC):
    """A part that may block, fail and come back. It reports its own faults."""

    part: str  # This is its name in the list of faults.

    def __init__(self, report: Report) -> None:
        self._report = report
        self._trouble: Trouble | None = None
        self.advice = ""  # This gives the cause and the cure of its present fault.
        self._woken = Wakeup()

    @abstractmethod
    def step(self, now: Millis) -> Millis:
        """Does whatever is due, blocking if need be. Returns when to step again unless woken."""

    @abstractmethod
    def close(self) -> None: ...

    def wait(self, timeout: Millis) -> None:
        """Blocks until there may be work."""
        self._woken.wait(timeout)

    def wake(self) -> None:
        self._woken.ring()

    def _failed(self, trouble: Trouble, advice: str) -> None:
        """Reports a fault, unless it has been reported already. The advice goes to the menu and the log."""
        if trouble != self._trouble:
            self._trouble, self.advice = trouble, advice
            fault = Health(self.part, trouble, advice)
            with speaking("en"):
                log.warning("%s: %s", fault.title, advice)
            self._report(fault)

    def _works(self) -> None:
        if self._trouble:
            self._trouble, self.advice = None, ""
            log.info("%s works again", self.part.capitalize())
            self._report(Health(self.part, None))
