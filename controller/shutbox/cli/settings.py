import json
from importlib.resources import files
from pathlib import Path

import click

from shutbox.cli import options
from shutbox.settings.reading import SECTIONS, load


@click.command("settings")
@click.option(
    "--check", type=options.FILE, help="Read this file instead, and print the settings that result."
)
def command(check: Path | None) -> None:
    """Print a commented settings file to start from."""
    if check is None:
        click.echo((files("shutbox.settings") / "example.toml").read_text(), nl=False)
        return
    settings = load(check)
    for section in SECTIONS:
        for key, value in vars(getattr(settings, section)).items():
            if value is not None:
                click.echo(f"{section}.{key} = {json.dumps(value, ensure_ascii=False)}")
