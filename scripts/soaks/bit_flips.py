"""Flips single bits in a used database that has a backup, one at a time, and starts the box on each.

    python -m scripts.soaks.bit_flips [FLIPS]

It fails if the box does not start, if anything changes unnoticed, or if a bad backup is left.
"""

import logging
import random
import shutil
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scripts.soaks.soak import kept_in, play_a_turn
from shutbox.cli import exports
from shutbox.core.errors import UserError
from shutbox.core.values import replace
from shutbox.settings.model import MatchSettings, Settings
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.storage import checks, history, league, schema
from shutbox.storage.statistics import statistics

TURNS, BACKED_UP = 24, 14
LEADERBOARD = ("best_of_the_rest", "shut_boxes")
AT_STAKE = ("turns", "roll", "chips", "pool", "player", "winners")


def settings_in(folder: Path) -> Settings:
    return replace(kept_in(folder), match=MatchSettings("canoga", ("Maya", "Sam", "Jo"), ante=1))


def use(folder: Path) -> tuple[bytes, bytes]:
    """Plays some turns, and returns the database in mid-roll and a backup from ten turns earlier."""
    chance = random.Random(3)
    with ScenarioRunner(settings_in(folder)) as runner:
        for turn in range(1, TURNS + 1):
            play_a_turn(runner, chance, short=0.3)
            if turn == BACKED_UP:
                runner.restart()
                backup = (folder / "backup.db").read_bytes()
        runner.roll((6, 3))
    return (folder / "records.db").read_bytes(), backup


def start(folder: Path, database: bytes, backup: bytes) -> tuple[dict[str, Any], str, list[dict[str, Any]]]:
    """Starts a box on these files, and returns its state, its advice about the records, and its facts."""
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "records.db").write_bytes(database)
    (folder / "backup.db").write_bytes(backup)
    with suppress(UserError), exports.reading(folder / "records.db") as connection:  # Any other error fails.
        statistics(connection)
        for match in history.matches(connection):
            match.as_json(league.names(connection))
        list(history.listed(connection))
    with ScenarioRunner(settings_in(folder)) as runner:
        runner.wait(100)
        assert runner.simulator.assembly.store
        state, advice = runner.state, runner.simulator.assembly.store.advice
    with closing(schema.open_to_read(folder / "backup.db")) as connection:
        checks.check(connection)
        facts = [fact for fact in history.listed(connection) if fact["kind"] != "fault"]
    return state, advice, facts


def main(flips: int = 2000) -> Counter[str]:
    outcomes, chance = Counter[str](), random.Random(1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        database, backup = use(folder)
        true_state, _, true_facts = start(folder, database, backup)
        in_use = [place for place in range(len(database)) if any(database[max(0, place - 8) : place + 8])]
        for place in chance.sample(in_use, flips):
            damaged = bytearray(database)
            damaged[place] ^= 1 << chance.randrange(8)
            state, advice, facts = start(folder, bytes(damaged), backup)
            where = f"byte {place}: {advice or 'unnoticed'}"
            assert all(fact in true_facts or fact["kind"] == "lost" for fact in facts), where
            assert [state[key] for key in AT_STAKE] == [true_state[key] for key in AT_STAKE], where
            whole = facts == true_facts and all(state[key] == true_state[key] for key in LEADERBOARD)
            assert whole or "Lost from the history" in advice, where
            if not whole:
                outcomes["repaired, with the loss named"] += 1
            elif advice:
                outcomes["repaired whole"] += 1
            else:
                outcomes["harmless"] += 1
    return outcomes


if __name__ == "__main__":
    logging.disable()
    for outcome, count in main(*map(int, sys.argv[1:])).items():
        print(f"{count:5} {outcome}")
