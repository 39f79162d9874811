"""The `shutbox sim` command."""

import json
import os
import shutil
import signal
import socket
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from shutbox.cli import options
from shutbox.core.errors import UserError
from shutbox.core.files import read_text
from shutbox.settings.model import Settings
from shutbox.settings.reading import changed, load
from shutbox.sim import terminal
from shutbox.sim.playback import ExpectationError, PlayedStep, play
from shutbox.sim.scenario import parse
from shutbox.sim.simulator import with_records


@click.command("sim")
@options.config
@options.records
@click.option("--script", type=options.FILE, help="Play this scenario on a virtual clock, and exit.")
@options.as_json
@click.option(
    "--port", type=click.IntRange(0, 65535), help="Serve the page on this port. 0 picks a free one."
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def command(
    config: Path | None,
    records: Path | None,
    script: Path | None,
    as_json: bool,
    port: int | None,
    no_browser: bool,
) -> None:
    """Play a simulated box in your browser, or from a script."""
    settings = load(config)
    if records:
        settings = changed(settings, {"records": {"directory": str(records.absolute())}})
    if script:
        _play_script(script, settings, as_json)
    elif as_json:
        raise UserError("--json prints the steps of a scenario. Name one with --script FILE.")
    else:
        keeps_records = bool(settings.records.directory)
        with with_records(settings) as settings:
            listener = _listen(port, usual_port=settings.web.port)
            _serve_page(settings, listener, opens_a_browser=not no_browser, keeps_records=keeps_records)


def picture(played: PlayedStep) -> str:
    """Returns a scenario's step, its sounds and the display after it, as text for a terminal."""
    sounds = "".join(f"  ♪ {sound.replace('_', ' ')}" for sound in played.state["sounds"])
    return f"> {played.step.text}{sounds}\n{terminal.drawn(played.frame, *shutil.get_terminal_size())}"


def _play_script(script: Path, settings: Settings, as_json: bool) -> None:
    try:
        for played in play(parse(str(script), read_text(script), settings)):
            if as_json:
                click.echo(json.dumps(played.state))
            else:
                click.echo(picture(played).encode())
    except ExpectationError as failure:
        click.echo(f"shutbox: {failure}", err=True)
        sys.exit(1)


def _listen(chosen_port: int | None, usual_port: int) -> socket.socket:
    """Listens on the port that the user chose. With no choice, it takes the usual one, or any free one."""
    if chosen_port is None:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", usual_port))
        click.echo(f"Port {usual_port} is taken, so another is used.", err=True)
        chosen_port = 0
    try:
        return socket.create_server(("127.0.0.1", chosen_port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise UserError(f"Port {chosen_port} cannot be used ({reason}). Try --port 0.") from None


def _serve_page(
    settings: Settings, listener: socket.socket, opens_a_browser: bool, keeps_records: bool
) -> None:
    from shutbox.sim.page import LiveSimulator  # A script does not need aiohttp, which is slow to import.

    live = LiveSimulator(settings, listener)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: live.simulator.stop())
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    click.echo(f"The box is at {address} (Ctrl-C stops it)")
    if not keeps_records:
        click.echo("Names and scores last until then. To keep them, add --records DIR.")
    if opens_a_browser and _has_a_desktop() and sys.stdout.isatty():
        webbrowser.open(address)
    live.run()


def _has_a_desktop() -> bool:
    """Returns whether a browser can open a window. Otherwise a text browser would take over the terminal."""
    return sys.platform in ("darwin", "win32") or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
