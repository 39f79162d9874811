import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from jinja2 import Template
from paho.mqtt.client import topic_matches_sub

from shutbox.sim.scenario_runner import ScenarioRunner
from tests.integrations.test_wled import ALL
from tests.support.boxes import settings, until
from tests.support.live import live_box, reserved_port

PAGE = (Path(__file__).parents[2] / "docs/recipes.md").read_text()
ROLLS, BELL_PROJECT, BELL, AUTOMATION, READER_PROJECT, READER = re.findall(
    r"```\w+\n(.*?)```", PAGE, re.DOTALL
)


def installed(install, project, source):
    ((group, entry_points),) = tomllib.loads(project)["project"]["entry-points"].items()
    ((name, target),) = entry_points.items()
    return name, install(name, source, group, target.partition(":")[2])


def shut_the_box(runner):
    for roll, tiles in ALL:
        runner.roll(roll)
        runner.flip(tiles, True)
    runner.wait(600)


def test_printing_the_rolls():
    with live_box(reserved_port()) as box:
        command = [sys.executable, "-c", ROLLS, box.address.rstrip("/")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as recipe:
            recipe.stdout.readline()
            box.roll(6, 3)
            printed = recipe.stdout.readline()
            recipe.kill()
    assert printed == "Player 1 rolled 6 3\n"


def test_ringing_a_bell(install, monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    name, module = installed(install, BELL_PROJECT, BELL)
    with ScenarioRunner(settings(plugins={"enabled": [name]})) as runner, module().relay as relay:
        assert not any(each.state for each in relay.pin.states)
        shut_the_box(runner)
        assert until(lambda: any(each.state for each in relay.pin.states))


def test_announcing_the_winner(broker):
    automation = yaml.safe_load(AUTOMATION)
    with broker.subscriber() as heard, ScenarioRunner(settings(mqtt=broker.settings)) as runner:
        shut_the_box(runner)
        until(lambda: b"match_ended" in b"".join(heard.on("/event")))
    assert topic_matches_sub(automation["triggers"][0]["topic"], "shutbox/pub/event")
    condition, message = (
        automation["conditions"][0]["value_template"],
        automation["actions"][0]["data"]["message"],
    )
    triggers = [{"payload_json": event} for event in heard.events]
    said = [
        Template(message).render(trigger=each)
        for each in triggers
        if Template(condition).render(trigger=each) == "True"
    ]
    assert said == ["Player 1 won!"]


@pytest.mark.parametrize(("typed", "roll", "faults"), [("6 3", [6, 3], []), ("9 9", None, ["reader"])])
def test_adding_a_dice_reader(typed, roll, faults, install, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, _module = installed(install, READER_PROJECT, READER)
    with ScenarioRunner(settings(plugins={"enabled": [name]}, dice={"source": "plugin"})) as runner:
        (tmp_path / "throw.txt").write_text(typed)
        assert until(
            lambda: runner.wait(0) or (runner.state["roll"], runner.state["faults"]) == (roll, faults)
        )
