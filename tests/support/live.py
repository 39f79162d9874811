"""The real box's own loop and web server, over simulated parts."""

import socket
import sqlite3
import threading
from contextlib import closing, contextmanager
from unittest.mock import patch

from shutbox.app.drivers import clock
from shutbox.core.events import Button, Held, Pressed, Requested
from shutbox.sim.simulator import Simulator
from shutbox.web.scoreboard import Scoreboard
from tests.support.boxes import settings, until

_reservations = []


def reserved_port():
    """Returns a port that a box can listen on, and that the kernel gives to nobody else until the tests end.

    The reservation is bound but never listens, so SO_REUSEADDR lets the box bind the port too.
    """
    _reservations.append(reservation := socket.socket())
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("", 0))
    return reservation.getsockname()[1]


def all_that_is_kept(box):
    with closing(sqlite3.connect(box.simulator.assembly.store.folder.database)) as connection:
        return list(connection.iterdump())


class Live:
    def __init__(self, simulator, port):
        self.simulator, self.address = simulator, f"http://127.0.0.1:{port}/"
        self._steps = self.clock_lead = 0

    @property
    def state(self):
        return self.simulator.assembly.box.public_state

    def roll(self, *dice):
        before = self.state
        self.simulator.throw_in_tray(dice)
        until(lambda: self.state["screen"] != before["screen"] and self.state["now"]["dice"] == dice)

    def flip(self, *tiles, shut=True):
        for tile in tiles:
            self.simulator.header.ground(self.simulator.settings.box.pins[tile - 1], shut)
        until(lambda: all((tile in self.state["open"]) != shut for tile in tiles))

    def press(self, *buttons):
        for button in buttons:
            self._report(Pressed(Button(button)))

    def choose(self, *labels):
        """From the staff's menu, going by what the panel shows."""
        self._report(Held(Button.BACK))
        until(lambda: self.state["screen_id"] == "menu")
        for label in ("Staff", *labels):
            while (screen := self.simulator.assembly.box.view.content).lines[screen.chosen].label != label:
                self._press_until_it_shows("next")
            self._press_until_it_shows("roll")

    def confirm(self, code=(), agree=True):
        """Answers what a phone asks, and returns the words that the panel showed."""
        until(lambda: self.state["screen_id"] == "confirm")
        asked = " ".join(self.state["screen"])
        self.press(*["next"] * agree, "roll", *code)
        return asked

    def offer_pairing(self):
        self.choose("Phones and TV", "Pair a phone")
        return next(words for words in self.state["screen"] if words[0].isdigit())

    def let_time_pass(self, length):
        """Moves the box's clock on. It stays ahead until the box is closed."""
        self.clock_lead += length

    def request(self, command):
        self._report(Requested(command, lambda _answer: None))

    def count_a_step(self, now):
        self._steps += 1
        return self.simulator.bounce(now)

    def _report(self, event):
        """Returns once the box has handled the event. It does not go by a pin, so nothing has to be timed."""
        (inbox := self.simulator.assembly.inbox).append(event)
        until(lambda: not inbox, every=0.002)
        taken_in = self._steps
        until(lambda: self._steps > taken_in, every=0.002)

    def _press_until_it_shows(self, button):
        before = self.simulator.assembly.box.view.content
        self.press(button)
        until(lambda: self.simulator.assembly.box.view.content != before)


@contextmanager
def live_box(port, installation=None, **sections):
    chosen = {"dice": {"source": "serial"}, "web": {"enabled": True, "port": port}} | sections
    simulator = Simulator(settings(**chosen), clock(), scoreboard=Scoreboard, installation=installation)
    live, box = Live(simulator, port), simulator.assembly.box
    thread = threading.Thread(target=simulator.run, args=[live.count_a_step])
    faster_clock = patch("shutbox.app.drivers.clock", lambda: clock() + live.clock_lead)
    faster_clock.start()
    thread.start()
    try:
        until(lambda: box.state.serving or "web" in box.public_state.get("faults", ()))
        yield live
    finally:
        simulator.stop()
        thread.join()
        simulator.close()
        faster_clock.stop()
