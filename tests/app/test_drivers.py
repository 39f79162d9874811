"""Replacing one group of drivers while the box goes on."""

import threading

from shutbox.app import drivers
from shutbox.core.driver import Driver
from shutbox.core.events import NEVER
from shutbox.core.troubles import Trouble


class Stuck(Driver):
    """It blocks in its first step until it is let go, and then fails in every way that it can."""

    part = "wled"

    def __init__(self, report):
        super().__init__(report)
        self.has_begun, self.is_let_go, self.thread = threading.Event(), threading.Event(), None

    def step(self, now):
        self.thread = threading.current_thread()
        self.has_begun.set()
        self.is_let_go.wait()
        self._failed(Trouble.STICK_FAILED, "It is too late for this.")
        raise OSError

    def close(self):
        pass


class Idle(Stuck):
    def step(self, now):
        return NEVER


def test_a_driver_that_is_slow_to_stop_holds_nothing_up_and_can_do_no_harm_later(monkeypatch):
    monkeypatch.setattr(drivers, "JOIN_SECONDS", 0.05)
    reports, may_make = [], threading.Event()
    fitted = drivers.Drivers(reports.append)
    fitted.fit("wled", lambda report: [Stuck(report)])
    stuck = fitted.find("wled")
    fitted.start_threads()
    stuck.has_begun.wait()

    fitted.refit("wled", lambda report: may_make.wait() and [Idle(report)])
    may_make.set()  # This line would never be reached if `refit` waited.
    fitted.wait_for_refits()
    stuck.is_let_go.set()
    stuck.thread.join()
    assert (type(fitted.find("wled")), fitted.crash, reports) == (Idle, None, [])
    fitted.close()
