"""Whatever is pressed, the box stays sound, and its own words fit the panel."""

import random

import pytest

from shutbox.core.events import Button
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import first_is_quick, settings


@pytest.mark.parametrize("seed", first_is_quick(range(7)))
def test_a_monkey_at_the_buttons(seed, tmp_path):
    chance = random.Random(seed)
    with ScenarioRunner(
        settings(
            dice={"source": ["button", "serial", "keyed"][seed % 3]},
            records={"directory": str(tmp_path)},
            box={"game": "liars" if seed > 4 else "shut"},
        )
    ) as runner:
        runner.simulator.loaded_roll = (6, 6)
        for _ in range(900):
            action = chance.choices(
                ["next", "roll", "back", "hold", "flip", "throw", "wait"], [12, 6, 2, 2, 1, 1, 1]
            )[0]
            if action == "hold":
                runner.hold(Button.BACK)
            elif action == "flip":
                if chance.random() < 0.5:
                    runner.flip([chance.randint(1, 9)], True)
                else:
                    runner.lift_all()
            elif action == "throw":
                runner.roll((chance.randint(1, 6), chance.randint(1, 6)))
                runner.simulator.loaded_roll = (1, 1)
            elif action == "wait":
                if chance.random() < 0.8:
                    runner.wait(2600)
                else:
                    runner.restart()
            else:
                runner.press(Button(action))
            table = runner.simulator.assembly.box.games[0].state.table
            table.terms.check(table.rules)
            assert runner.state["screen"]
            assert not [words for words in runner.state["screen"] if "…" in words]
