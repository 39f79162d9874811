import logging
from pathlib import Path

import click

from shutbox import service
from shutbox.cli import options
from shutbox.devices.factory import open_factory
from shutbox.loop import Loop, clock
from shutbox.wiring import Hardware, Machine


@click.command("run")
@options.config
@click.option("--verbose", is_flag=True, help="Also log every roll, move and foul.")
def command(config: Path | None, verbose: bool) -> None:
    """Referee the real box, on a Raspberry Pi."""
    logging.basicConfig(format="%(message)s", handlers=[service.Journal()])
    logging.getLogger("shutbox").setLevel(logging.DEBUG if verbose else logging.INFO)
    settings = options.installed_settings(config)

    def power_off() -> None:
        if not service.ask_to_power_off():
            loop.stop()

    hardware = Hardware(open_factory(), records=options.records_directory(settings), power_off=power_off)
    loop = Loop(Machine(settings, hardware, clock()))
    loop.stop_on_signals()
    logging.getLogger(__name__).info("The box is ready to play")
    loop.run(beside=service.Watchdog().feed)
    service.notify("STOPPING=1")
