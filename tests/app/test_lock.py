import pytest

from shutbox.core.events import Button, Thrown
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings, shutbox

CODE = [Button.NEXT, Button.ROLL] * 3
OTHER = CODE[::-1]
HOUR = 3600_000


def enter(runner, code):
    for button in code:
        runner.press(button)


def asks_for_the_code(runner, line):
    while runner.screen.id != "menu":
        runner.hold(Button.BACK)
    runner.hold(Button.BACK)
    runner.hold(Button.BACK)
    runner.choose(line)
    return runner.screen.id == "code"


def set_a_code(runner, code):
    assert not asks_for_the_code(runner, "lock")
    runner.choose("set-code")
    enter(runner, code * 2)


def start_with_every_button_held(runner):
    for button in Button:
        runner.simulator.push(button, True, runner.now)
    runner.simulator.bounce(runner.now + 100)
    runner.restart()
    for button in Button:
        runner.simulator.push(button, False, runner.now)
    runner.wait(200)


def box(folder, **sections):
    return ScenarioRunner(settings(records={"directory": str(folder)}, dice={"source": "serial"}, **sections))


@pytest.fixture
def runner(tmp_path):
    with box(tmp_path) as runner:
        set_a_code(runner, CODE)
        yield runner


def test_outside_the_pub_preset_only_the_code_is_guarded_until_the_lock_is_always_on(runner):
    assert not asks_for_the_code(runner, "house-rules")
    assert asks_for_the_code(runner, "lock")
    enter(runner, CODE)
    runner.choose("always-locked")
    runner.choose("true")
    assert all(asks_for_the_code(runner, line) for line in ("house-rules", "game", "sensors"))
    runner.roll((6, 3))
    assert all(asks_for_the_code(runner, line) for line in ("correct", "stray-die", "new-match", "shut-down"))


def test_a_keyed_roll_needs_the_code_while_the_tray_is_unplugged(tmp_path):
    with box(tmp_path, rules={"preset": "pub"}) as runner:
        set_a_code(runner, CODE)
        runner.restart()
        runner.simulator.plug("tray", False)
        runner.wait(1100)
        runner.simulator.assembly.inbox.append(Thrown((6, 3), "keys"))
        runner.wait(0)
        assert (runner.screen.id, runner.state["roll"]) == ("code", None)


def test_a_fair_is_locked_too(tmp_path):
    with box(tmp_path, rules={"preset": "fair"}) as runner:
        set_a_code(runner, CODE)
        assert all(asks_for_the_code(runner, line) for line in ("new-day", "house-rules", "shut-down"))


def test_editing_a_name_in_the_file_leaves_the_preset_and_so_the_lock(tmp_path):
    with box(tmp_path, match={"players": ["Sam", "Maya"]}) as runner:
        set_a_code(runner, CODE)
        asks_for_the_code(runner, "preset")
        runner.choose("pub")
    with box(tmp_path, match={"players": ["Samuel", "Maya"]}) as runner:
        assert asks_for_the_code(runner, "preset")
        runner.roll((6, 3))
        assert runner.state["chips"] == {"Samuel": -1, "Maya": -1}


def test_after_three_wrong_codes_each_wait_doubles_and_a_restart_begins_it_again(runner):
    asks_for_the_code(runner, "lock")
    enter(runner, [*OTHER * 3, *CODE])
    assert runner.screen.id == "shut-out"
    runner.wait(50_000)
    runner.restart()
    runner.wait(50_000)
    asks_for_the_code(runner, "lock")
    enter(runner, CODE)
    assert runner.screen.id == "shut-out"
    runner.wait(10_000)
    enter(runner, OTHER)
    runner.wait(100_000)
    enter(runner, CODE)
    assert runner.screen.id == "shut-out-longer"
    runner.wait(20_000)
    enter(runner, CODE)
    assert runner.screen.id == "lock"


def test_the_three_buttons_remove_the_code_and_that_shows_until_the_old_code_is_given(runner, tmp_path):
    start_with_every_button_held(runner)
    set_a_code(runner, OTHER)
    start_with_every_button_held(runner)
    set_a_code(runner, OTHER)
    asks_for_the_code(runner, "lock-reset")
    enter(runner, OTHER)
    runner.restart()
    assert (runner.state["faults"], "Lock was reset" in runner.state["screen"]) == (["lock"], True)
    assert "Staff have not seen this" in shutbox("history", "--records", tmp_path).stdout
    asks_for_the_code(runner, "lock-reset")
    enter(runner, CODE)
    assert runner.state["faults"] == []
    assert "Staff have not seen this" not in shutbox("history", "--records", tmp_path).stdout


@pytest.mark.slow
def test_an_owner_who_forgot_the_code_can_take_the_notice_down_after_eight_hours(runner):
    start_with_every_button_held(runner)
    set_a_code(runner, OTHER)
    for hours, faults in ((7, ["lock"]), (1, [])):
        runner.wait(hours * HOUR + 1000)
        runner.restart()
        asks_for_the_code(runner, "lock-reset")
        enter(runner, OTHER)
        assert runner.state["faults"] == faults


def test_the_operator_can_turn_the_three_buttons_off(tmp_path):
    with box(tmp_path, lock={"button_reset": False}) as runner:
        set_a_code(runner, CODE)
        start_with_every_button_held(runner)
        assert (runner.state["faults"], asks_for_the_code(runner, "lock")) == ([], True)
