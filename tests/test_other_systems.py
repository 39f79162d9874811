"""The commands that must work on Windows and macOS. Here they run with what those systems lack hidden."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.support.boxes import simulator, until

HIDING = """
import errno, os, signal, socket, sys
if os.name == "posix":
    import asyncio, subprocess  # the standard library picks its Windows code by itself
    sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"]))
    for module, names in {
        os: "O_DIRECTORY chown fchmod geteuid getuid lchown nice openpty setpriority",
        errno: "EREMOTEIO",
        signal: "SIGALRM SIGHUP alarm",
    }.items():
        for name in names.split():
            vars(module).pop(name, None)
from shutbox.__main__ import main
main()
"""
COMMAND = [sys.executable, "-c", HIDING]
SCENARIO = """
set dice.source = "serial"
set box.rows = 2
set match.players = ["Łukasz", "Zoë"]
unplug display
unplug tray
wait 1500
expect faults=display,tray
plug display
plug tray
wait 1500
roll 1 1
shut 2
restart
roll 1 1
expect turns=Łukasz:43 faults=[]
"""


def run(*arguments, cwd=None):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}  # as a pipe has on Windows
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, encoding="utf-8", env=environment, cwd=cwd, check=False
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [("--help", "allow-folders"), ("demo", "Sam wins!"), ("odds --roll 6,3", "On 6,3, shut")],
)
def test_a_command_that_needs_no_box(command, words):
    done = run(*command.split())
    assert (done.returncode, done.stderr, words in done.stdout) == (0, "", True)


def test_a_scenario_keeps_records_that_the_commands_read(tmp_path):
    (tmp_path / "game.txt").write_text(SCENARIO, "utf-8")
    said = {
        "sim --script game.txt": "> restart",
        "history": "Łukasz",
        "stats --json": '"turns": 1',
        "players": "The roster is empty",
        "backup copy.db": "copy.db",
        "restore copy.db": "are restored",
    }
    for command, words in said.items():
        done = run(*command.split(), "--records", "records", cwd=tmp_path)
        assert (done.returncode, words in done.stdout) == (0, True), done.stderr


def test_the_simulator_serves_its_page_and_keeps_a_second_one_out_of_its_records(tmp_path):
    with simulator("--records", tmp_path, command=COMMAND) as address:
        with urllib.request.urlopen(address + "api/sim", b'{"flip": 5}'):
            pass

        def standing():
            with urllib.request.urlopen(address + "api/state") as response:
                return json.load(response)["open"]

        until(lambda: 5 not in standing())
        with urllib.request.urlopen(address + "static/sim.js") as script:
            assert "javascript" in script.headers["Content-Type"]
        assert "Another box is using" in run("sim", "--port", "0", "--records", str(tmp_path)).stderr


def test_a_command_for_the_pi_says_what_to_run_instead():
    done = run("run")
    assert (done.returncode, "shutbox sim" in done.stderr) == (2, True)


@pytest.mark.slow
def test_one_command_installs_and_runs_it_in_a_fresh_checkout(tmp_path):
    root = Path(__file__).parents[1]
    for name in ("controller", "scripts"):
        shutil.copytree(root / name, tmp_path / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(root / name, tmp_path)
    command = [sys.executable, tmp_path / "scripts/run.py", "liars-odds", "--need", "1", "--unseen"]
    first, second = (
        subprocess.run([*command, unseen], capture_output=True, text=True, check=False) for unseen in "1x"
    )
    assert (first.returncode, first.stdout[:5], "Installing" in first.stderr) == (0, "16.7%", True)
    assert (second.returncode, "Installing" in second.stderr) == (2, False)
