"""Plays many turns on the virtual clock with faults thrown in, and watches memory and speed.

    python -m scripts.soaks.soak [TURNS]

The faults are unplugged parts, a chattering sensor, fouls, refused rolls and restarts.
"""

import gc
import logging
import os
import random
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from shutbox.core.batches import Batch, LeaderboardQuery
from shutbox.core.events import Button
from shutbox.core.values import replace
from shutbox.rules import Rules
from shutbox.settings.model import BoxSettings, DiceSettings, MatchSettings, RecordsSettings, Settings
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.sim.simulator import Simulator

WARM_UP = 1000
SETTINGS = Settings(
    box=BoxSettings(loom_pin=27),
    dice=DiceSettings("serial"),
    match=MatchSettings(players=("Maya", "Sam", "Jo")),
)


def kept_in(folder: Path) -> Settings:
    return replace(SETTINGS, records=RecordsSettings(str(folder)))


def play_a_turn(runner: ScenarioRunner, chance: random.Random, short: float = 0.9) -> None:
    """Plays a turn with random moves. A share of turns, `short`, roll only 1s and so end quickly.

    That saves time, since the records grow with the number of turns.
    """
    cut = chance.random() < short
    while runner.state["open"]:
        runner.roll((1, 1) if cut else (chance.randint(1, 6), chance.randint(1, 6)))
        if runner.state["roll"] is None:
            break
        runner.flip(chance.choice(Rules().legal_moves(runner.state["open"], runner.state["roll"])), True)
    runner.wait(0 if runner.state["open"] else 600)
    assert runner.state["verdict"] == "reset", runner.state
    runner.lift_all()
    runner.wait(2000)


def mishap(runner: ScenarioRunner, chance: random.Random) -> None:
    """Causes one random fault, foul or restart, and lets the box recover."""
    trouble = chance.choice(["display", "tray", "loom", "chatter", "restart", "foul"])
    if trouble == "restart":
        runner.restart()
    elif trouble == "chatter":
        for flip in range(60):
            runner.flip([5], flip % 2 == 0)
        runner.wait(4000)
    elif trouble == "foul":
        runner.roll((1, 1))
        runner.flip([9], True)
        runner.wait(600)
        runner.roll((6, 3))
        runner.flip([9], False)
        runner.flip([2], True)
    else:
        for plugged in (False, True):
            runner.simulator.plug(trouble, plugged)
            runner.wait(1500)
            assert runner.state["faults"] == ([] if plugged else [trouble]), runner.state


def footprint() -> tuple[float, int]:
    """Returns this process's resident memory in MiB, and how many files it has open."""
    gc.collect()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return resident, len(list(Path("/proc/self/fd").iterdir()))


def start_up(folder: Path) -> float:
    """Returns the seconds that a box takes to start on these records."""
    began = time.perf_counter()
    with closing(Simulator(kept_in(folder), 0)) as simulator:
        simulator.assembly.step(0)
        return time.perf_counter() - began


def high_scores(folder: Path) -> float:
    """Returns the seconds from asking the store for the high scores until they are on the panel."""
    with ScenarioRunner(kept_in(folder)) as runner:
        store, board = (
            runner.simulator.assembly.store,
            runner.simulator.assembly.status.league_game.leaderboard.key,
        )
        assert store
        runner.hold(Button.BACK)
        began = time.perf_counter()
        store.post(Batch(0, leaderboard=LeaderboardQuery(board)))
        runner.choose("high-scores")
        return time.perf_counter() - began


def compare(name: str, measure: Callable[[Path], float], small: Path, large: Path) -> None:
    times = [(measure(small), measure(large)) for _ in range(9)]
    few, many = (median(pair[side] for pair in times) * 1000 for side in (0, 1))
    print(f"{name}: {few:.1f} ms after {WARM_UP:,} turns, {many:.1f} ms at the end: {many / few:.2f} times")


def main(turns: int) -> None:
    logging.disable()
    chance = random.Random(1)
    with TemporaryDirectory() as name:
        small, large = Path(name, "small"), Path(name, "large")
        with ScenarioRunner(kept_in(large)) as runner:
            for turn in range(1, turns + 1):
                if chance.random() < 0.01:
                    mishap(runner, chance)
                play_a_turn(runner, chance)
                if turn == WARM_UP:
                    runner.restart()
                    shutil.copytree(large, small)
                if turn == WARM_UP or turn % (turns // 10) == 0:
                    print("{:,} turns: {:.1f} MiB, {} open files".format(turn, *footprint()), flush=True)
        print(f"The records are {(large / 'records.db').stat().st_size / 2**20:.0f} MiB")
        compare("Start-up", start_up, small, large)
        compare("High scores", high_scores, small, large)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
