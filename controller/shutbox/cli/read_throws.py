"""Defines the `shutbox read-throws` command."""

import json
from pathlib import Path

import click

from shutbox.cli import options
from shutbox.core.events import USUAL_CONFIDENCE, DiceRead
from shutbox.settings.model import Settings
from shutbox.settings.reading import changed
from shutbox.vision import require_opencv


@click.command("read-throws")
@click.argument("video", type=click.Path(path_type=Path))
@click.option(
    "--due",
    type=click.Choice(["1", "2", "1,2"]),
    default="2",
    help="How many dice may be thrown. [default: 2]",
)
@click.option("--area", metavar="L,T,R,B", help="The tray's edges, in percent of the picture.")
@options.as_json
def command(video: Path, due: str, area: str | None, as_json: bool) -> None:
    """List the throws in a recording of a tray, as the box would see them."""
    require_opencv()
    from shutbox.vision import recordings

    camera = Settings().camera
    if area:
        camera = changed(Settings(), {"camera": {"area": area.split(",")}}).camera
    found = False
    for at, read in recordings.throws(video, camera, tuple(map(int, due.split(",")))):
        found, seconds = True, round(at / 1000, 2)
        if as_json:
            dice = list(read.roll) if read.confidence > USUAL_CONFIDENCE else None
            line = {"at": seconds, "dice": dice, "guess": list(read.roll) or None, "reason": read.reason}
            click.echo(json.dumps(line))
        else:
            click.echo(f"{seconds:7.2f} s  {_words(read)} ({read.reason})")
    if not (found or as_json):
        click.echo("No throws. Dice that lie there at the start, or are pushed, are none.")


def _words(read: DiceRead) -> str:
    faces = " ".join(map(str, read.roll))
    if read.confidence > USUAL_CONFIDENCE:
        return faces
    if faces:
        return f"not sure: {faces}?"
    return "not sure"
