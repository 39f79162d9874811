"""The `shutbox read-dice` command."""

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
        words = "not sure" if reading.faces is None else " ".join(map(str, reading.faces)) or "no dice"
        click.echo(json.dumps({"file": name, "dice": reading.faces}) if as_json else f"{name}: {words}")
        if draw:
            pictures.save(pictures.drawn(picture, reading), draw / f"{number}-{Path(name).stem}.jpg")
    sys.exit(2 * failed)
