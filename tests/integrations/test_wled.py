from copy import deepcopy
from itertools import pairwise

import pytest

from shutbox.integrations import wled, wled_link
from shutbox.integrations.wled_state import BREATHE, RAINBOW, SOLID
from shutbox.settings.connections import WledSettings
from shutbox.sim.fake_lights import FakeLights
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings, until
from tests.support.listeners import LOOP

ALL = [((6, 6), [9, 3]), ((6, 6), [8, 4]), ((6, 6), [7, 5]), ((6, 3), [6, 2, 1])]


def effects(lights):
    return [change.get("ps") or change["seg"][0]["fx"] for change in lights.changes]


@pytest.mark.parametrize(("presets", "shut"), [({}, RAINBOW), ({"box_shut": 7}, 7)])
def test_each_moment_is_shown_and_the_lights_go_back_even_to_off(presets, shut, lights):
    before = deepcopy(lights.state)
    with ScenarioRunner(settings(wled={"url": lights.url.removeprefix("http://"), **presets})) as runner:
        runner.roll((6, 6))
        assert (lights.state["on"], [each["fx"] for each in lights.state["seg"]]) == (True, [SOLID] * 2)
        runner.flip([9, 8], True)
        runner.wait(4000)
        assert (effects(lights)[-2:], lights.state) == ([BREATHE, 38], before)
        runner.flip([9, 8], False)
        for place, (roll, tiles) in enumerate(ALL):
            if place:
                runner.roll(roll)
            runner.flip(tiles, True)
        runner.wait(2600)
        runner.lift_all()
        runner.roll((6, 3))
        assert effects(lights)[-1] == shut  # a lesser moment does not interrupt it
        runner.wait(9000)
        assert (effects(lights)[-2:], lights.state) == ([shut, 38], before)


def test_stopping_the_box_during_an_effect_puts_the_lights_back_and_resumes_their_playlist(lights):
    lights.set(ps=LOOP)
    with ScenarioRunner(settings(wled={"url": lights.url})) as runner:
        runner.roll((6, 3))
    assert effects(lights) == [SOLID, LOOP]


def test_a_flood_of_events_cannot_flash_three_times_a_second():
    changed_at, strip = [], FakeLights()

    def noted(path, change):
        changed_at.extend([now] * bool(change))
        return strip(path, change)

    driver = wled.Wled(WledSettings(), noted, print)
    for now in range(0, 30_000, 50):
        if now % 900 == 0 or now < 5000:
            driver.post([{"type": "roll"}])
        driver.step(now)
    driver.close()
    assert min(after - before for before, after in pairwise(changed_at[:-1])) >= 1000 / 3


def test_lights_that_hang_are_a_fault_and_never_replay_what_they_missed(lights, monkeypatch):
    monkeypatch.setattr(wled_link, "ANSWER_SECONDS", 0.5)
    before = deepcopy(lights.state)
    with ScenarioRunner(settings(wled={"url": lights.url})) as runner:
        runner.roll((6, 6))
        lights.answers.clear()
        for place, (roll, tiles) in enumerate(ALL):
            if place:
                runner.roll(roll)
            else:
                runner.wait(1000)
            runner.flip(tiles, True)
        runner.wait(600)
        assert (runner.state["faults"], runner.state["over"]) == (["wled"], True)
        lights.answers.set()
        until(lambda: runner.wait(5000) or not runner.state["faults"])
        assert (effects(lights), lights.state) == ([SOLID, 38], before)
