"""Defines the `shutbox demo` command."""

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
    scenario = parse("demo", (files("shutbox.sim") / "demo.txt").read_text("utf-8"), Settings())
    for played in play(scenario):
        click.clear()
        click.echo(f"{picture(played)}\n{' | '.join(played.state['screen'])}".encode())
        if watched:
            time.sleep(PAUSE_SECONDS)
    click.echo("To play it yourself, run `shutbox sim`.")
