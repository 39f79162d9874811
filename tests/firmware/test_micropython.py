"""The firmware itself, under MicroPython, talking over a pseudo-terminal to the real box."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

import pytest

from scripts.tools.pty_cable import PtyCable
from shutbox.app.drivers import clock
from shutbox.app.loop import Loop
from shutbox.sim.simulator import Simulator
from tests.support.boxes import settings, until

FIRMWARE = Path(__file__).parents[2] / "firmware"
POCKETS_FITTED = 17


class Table:
    def __init__(self, micropython, folder, stack):
        self.micropython, self.folder, self.stack = micropython, folder, stack
        self.step = 0
        self.box = Simulator(settings(dice={"source": "serial"}, match={"players": ["Maya", "Sam"]}), clock())
        os.set_blocking(self.box.cable.far_end, True)
        loop = Loop(self.box.assembly)
        thread = threading.Thread(target=loop.run, args=(self.box.bounce,))
        thread.start()
        for undo in (self.box.close, thread.join, loop.stop):
            stack.callback(undo)
        self.set()

    def power_up(self):
        path = os.environ | {"MICROPYPATH": str(Path(__file__).with_name("standin"))}
        end = self.box.cable.far_end
        command = [self.micropython, FIRMWARE / "main.py"]
        pico = subprocess.Popen(
            command, stdin=end, stdout=end, stderr=subprocess.PIPE, cwd=self.folder, env=path
        )
        self.stack.enter_context(pico)
        self.stack.callback(pico.kill)
        return pico

    def linked(self):
        link = self.box.assembly.drivers.find("tray").link
        until(lambda: link.up and not self.state["faults"])

    @property
    def state(self):
        return self.box.assembly.box.public_state

    def set(self, key=None, pockets=(None, None), ms=0, also=()):
        self.step += 1
        world = {"step": self.step, "ms": ms, "pockets": pockets}
        world |= {"grounded": [POCKETS_FITTED, *also], "pressed": [key + 1] if key else []}
        (self.folder / "next.json").write_text(json.dumps(world))
        (self.folder / "next.json").replace(self.folder / "world.json")

    def hold(self, key=None, ms=0):
        """Empties the pockets, and returns when the firmware has seen the key held and let go."""
        self.set(key, ms=ms)
        until((self.folder / f"finished-{self.step}").exists)

    def tap(self, *faces):
        for face in faces:
            self.hold(face, ms=150)

    def slide_in(self, *faces):
        self.hold(ms=700)
        self.set(pockets=[*([face, face % 4] for face in faces), None][:2])

    def play(self, roll, *tiles):
        until(lambda: self.state["roll"] == roll and self.state["verdict"] == "waiting")
        for tile in tiles:
            self.box.header.ground(self.box.settings.box.pins[tile - 1], True)
        until(lambda: self.state["verdict"] == "legal" or self.state["over"])
        link, replies = self.box.assembly.drivers.find("tray").link, []
        with patch.object(
            link, "reply", lambda allowed: replies.append(sent := type(link).reply(link, allowed)) or sent
        ):
            until(lambda: any(replies))  # the reply to a heartbeat tells the tray how many dice are next
        self.hold()


@pytest.fixture
def table(program, tmp_path, monkeypatch):
    with ExitStack() as stack:
        monkeypatch.setattr("shutbox.sim.simulator.Cable", lambda: stack.enter_context(closing(PtyCable())))
        yield Table(program("micropython"), tmp_path, stack)


@pytest.mark.slow
def test_a_whole_game_on_the_rim_and_the_pockets_with_a_restart(table):
    pico = table.power_up()
    assert pico.stderr.readline() == b"watchdog started\n"
    table.linked()
    table.slide_in(1, 1)
    table.play([1, 1], 2)
    table.slide_in(1, 1)
    until(lambda: table.state["turns"] == [{"player": "Maya", "score": 43}])
    pico.kill()
    until(lambda: table.state["faults"] == ["tray"])
    table.box.header.ground(table.box.settings.box.pins[1], False)
    table.power_up()  # with the last dice still in the pockets
    table.linked()
    table.hold(ms=400)
    assert table.state["verdict"] == "ready"
    for roll, tiles in [([6, 3], [9]), ([4, 4], [8]), ([5, 2], [7])]:
        table.tap(*roll)
        table.play(roll, *tiles)
    table.hold(6, ms=1200)
    table.play([6], 6)
    table.slide_in(5)
    table.play([5], 5)
    table.tap(5, 5)
    table.play([5, 5], 1, 2, 3, 4)
    until(lambda: table.state["winners"] == ["Sam"])


def test_holding_1_and_6_leaves_the_board_free_for_mpremote(table):
    table.set(also=[2, 7])
    pico = table.power_up()
    assert (pico.wait(20), pico.stderr.read()) == (0, b"")


@pytest.mark.parametrize("source", sorted(FIRMWARE.glob("*.py")), ids=lambda path: path.name)
def test_it_compiles_for_a_pico(source, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mpy_cross", "-march=armv6m", "-o", tmp_path / "out.mpy", source], check=True
    )
    assert (tmp_path / "out.mpy").read_bytes().startswith(b"M")
