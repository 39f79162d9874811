import pytest

from shutbox.events import Button
from shutbox.sim.player import Player
from tests.support.boxes import settings

CODE = [Button.NEXT, Button.ROLL] * 3


def enter(player, code):
    for button in code:
        player.press(button)


def asks_for_the_code(player, line):
    if player.simulator.machine.box.top is not player.simulator.machine.game:
        player.hold(Button.BACK)
    player.hold(Button.BACK)
    player.choose(line)
    return "Staff code" in player.state["screen"]


@pytest.fixture
def player(tmp_path):
    with Player(settings(records={"directory": str(tmp_path)}, dice={"source": "serial"})) as player:
        assert not asks_for_the_code(player, "Lock")
        player.choose("Set a code")
        enter(player, CODE * 2)
        yield player


def test_outside_the_pub_preset_only_the_code_is_guarded_until_the_lock_is_always_on(player):
    assert not asks_for_the_code(player, "House rules")
    assert asks_for_the_code(player, "Lock")
    enter(player, CODE)
    player.choose("Locked")
    player.choose("Always")
    assert asks_for_the_code(player, "House rules")
    player.roll((6, 3))
    assert all(
        asks_for_the_code(player, line)
        for line in ("Correct the roll", "Stray die", "New match", "Shut down")
    )


def test_three_wrong_codes_shut_even_the_right_one_out_for_a_minute(player):
    asks_for_the_code(player, "Lock")
    enter(player, [*CODE[::-1] * 3, *CODE])
    assert "Wait a minute" in player.state["screen"]
    player.wait(60_000)
    enter(player, CODE)
    assert "Set a code" in player.state["screen"]


def test_holding_every_button_at_switch_on_removes_the_code(player):
    for down in (True, False):
        for button in Button:
            player.simulator.push(button, down, player.now)
        player.simulator.bounce(player.now + 100)
        player.restart()
    assert not asks_for_the_code(player, "Lock")
