"""Options that several commands take."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)

config = click.option(
    "--config", type=FILE, help="A settings file. `shutbox settings` prints one to start from."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON for a program to read.")
