"""Uses a release to store sample records, and notes how it plays on from them.

    git worktree add ../released COMMIT
    python -m scripts.tools.make_samples ../released tests/storage/samples/FORMAT

Each scenario in the folder is stored at its `restart`. The steps after that are the playing on.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

PROJECT = Path(__file__).parents[2]
STATE_KEYS = """
    game verdict open roll dice_allowed fix player turns over winners chips pool faults sounds
    best_of_the_rest shut_boxes cups bid bidder wild chance asks showdown
""".split()  # noqa: SIM905
Shutbox: TypeAlias = Callable[..., str]  # runs a command, and returns what it prints


def run_from(source: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "shutbox", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(source.absolute() / "controller")}
    return subprocess.check_output(command, env=environment, text=True)


def play(shutbox: Shutbox, folder: Path, steps: str) -> list[dict[str, Any]]:
    (folder / "steps.txt").write_text(f'set records.directory = "{folder}"\n{steps}', "utf-8")
    states = map(json.loads, shutbox("sim", "--script", folder / "steps.txt", "--json").splitlines())
    return [{key: state[key] for key in STATE_KEYS if key in state} for state in states]


def play_on(shutbox: Shutbox, scenario: Path) -> dict[str, Any]:
    """Opens a sample, plays the rest of its scenario, and returns everything that a program could see."""
    before, after = scenario.read_text().split("restart\n")
    settings = "".join(line for line in before.splitlines(keepends=True) if line.startswith("set "))
    with TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(scenario.with_suffix(".db"), folder / "records.db")
        states = play(shutbox, folder, settings + after)
        del states[0]["sounds"]  # those of switching on are no part of the game
        return {
            "states": states,
            "history": shutbox("history", "--records", folder, "--csv").splitlines(),
            "facts": shutbox("history", "--records", folder, "--facts", "--csv").splitlines(),
            "stats": json.loads(shutbox("stats", "--records", folder, "--json")),
        }


def main(source: Path, samples: Path) -> None:
    release = partial(run_from, source)
    for scenario in samples.glob("*.txt"):
        with TemporaryDirectory() as name:
            play(release, Path(name), scenario.read_text().split("restart\n")[0])
            shutil.copy(Path(name, "records.db"), scenario.with_suffix(".db"))
        seen = json.dumps(play_on(release, scenario)).encode()
        scenario.with_suffix(".json.gz").write_bytes(gzip.compress(seen, mtime=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
