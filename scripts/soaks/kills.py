"""Kills `shutbox run` at random moments in play, and checks that nothing it had shown is lost.

python -m scripts.soaks.kills [KILLS]
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from gpiozero import Device

from scripts.tools.pty_cable import PtyCable
from shutbox.app.loop import Loop
from shutbox.cli import shutbox
from shutbox.core.events import Millis
from shutbox.rules import Rules
from shutbox.settings.wiring import TILE_PINS
from shutbox.sim.fake_oled import FakeOled
from shutbox.storage import history, schema

SETTINGS = """
dice = {{source = "serial", port = "{port}"}}
match = {{format = "rounds", rounds = 99, players = ["A", "B", "C", "D", "E", "F", "G", "H"]}}
records.directory = "{folder}"
"""


class Robot:
    """Plays as fast as the box allows, and prints every state that it is shown."""

    def __init__(self, cable: PtyCable) -> None:
        self._cable = cable
        self._seen: dict[str, Any] = {}
        self._throw_again: Millis = 0

    def play(self, state: dict[str, Any], now: Millis) -> None:
        if state != self._seen:
            self._seen = state
            os.write(1, f"{json.dumps(state)}\n".encode())
        for tile in state["fix"]["lift"]:
            Device.pin_factory.pin(TILE_PINS[tile - 1]).drive_high()
        move: Iterable[int] = ()
        if state["verdict"] == "waiting":
            move = Rules().legal_moves(state["open"], state["roll"])[0]
        for tile in (*state["fix"]["shut"], *move):
            Device.pin_factory.pin(TILE_PINS[tile - 1]).drive_low()
        if state["verdict"] in ("ready", "legal") and now >= self._throw_again:
            self._cable.send(b"%d %d\n" % (random.randint(1, 6), random.randint(1, 6)))
            self._throw_again = now + 80


def live(folder: Path) -> None:
    """Runs the real `shutbox run` on mock pins and a simulated panel, with a robot playing."""
    os.environ["GPIOZERO_PIN_FACTORY"], os.environ["TMPDIR"] = "mock", str(folder)
    cable, run = PtyCable(), Loop.run
    robot = Robot(cable)
    (folder / "box.toml").write_text(SETTINGS.format(port=cable.port, folder=folder))

    def run_with_robot(loop: Loop, beside: Callable[[Millis], Millis]) -> None:
        def both(now: Millis) -> Millis:
            robot.play(loop.assembly.box.public_state, now)
            return beside(now)

        run(loop, both)

    with patch("smbus2.SMBus", lambda port: FakeOled("ssd1306")), patch.object(Loop, "run", run_with_robot):
        shutbox(["run", "--config", str(folder / "box.toml")])


def one_life(folder: Path) -> list[dict[str, Any]]:
    """Starts a box, kills it at a random moment, and returns the states that it had shown."""
    command = [sys.executable, "-m", "scripts.soaks.kills", "--live", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as box:
        assert box.stdout
        lines = [box.stdout.readline()]
        # Keep reading meanwhile: a full pipe would halt the box, and the kill would tear its last line.
        threading.Timer(random.uniform(0.05, 0.6), box.kill).start()
        return [json.loads(line) for line in (*lines, *box.stdout)]


def saved_rolls(folder: Path) -> tuple[list[list[int]], list[int] | None]:
    """Returns every saved roll, and the roll in hand if the last turn is not over."""
    try:
        with closing(schema.open_to_read(folder / "records.db")) as connection:
            facts = [fact for fact in history.listed(connection) if fact["kind"] in ("roll", "turn")]
    except sqlite3.Error:  # killed before its first write
        facts = []
    rolls = [fact["details"]["dice"] for fact in facts if fact["kind"] == "roll"]
    if facts and facts[-1]["kind"] == "roll":
        return rolls, rolls[-1]
    return rolls, None


def main(kills: int) -> tuple[int, int]:
    """Kills the box that many times, and returns how many rolls and finished turns it showed."""
    rolls_shown = 0
    turns: list[object] = []
    rolls: list[list[int]] = []
    in_hand = None
    with TemporaryDirectory() as name:
        for kill in range(kills):
            states = one_life(Path(name))
            assert states[0]["turns"][: len(turns)] == turns, f"kill {kill} lost a finished turn"
            assert states[0]["roll"] == in_hand, f"kill {kill} did not resume the roll in hand"
            shown = [now["roll"] for was, now in pairwise(states) if now["roll"] not in (None, was["roll"])]
            saved, in_hand = saved_rolls(Path(name))
            newly_saved = iter(saved[len(rolls) :])
            assert saved[: len(rolls)] == rolls, f"kill {kill} lost earlier rolls"
            assert all(roll in newly_saved for roll in shown), f"kill {kill} lost a roll that had been shown"
            rolls_shown, turns, rolls = rolls_shown + len(shown), states[-1]["turns"], saved
    return rolls_shown, len(turns)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--live"]:
        live(Path(sys.argv[2]))
    else:
        count = int(sys.argv[1]) if sys.argv[1:] else 200
        rolls, turns = main(count)
        print(f"{count} kills: {rolls} rolls and {turns} finished turns were shown, and none was lost")
