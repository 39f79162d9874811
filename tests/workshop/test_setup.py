import random
from dataclasses import replace

import click
import pytest
from click.testing import CliRunner

from shutbox.cli.setup import set_up
from shutbox.errors import UserError
from shutbox.settings.reading import load
from shutbox.sim.bench import SimulatedBench, wired_anyhow
from shutbox.sim.player import Player
from shutbox.workshop.card import card
from tests.support.boxes import settings, shutbox

ANSWERS = "\n\ny\nn\ny\n"


def run(bench, before, path, answers=ANSWERS):
    return CliRunner().invoke(click.command()(lambda: set_up(bench, before, path)), input=answers)


@pytest.mark.parametrize(("seed", "tiles"), [(1, 9), (2, 10), (3, 12)])
def test_shuffled_and_inverted_wiring_is_learnt_and_plays(seed, tiles, tmp_path):
    before, path = settings(box={"tiles": tiles}), tmp_path / "box.toml"
    truth = wired_anyhow(before, random.Random(seed))
    truth = replace(truth, display=replace(truth.display, address=0x3D))
    bench = SimulatedBench(truth, tmp_path)
    assert run(bench, before, path).exception is None
    assert bench.glass.frame().pixels == card("sh1106").pixels
    with Player(load(path)) as player:
        simulator = player.simulator
        assert simulator.settings.display == truth.display
        simulator.settings = replace(truth, dice=simulator.settings.dice)  # hands move the true pins
        simulator.plug("loom", True)
        for roll, move in [((6, 3), [9]), ((4, 4), [1, 2, 5]), ((1, 1), [])]:
            player.roll(roll)
            player.flip(move, True)
        assert player.state["turns"] == [{"player": "Player 1", "score": sum(range(tiles + 1)) - 17}]


def test_a_slow_bounce_lengthens_the_settling_and_comments_are_kept(tmp_path):
    path = tmp_path / "box.toml"
    path.write_text(
        "# The Red Lion\r\n[BOX]\r\nSettle_ms = 15 # tuned\r\n[coach]\r\nenabled = False\r\n", "utf-16"
    )
    bench = SimulatedBench(settings(), tmp_path)
    bench.bounce_ms = 20
    assert run(bench, load(path), path, "\n\ny\ny\n").exception is None
    assert (load(path).box.settle_ms in (40, 41), load(path).coach.enabled) == (True, False)
    assert all(comment in path.read_text() for comment in ("# The Red Lion", "# tuned"))


def test_the_wrong_tile_is_asked_for_again(tmp_path):
    bench = SimulatedBench(settings(), tmp_path)
    slips, cue = [1, 1], bench.cue
    bench.cue = lambda name, down: cue(slips.pop() if name == 2 and slips else name, down)
    assert "That was tile 1, on GPIO 4" in run(bench, settings(), tmp_path / "box.toml").output
    assert load(tmp_path / "box.toml").box.pins == settings().box.pins


def test_the_service_is_stopped_and_is_started_again_even_after_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr("shutbox.workshop.learning.PATIENCE_MS", 100)
    bench, calls = SimulatedBench(settings(), tmp_path), []
    bench.run = lambda *command: calls.append(command[-2]) or "active"
    bench.cue = lambda name, down: None
    failure = run(bench, settings(), tmp_path / "box.toml", "y\n\n").exception
    assert (type(failure), calls) == (UserError, ["is-active", "stop", "start"])
    assert "Tile 1: No pin changed" in str(failure)
    assert not (tmp_path / "box.toml").exists()


def test_it_can_be_tried_on_the_simulator():
    done = shutbox("setup", "--sim", input="\n" + ANSWERS)
    assert (done.returncode, 'driver = "sh1106"' in done.stdout) == (0, True)
