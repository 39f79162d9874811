"""Runs `shutbox` from this checkout on any system, after installing it in `.venv` if need be.

python scripts/run.py sim
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / ".play"


def install() -> None:
    print("Installing shutbox in .venv. This takes about a minute, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", str(PROJECT)], stdout=sys.stderr):
        sys.exit(
            "pip could not install shutbox. Check the network, delete .venv, and run this again."
            " On Windows and macOS, use Python 3.11 to 3.13: one library has no build for a later one."
        )
    INSTALLED.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may run this script
        sys.exit("shutbox needs Python 3.11 or later. Install 3.13 from python.org, and run this with it.")
    if not INSTALLED.exists() or INSTALLED.stat().st_mtime < (PROJECT / "pyproject.toml").stat().st_mtime:
        install()
    with subprocess.Popen([str(PYTHON), "-m", "shutbox", *sys.argv[1:]]) as shutbox:
        try:
            shutbox.wait()
        except KeyboardInterrupt:  # the command has had the Ctrl-C too, and is saving its records
            shutbox.wait()
    sys.exit(shutbox.returncode)


if __name__ == "__main__":
    main()
