import gc
import os
import sys
import tracemalloc
from contextlib import closing

import pytest

from scripts.tools.pty_cable import PtyCable
from shutbox.hardware.oled import Oled
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import settings

CYCLES = 12


@pytest.fixture
def runner(monkeypatch, caplog):
    caplog.set_level("ERROR", "shutbox")
    monkeypatch.setattr("shutbox.integrations.stream.KEPT", 5)
    with closing(PtyCable()) as cable:
        monkeypatch.setattr("shutbox.sim.simulator.Cable", lambda: cable)
        with ScenarioRunner(settings(dice={"source": "serial"}, display={"idle_s": 3600})) as runner:
            yield runner


def unplug_and_plug(runner):
    for plugged in (False, True) * CYCLES:
        for part in ("display", "tray"):
            runner.simulator.plug(part, plugged)
        runner.wait(1500)
        assert runner.state["faults"] == ([] if plugged else ["display", "tray"])
    runner.told()
    gc.collect()
    sys._clear_type_cache()  # it holds up to 4,096 names, which would look like a leak
    return len(os.listdir("/dev/fd")), tracemalloc.take_snapshot()  # noqa: PTH208


def leaks(runner):
    """Returns the files left open, and the lines of code that keep at least one more object each cycle."""
    tracemalloc.start()
    (files, before), (later_files, after) = unplug_and_plug(runner), unplug_and_plug(runner)
    tracemalloc.stop()
    grown = [str(line.traceback) for line in after.compare_to(before, "lineno") if line.count_diff >= CYCLES]
    return later_files - files, [line for line in grown if "tracemalloc" not in line]


def test_parts_that_come_and_go_leak_neither_files_nor_memory(runner):
    assert leaks(runner) == (0, [])


@pytest.mark.slow
def test_the_check_finds_one_small_object_kept_in_each_cycle(runner, monkeypatch):
    kept, start = [], Oled.start
    monkeypatch.setattr(Oled, "start", lambda *arguments: (start(*arguments), kept.append(object())))
    assert "test_leaks.py" in " ".join(leaks(runner)[1])
