import random
from itertools import product

import pytest

from lamp import Lamp
from pockets import Pockets
from rim import Rim
from tests.firmware.standin.world import Die, Sensors


class Tray:
    def __init__(self, seed, dice=(None, None)):
        random.seed(seed)
        self.sensors, self.pockets, self.now = Sensors(), Pockets(), 0
        self.sensors.dice = list(dice)
        self.at_first = self.run(600)

    def run(self, length, allowed="2"):
        news = []
        for _ in range(length // 8):
            self.now += 8
            news += self.pockets.update(
                [self.sensors.reflection(n, self.now) for n in range(10)], allowed, self.now
            )
        return news

    def slide(self, *tops, turns=0, tilt=(0, 0), allowed="2", length=900):
        self.sensors.dice = [None, None]
        news = self.run(400, allowed)
        self.sensors.dice[: len(tops)] = [Die(top, turns, self.now, tilt) for top in tops]
        return news + self.run(length, allowed)


@pytest.mark.parametrize(("top", "turns"), list(product(range(1, 7), range(4))))
def test_every_face_in_every_rotation_from_cold_and_the_same_twice_is_two_throws(top, turns):
    tray = Tray(seed=top * 4 + turns)
    assert [tray.slide(top, 7 - top, turns=turns) for _ in range(2)] == [[f"THROW,{top}{7 - top}"]] * 2


def test_a_cocked_die_is_never_misread():
    tray, unsure = Tray(seed=1), 0
    tilts = [
        (x * slope, y * slope)
        for x, y in product((-1, 0, 1), repeat=2)
        for slope in (0.15, 0.4, 0.8)
        if x or y
    ]
    for top, turns, tilt in product(range(1, 7), range(2), tilts):
        news = tray.slide(top, turns=turns, tilt=tilt, allowed="1")
        out_of_sight = [[]] if sum(map(abs, tilt)) >= 0.8 else []
        assert news in ([f"THROW,{top}"], ["UNSURE"], *out_of_sight)
        unsure += news == ["UNSURE"]
    assert unsure > 200


def test_a_cocked_die_that_is_pushed_home_is_read():
    tray = Tray(seed=2)
    assert tray.slide(3, 4, tilt=(0, 0.5)) == ["UNSURE"]
    for die in tray.sensors.dice:
        die.tilt = (0, 0)
    assert tray.run(600) == ["THROW,34"]


def test_nothing_is_reported_while_the_dice_move_or_lie_there():
    tray = Tray(seed=3, dice=[Die(2, 0, -999), Die(5, 0, -999)])
    assert tray.at_first + tray.run(3000) + tray.slide(2, 5, length=500) == []
    assert tray.run(5000) == ["THROW,25"]


def test_one_die_counts_only_where_one_may_be_thrown_and_a_die_left_lying_does_not():
    tray = Tray(seed=4)
    assert tray.slide(4, length=5000) == []
    assert (tray.slide(4, allowed="12", length=2000), tray.run(1000, "12")) == ([], ["THROW,4"])
    tray.sensors.dice[1] = Die(6, 0, tray.now + 400)
    assert tray.run(1500, "1") == ["THROW,6"]


def tapped(allowed, *presses):
    """Each press is its keys, and how long they are down. Every edge bounces."""
    rim, chance, now, news, before = Rim(), random.Random(0), 0, [], set()
    for keys, length in [(set(), 50), *(step for press in presses for step in (press, (set(), 80)))]:
        for elapsed in range(length):
            now += 1
            news += rim.update(chance.choice([keys, before]) if elapsed < 8 else keys, allowed, now)
        before = keys
    return [item for item in news if item != "HALF"]


@pytest.mark.parametrize("allowed", ["2", "12"])
def test_two_taps_are_two_dice(allowed):
    for first, second in product(range(1, 7), repeat=2):
        assert tapped(allowed, ({first}, 80), ({second}, 80)) == [f"THROW,{first}{second}"]
    assert tapped(allowed, ({2, 5}, 900)) == ["THROW,25"]


def test_one_die_is_a_hold_where_there_is_a_choice_and_a_tap_where_there_is_none():
    assert (
        tapped("12", ({4}, 900))
        == tapped("12", ({4}, 80), ({4}, 900))
        == tapped("1", ({4}, 80))
        == ["THROW,4"]
    )
    assert tapped("2", ({4}, 900), ({1}, 900)) == ["THROW,41"]


def test_a_lone_tap_is_forgotten():
    assert tapped("2", ({4}, 80), (set(), 9000), ({1}, 80), ({2}, 80)) == ["THROW,12"]


def test_the_lamp_tells_its_five_states_apart():
    def pattern(linked=True, half=False, tally=(0, 0)):
        lamp = Lamp()
        return tuple(lamp.lit(linked, half, tally, now) for now in range(0, 900, 20))

    assert all(pattern())
    assert (
        len({pattern(), pattern(False), pattern(half=True), pattern(tally=(1, 0)), pattern(tally=(0, 1))})
        == 5
    )
