"""Runs the `shutbox` command, for `python -m shutbox`."""

from shutbox.cli import main

main()
