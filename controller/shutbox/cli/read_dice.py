"""Defines the `shutbox read-dice` command."""

import json
import sys
from pathlib import Path

import click

from shutbox.cli import options
from shutbox.core.errors import UserError
from shutbox.vision import require_opencv


@click.command("read-dice")
@click.argument("images", nargs=-1, required=True)
@click.option(
    "--draw", type=click.Path(file_okay=False, path_type=Path), help="Write each, marked up, in this folder."
)
@options.as_json
def command(images: tuple[str, ...], draw: Path | None, as_json: bool) -> None:
    """Read the dice in pictures."""
    require_opencv()
    from shutbox.vision import pictures
    from shutbox.vision.reader import Reader

    reader, failed = Reader(), False
    for number, name in enumerate(images, 1):
        try:
            picture = pictures.load(Path(name))
        except UserError as error:
            failed = True
            click.echo(f"shutbox: {error}", err=True)
            if as_json:
                click.echo(json.dumps({"file": name, "dice": None, "error": str(error)}))
            continue
        reading = reader.read(picture)
        if as_json:
            click.echo(json.dumps({"file": name, "dice": reading.faces}))
        elif reading.faces is None:
            click.echo(f"{name}: not sure")
        else:
            click.echo(f"{name}: {' '.join(map(str, reading.faces)) or 'no dice'}")
        if draw:
            pictures.save(pictures.drawn(picture, reading), draw / f"{number}-{Path(name).stem}.jpg")
    sys.exit(2 if failed else 0)
