"""Clumsy and cheating hands on bouncing pins, through the whole simulated box."""

import pytest
from hypothesis import settings as run_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from shutbox.core.events import Button
from shutbox.hardware.repeats import LONGEST_QUIET_MS
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support import brute
from tests.support.boxes import first_is_quick, settings

die = st.integers(1, 6)
rolls = st.tuples(die, die) | st.tuples(die)
pauses = st.sampled_from([0, 3, 10, 20, 100, 450, 600, 1400, 1600, 2100])


class Hands(RuleBasedStateMachine):
    runner = None

    @initialize(
        tiles=st.sampled_from([9, 10, 12]),
        moves=st.sampled_from(brute.MOVES),
        one_die=st.sampled_from(["choice", "low-total", "never"]),
        source=st.sampled_from(["button", "serial", "keyed"]),
        players=st.integers(1, 3),
    )
    def switch_on(self, tiles, moves, one_die, source, players):
        self.runner = ScenarioRunner(
            settings(
                box={"tiles": tiles},
                rules={"moves": moves, "one_die": one_die},
                dice={"source": source},
                match={"players": list("ABC"[:players])},
            )
        )
        self.moves, self.one_die, self.tiles = moves, one_die, frozenset(range(1, tiles + 1))
        self.game = self.runner.simulator.assembly.box.game
        self.turn, self.last = None, None

    @rule(tile=st.integers(1, 9), pause=pauses)
    def knock_a_tile(self, tile, pause):
        simulator = self.runner.simulator
        simulator.flip(tile, tile in simulator.rows[0], self.runner.now)
        self.runner.wait(pause)

    @rule(roll=rolls, pause=pauses)
    def throw(self, roll, pause):
        self.runner.roll(roll)
        self.runner.wait(pause)

    @rule(
        tile=st.integers(1, 9),
        tries=st.lists(st.tuples(die, die), min_size=2, max_size=4),
        put_back=st.booleans(),
    )
    def fish_for_a_better_roll(self, tile, tries, put_back):
        for roll in tries:
            self.knock_a_tile(tile, 30)
            if put_back:
                self.knock_a_tile(tile, 30)
            self.runner.roll(roll)
            self.nothing_illegal_stands()

    @rule(button=st.sampled_from([Button.NEXT, Button.BACK]))
    def fiddle(self, button):
        self.runner.press(button)

    @rule()
    def sweep_the_tiles_up(self):
        self.runner.lift_all()

    @rule()
    def close_the_lid(self):
        self.runner.flip(self.tiles, True)

    @rule(pick=st.integers(0, 20), roll=st.tuples(die, die), times=st.integers(1, 8))
    def play_honestly(self, pick, roll, times):
        for time in range(times):
            self.do_as_told(pick, (roll[0], (roll[1] + time) % 6 + 1))
            self.nothing_illegal_stands()

    def do_as_told(self, pick, roll):
        """Uses only what the box shows."""
        self.runner.wait(40)
        state = self.runner.state
        self.runner.flip(state["fix"]["shut"], True)
        self.runner.flip(state["fix"]["lift"], False)
        if state["verdict"] in ("ready", "legal"):
            self.runner.wait(2000 if state["verdict"] == "ready" else 0)
            self.runner.roll(roll[: state["dice_allowed"][pick % len(state["dice_allowed"])]])
        elif state["verdict"] in ("waiting", "partial"):
            down = self.game.state.table.turn.committed - set(state["open"])
            ways = [
                way
                for way in brute.subsets(state["open"])
                if brute.is_legal(self.moves, way | down, state["roll"])
            ]
            self.runner.flip(ways[pick % len(ways)], True)

    @invariant()
    def nothing_illegal_stands(self):
        table = self.game.state.table
        ended = table.last if table.last and table.last is not self.last else None
        turn = ended.turn if ended else table.turn
        if self.turn:  # a turn in hand only ever grows
            earlier = [(play.standing, play.roll) for play in self.turn.plays]
            assert [(play.standing, play.roll) for play in turn.plays][: len(earlier)] == earlier
        standing = self.tiles
        for play in turn.plays if turn else ():
            assert play.standing == standing
            assert len(play.roll) in brute.dice_allowed(self.one_die, standing)
            if play.shut or play is not turn.plays[-1]:
                assert play.shut <= standing
                assert brute.is_legal(self.moves, play.shut, play.roll)
            standing -= play.shut
        if ended:
            assert ended.score == sum(standing)
            assert not any(
                brute.is_legal(self.moves, way, turn.plays[-1].roll) for way in brute.subsets(standing)
            )
        self.turn, self.last = table.turn, table.last

    def teardown(self):
        if self.runner:
            with self.runner:
                self.there_is_a_way_out()

    def there_is_a_way_out(self):
        before = self.game.state.table.last
        for time in range(80):
            if "tray" in self.runner.state["faults"]:  # After too many throws, it must have a quiet spell.
                self.runner.wait(LONGEST_QUIET_MS)
            self.do_as_told(time, (time % 6 + 1, time // 3 % 6 + 1))
            if self.game.state.table.last and self.game.state.table.last is not before:
                return
        raise AssertionError(f"the turn cannot be finished: {self.runner.state}")


@pytest.mark.parametrize("examples", first_is_quick([5, 80]))
def test_nothing_illegal_stands_and_each_turn_can_be_finished(examples):
    run_state_machine_as_test(Hands, settings=run_settings(max_examples=examples, stateful_step_count=40))
