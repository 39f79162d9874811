"""What the referee makes of the camera's readings."""

import json

import pytest

from shutbox.core.events import Button, DiceMoving, DiceRead, Unsure
from shutbox.games.shut.play import commands, referee
from shutbox.games.shut.play.trust import STREAK
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings, shutbox

DOUBTED, BELIEVED = 0.75, 0.85


class Box(ScenarioRunner):
    """Readings are put straight to the box, so no frames need rendering."""

    def sees(self, event):
        self.simulator.assembly.inbox.append(event)
        self.wait(100)

    def asks_about(self, confidence):
        """A 1 and a 2, which are then played and followed by a dead roll."""
        self.sees(DiceRead((1, 2), confidence))
        asked = self.screen.id == "keypad"
        self.flip([1, 2], True)
        self.sees(DiceRead((1, 1), 1))
        self.lift_all()
        self.wait(3000)
        return asked


@pytest.fixture
def box(tmp_path):
    with Box(settings(dice={"source": "serial"}, records={"directory": str(tmp_path)})) as runner:
        yield runner


def camera_stats(folder):
    return json.loads(shutbox("stats", "--records", folder, "--json").stdout)["camera"]


def test_a_legal_move_confirms_the_guess_with_no_button(box):
    box.sees(DiceRead((3, 5), DOUBTED))
    assert {"Right? Then play it", "5+3"} <= set(box.screen.frame().words)
    box.wait(10_000)
    box.flip([2, 6], True)
    box.wait(2000)
    assert (box.screen.id, box.state["roll"], box.state["verdict"]) == ("roll-again", [3, 5], "legal")


def test_the_next_throw_confirms_it_at_once(box):
    box.sees(DiceRead((3, 5), DOUBTED))
    box.flip([8], True)
    box.sees(DiceMoving())
    box.sees(DiceRead((1, 2), BELIEVED))
    assert (box.state["roll"], box.state["verdict"], 8 in box.state["open"]) == ([1, 2], "waiting", False)


def test_a_move_for_another_roll_confirms_nothing_though_it_starts_like_one_for_the_guess(box):
    box.sees(DiceRead((2, 3), DOUBTED))
    box.flip([5], True)
    box.wait(1000)
    box.flip([4], True)
    box.wait(10_000)
    assert (box.screen.id, box.state["roll"]) == ("keypad", None)
    box.press(Button.BACK)
    box.key_in((4, 5))
    assert (box.state["roll"], box.state["verdict"]) == ([5, 4], "legal")


@pytest.mark.parametrize("how", [Box.press, Box.hold], ids=["other", "cancel"])
def test_a_guess_that_was_turned_down_is_not_confirmed_by_the_tiles(box, how):
    box.sees(DiceRead((3, 5), DOUBTED))
    how(box, Button.BACK)
    box.flip([8], True)
    box.wait(5000)
    assert box.state["roll"] is None


@pytest.mark.parametrize("by_button", [True, False])
def test_a_guess_with_no_move_is_confirmed_by_roll_or_by_standing_the_tiles_up(box, by_button):
    box.sees(DiceRead((1, 1), BELIEVED))
    box.flip([2], True)
    box.sees(DiceRead((1, 1), DOUBTED))
    box.wait(10_000)
    assert "Not sure. What fell?" in box.screen.frame().words
    if by_button:
        box.press(Button.ROLL)
    else:
        box.lift_all()
    box.wait(2000)
    assert (box.state["turns"][0]["score"], "foul" in box.heard()) == (43, False)


def test_a_guess_does_not_outlive_its_turn(box):
    box.sees(DiceRead((1, 1), BELIEVED))
    box.flip([2], True)
    box.sees(DiceRead((3, 5), DOUBTED))
    box.hold(Button.BACK)
    box.hold(Button.BACK)
    box.choose("Give up turn")
    box.press(Button.NEXT)
    box.press(Button.ROLL)
    assert box.simulator.assembly.box.game.state.dice_input.guess is None
    assert box.state["turns"]


def test_tiles_that_go_down_while_an_arm_hides_the_dice_are_no_foul(box):
    box.sees(DiceRead((1, 1), BELIEVED))
    box.flip([2], True)
    box.sees(DiceMoving())
    box.flip([8], True)
    box.wait(3500)
    box.sees(DiceRead((3, 5), BELIEVED))
    assert (box.state["roll"], box.state["verdict"], "foul" in box.heard()) == ([3, 5], "legal", False)


