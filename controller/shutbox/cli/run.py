import logging
from pathlib import Path

import click

from shutbox.cli import options
from shutbox.devices.factory import open_factory
from shutbox.loop import Loop, clock
from shutbox.settings.reading import load
from shutbox.wiring import Hardware, Machine


@click.command("run")
@options.config
@click.option("--verbose", is_flag=True, help="Also log every roll, move and foul.")
def command(config: Path | None, verbose: bool) -> None:
    """Referee the real box, on a Raspberry Pi."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("shutbox").setLevel(logging.DEBUG if verbose else logging.INFO)
    loop = Loop(Machine(load(config), Hardware(open_factory()), clock()))
    loop.stop_on_signals()
    logging.getLogger(__name__).info("The box is ready to play")
    loop.run()
