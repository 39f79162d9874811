"""The `shutbox demo` command."""

import sys
import time
from importlib.resources import files

import click

from shutbox.cli.sim import picture
from shutbox.settings.model import Settings
from shutbox.sim.playback import play
from shutbox.sim.scenario import parse

PAUSE_SECONDS = 1.0


@click.command("demo")
def command() -> None:
    """Watch a short game in the terminal."""
    watched = sys.stdout.isatty()
    for moment in play(parse("demo", (files("shutbox.sim") / "demo.txt").read_text("utf-8"), Settings())):
        click.clear()
        click.echo(f"{picture(moment)}\n{' | '.join(moment.state['screen'])}".encode())
        time.sleep(PAUSE_SECONDS if watched else 0)
    click.echo("To play it yourself, run `shutbox sim`.")
