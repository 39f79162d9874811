"""Whatever is pressed, the box stays sound, and its own words fit the panel."""

import random

import pytest

from shutbox.events import Button
from shutbox.sim.player import Player
from tests.support.boxes import settings


@pytest.mark.parametrize("seed", range(7))
def test_a_monkey_at_the_buttons(seed, tmp_path):
    chance = random.Random(seed)
    with Player(
        settings(
            dice={"source": ["button", "serial", "keyed"][seed % 3]},
            records={"directory": str(tmp_path)},
            box={"game": "liars" if seed > 4 else "shut"},
        )
    ) as player:
        player.simulator.loaded_roll = (6, 6)
        for _ in range(900):
            action = chance.choices(
                ["next", "roll", "back", "hold", "flip", "throw", "wait"], [12, 6, 2, 2, 1, 1, 1]
            )[0]
            if action == "hold":
                player.hold(Button.BACK)
            elif action == "flip":
                player.flip([chance.randint(1, 9)], True) if chance.random() < 0.5 else player.lift_all()
            elif action == "throw":
                player.roll((chance.randint(1, 6), chance.randint(1, 6)))
                player.simulator.loaded_roll = (1, 1)
            elif action == "wait":
                player.wait(2600) if chance.random() < 0.8 else player.restart()
            else:
                player.press(Button(action))
            table = player.simulator.machine.game.referee.table
            table.terms.check(table.rules)
            assert player.state["screen"]
            assert not [words for words in player.state["screen"] if "…" in words]
