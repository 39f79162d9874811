"""Runs a machine in real time: the game on this thread, and each driver that may block on its own."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing

from shutbox.app.machine import Machine
from shutbox.core.driver import Driver
from shutbox.core.events import NEVER, Millis

JOIN_SECONDS = 2
SWITCH_SECONDS = 0.0002  # Python's own 5 ms would let a backup or a download hold up a flip


def clock() -> Millis:
    return time.monotonic() * 1000


class Loop:
    """Steps a machine on the calling thread, and each of its drivers on a thread of its own."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._running = True
        self._crash: Exception | None = None

    def stop(self) -> None:
        self._running = False

    def run(self, beside: Callable[[Millis], Millis] = lambda now: NEVER) -> None:
        """Runs until stopped.

        `beside` is called before each step of the box, and returns its own deadline.
        """
        machine = self.machine
        sys.setswitchinterval(SWITCH_SECONDS)
        threads = [
            threading.Thread(target=self._drive, args=(d,), name=d.part, daemon=True) for d in machine.drivers
        ]
        with closing(machine):
            machine.step(clock())  # so that the first frame on the panel is the real one
            for thread in threads:
                thread.start()
            try:
                while self._running and not machine.rebuild:
                    now = clock()
                    due = min(beside(now), machine.step(now), now + machine.box.poll_ms(now))
                    machine.wakeup.wait(max(0, due - clock()))
            finally:
                self.stop()
                for driver, thread in zip(machine.drivers, threads, strict=True):
                    driver.wake()
                    thread.join(JOIN_SECONDS)
        if self._crash:
            raise self._crash

    def _drive(self, driver: Driver) -> None:
        try:
            while self._running:
                driver.wait(max(0, driver.step(clock()) - clock()))
        except Exception as error:  # noqa: BLE001 - raised again by `run`: a box that is half dead must restart
            self._crash = error
            self.stop()
