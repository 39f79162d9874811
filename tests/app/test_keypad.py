import pytest

from shutbox.core.events import Button, DiceRead, Pressed
from shutbox.display.keypad import OTHER, Candidates, Keypad, every_roll
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings


def presses_for(roll, likely=(), counts=None):
    keypad = Keypad("", lambda: Candidates(counts or (len(roll),), likely), lambda keyed: keyed)
    for presses in range(1, 10):
        screen = keypad.view(0)
        labels = screen.frame().words[1:-1]
        assert len(set(labels)) == len(labels), "two buttons look the same"
        columns = dict(screen.columns)
        key = next((key for key in columns if roll in columns[key]), Button.BACK)
        assert roll in columns[key] or columns[key] == OTHER
        if roll in keypad.handle(Pressed(key), 0):
            return presses
    return None


@pytest.mark.parametrize("total", range(1, 13))
def test_where_either_number_of_dice_may_have_fallen_every_roll_can_be_reached(total):
    rolls = every_roll(1) + every_roll(2)
    likely = [roll for roll in rolls if sum(roll) == total]
    assert max(presses_for(roll, likely, (1, 2)) for roll in likely) <= 2
    assert max(presses_for(roll, likely, (1, 2)) for roll in rolls) <= 5


@pytest.mark.parametrize(("dice", "rolls", "most"), [(1, 6, 2), (2, 21, 3)])
def test_any_roll_takes_the_fewest_presses_that_three_buttons_allow(dice, rolls, most):
    assert (len(every_roll(dice)), max(map(presses_for, every_roll(dice)))) == (rolls, most)


def test_a_likely_roll_is_quicker_and_any_other_can_still_be_entered():
    nines = [(6, 3), (5, 4)]
    assert [presses_for(roll, nines) for roll in [*nines, (1, 1)]] == [1, 1, 4]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_reader_in_doubt_has_its_guess_confirmed_and_then_carries_on(cancelled):
    with ScenarioRunner(settings(dice={"source": "serial"})) as runner:
        runner.simulator.assembly.inbox.append(DiceRead((2, 5), 0.6))
        runner.wait(5000)
        assert runner.screen.id == "keypad"
        if cancelled:
            runner.hold(Button.BACK)
            runner.key_in((5, 2))
        else:
            runner.press(Button.ROLL)
        assert runner.state["roll"] == [5, 2]
        runner.flip([7], True)
        assert "Throw the dice" in runner.state["screen"]
