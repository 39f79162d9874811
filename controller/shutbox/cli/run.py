"""The `shutbox run` command."""

import logging
from pathlib import Path

import click

from shutbox.app.service import Service
from shutbox.app.systemd import JournalFormatter
from shutbox.cli import options


@click.command("run")
@options.config
@click.option("--verbose", is_flag=True, help="Also log every roll, move and foul.")
def command(config: Path | None, verbose: bool) -> None:
    """Referee the real box, on a Raspberry Pi."""
    handler = logging.StreamHandler()
    handler.setFormatter(JournalFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("shutbox").setLevel(logging.DEBUG if verbose else logging.INFO)
    Service(options.settings_path(config)).run()