def test_guesses_that_keep_being_right_are_believed_even_after_a_restart(box, tmp_path):
    assert all(box.asks_about(DOUBTED) for _ in range(STREAK))
    box.restart()
    assert [box.asks_about(confidence) for confidence in (DOUBTED, 0.65)] == [False, True]
    expected = {"sure": STREAK + 3, "confirmed": STREAK + 1, "changed": 0, "corrected": 0}
    assert camera_stats(tmp_path) == expected | {"asks_below_percent": 70}


def test_one_wrong_guess_starts_the_count_again(box, tmp_path):
    for _ in range(STREAK - 1):
        box.asks_about(DOUBTED)
    box.sees(DiceRead((3, 5), DOUBTED))
    box.press(Button.BACK)
    box.key_in((1, 2))
    box.flip([1, 2], True)
    box.sees(DiceRead((1, 1), 1))
    box.lift_all()
    box.wait(3000)
    assert [box.asks_about(DOUBTED) for _ in range(2)] == [True, True]
    assert camera_stats(tmp_path)["changed"] == 1


def test_after_a_correction_it_asks_about_such_readings(box, tmp_path):
    box.sees(DiceRead((3, 5), BELIEVED))
    box.hold(Button.BACK)
    box.choose("Correct the roll")
    box.key_in((3, 6))
    box.flip([9], True)
    box.sees(DiceRead((1, 2), BELIEVED))
    assert box.screen.id == "keypad"
    assert camera_stats(tmp_path) == {
        "sure": 0, "confirmed": 0, "changed": 0, "corrected": 1, "asks_below_percent": 90
    }  # fmt: skip
    assert "Read wrongly, and corrected" in shutbox("stats", "--records", tmp_path).stdout


def test_a_confirmed_guess_that_is_corrected_was_not_right(box, tmp_path):
    box.sees(DiceRead((2, 3), DOUBTED))
    box.flip([5], True)
    box.wait(2000)
    box.hold(Button.BACK)
    box.choose("Correct the roll")
    box.key_in((4, 5))
    assert camera_stats(tmp_path).items() >= {"confirmed": 0, "changed": 1, "asks_below_percent": 80}.items()


def test_for_chips_a_slow_move_for_a_higher_roll_is_not_cut_short():
    with Box(settings(dice={"source": "serial"}, match={"players": ["Maya", "Sam"], "ante": 1})) as box:
        box.sees(DiceRead((2, 3), DOUBTED))
        box.flip([5], True)
        box.wait(5000)
        assert box.state["roll"] is None
        box.sees(DiceMoving())
        assert (5 in box.state["open"], box.state["verdict"]) == (False, "ready")


def test_a_doubted_throw_makes_the_last_move_final_and_out_of_turn_is_refused_aloud(box):
    box.sees(DiceRead((4, 5), BELIEVED))
    box.heard()
    box.sees(DiceRead((1, 2), DOUBTED))
    assert "refused" in box.heard()
    box.flip([9], True)
    box.sees(DiceRead((4, 5), DOUBTED))
    box.flip([9], False)
    assert box.state["verdict"] == "foul"


def test_real_dice_are_never_the_opponents_roll():
    match = {"format": "one-roll", "opponent": "fair"}
    with Box(settings(dice={"source": "serial"}, match=match)) as box:
        box.sees(DiceRead((3, 5), DOUBTED))
        box.flip([8], True)
        box.sees(DiceRead((1, 1), BELIEVED))
        assert box.state["roll"] == [3, 5]


@pytest.mark.parametrize("is_first_roll", [True, False])
@pytest.mark.parametrize("dodge", ["nothing", "cancel", "restart"])
def test_a_doubted_throw_cannot_be_thrown_again(dodge, is_first_roll, box):
    if not is_first_roll:
        box.sees(DiceRead((4, 5), BELIEVED))
        box.flip([9], True)
    box.sees(DiceRead((1, 2), DOUBTED))
    {"nothing": lambda: None, "cancel": lambda: box.hold(Button.BACK), "restart": box.restart}[dodge]()
    box.heard()
    for event in (DiceMoving(), DiceRead((6, 6), BELIEVED), DiceRead((5, 5), DOUBTED)):
        box.sees(event)
    box.roll((6, 5))
    assert (box.state["roll"], "refused" in box.heard()) == (None, True)
    assert ("Key the first throw in" in box.state["screen"], "2+1" in box.state["screen"]) == (
        True,
        dodge != "cancel",
    )
    box.key_in((1, 2))
    assert box.state["roll"] == [2, 1]


