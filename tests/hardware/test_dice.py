from collections import Counter

from shutbox.core.events import Button
from shutbox.hardware.dice import throw
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings


def test_two_dice_are_two_fair_dice():
    counts = Counter(throw(2) for _ in range(36_000))
    assert len(counts) == 36
    assert (
        sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 120
    )  # chi-squared: 1 in 10^10 by luck


def test_next_chooses_how_many_of_its_own_dice_the_box_throws():
    for presses, dice in [(0, 2), (1, 1), (2, 2)]:
        with ScenarioRunner(settings()) as runner:
            for roll in [(6, 3), (4, 4), (5, 2)]:
                runner.roll(roll)
                runner.flip([sum(roll)], True)
            for _ in range(presses):
                runner.press(Button.NEXT)
            runner.press(Button.ROLL)
            assert len(runner.state["roll"]) == dice