def test_after_a_restart_the_question_is_asked_again_and_a_move_answers_it(box):
    box.sees(DiceRead((3, 5), DOUBTED))
    box.restart()
    assert "5+3" in box.state["screen"]
    box.flip([8], True)
    box.wait(2000)
    assert (box.state["roll"], box.screen.id) == ([3, 5], "roll-again")


def test_dice_that_were_only_set_down_may_then_be_thrown(box):
    box.sees(DiceRead((6, 6), 0, "set down", was_thrown=False))
    box.sees(DiceRead((1, 2), BELIEVED))
    assert box.state["roll"] == [1, 2]


def test_a_throw_that_a_tray_could_not_read_stands_too(box):
    box.sees(Unsure())
    box.restart()
    box.roll((6, 6))
    assert (box.state["roll"], "Key the first throw in" in box.state["screen"]) == (None, True)


def test_a_doubt_is_saved_before_it_is_shown(box):
    assembly = box.simulator.assembly
    assembly.inbox.append(DiceRead((1, 1), DOUBTED))
    assembly.step(box.now)
    assert (assembly.box.is_saving, "1+1" in box.state["screen"]) == (True, False)


def test_changing_rows_does_not_clear_a_doubt():
    with Box(settings(dice={"source": "serial"}, box={"rows": 4}, match={"players": ["Maya", "Sam"]})) as box:
        box.sees(DiceRead((4, 5), BELIEVED))
        box.flip([9], True)
        box.sees(DiceRead((1, 1), DOUBTED))
        state = box.simulator.assembly.box.game.state
    state, _ = referee.apply(state, commands.ChangeRow(state.table.player, 1), state.now)
    assert state.throw_in_doubt.roll == (1, 1)


@pytest.mark.parametrize("command", [commands.SetPlayers(2), commands.CallStrayDie()], ids=repr)
def test_on_a_locked_box_clearing_a_guess_from_the_menu_needs_the_code(box, command):
    game = box.simulator.assembly.box.game
    assert game.is_open(command)
    box.sees(DiceRead((1, 1), DOUBTED))
    assert not game.is_open(command)


def test_a_throw_with_a_finger_on_it_makes_the_last_move_final(box):
    box.sees(DiceRead((4, 5), BELIEVED))
    box.flip([9], True)
    box.sees(DiceRead((3, 6), 0, "a finger is on it"))
    box.flip([9], False)
    assert box.state["verdict"] == "foul"


def test_one_unclear_die_where_two_are_due_is_thrown_again(box):
    box.sees(DiceRead((3,), DOUBTED))
    box.sees(DiceRead((4, 5), BELIEVED))
    assert box.state["roll"] == [4, 5]


def test_the_screens_ask_for_the_doubted_throw_and_not_for_another(box):
    box.sees(DiceRead((3, 5), DOUBTED))
    box.hold(Button.BACK)
    assert (box.screen.id, box.simulator.assembly.box.game.description.prompt) == ("key-in", "key in")


def test_a_doubt_between_matches_is_forgotten_once_everyone_has_gone(box):
    box.sees(DiceRead((), 0, "vanished"))
    box.wait(200_000)
    box.sees(DiceRead((4, 5), BELIEVED))
    assert box.state["roll"] == [4, 5]


def test_a_move_for_a_guess_outlasts_a_restart(tmp_path):
    match, records = {"players": ["Maya", "Sam"], "ante": 1}, {"directory": str(tmp_path)}
    with Box(settings(dice={"source": "serial"}, match=match, records=records)) as box:
        box.sees(DiceRead((4, 5), BELIEVED))
        box.flip([9], True)
        box.sees(DiceRead((3, 5), DOUBTED))
        box.flip([8], True)
        box.restart()
        box.sees(DiceRead((1, 2), BELIEVED))
        assert (box.state["roll"], 8 in box.state["open"], box.state["verdict"]) == ([1, 2], False, "waiting")


def test_dice_in_the_tray_close_no_menu_during_liars_dice():
    with Box(settings(dice={"source": "serial"}, box={"game": "liars"})) as box:
        box.hold(Button.BACK)
        menu = box.screen.id
        box.sees(DiceRead((), 0, "not a die", was_thrown=False))
        assert box.screen.id == menu != box.simulator.assembly.box.game.view(box.now).content.id
