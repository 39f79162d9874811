"""The `shutbox sim` command."""

import json
import os
import shutil
import signal
import socket
import sys
import webbrowser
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
    settings = changed(load(config), {"records": {"directory": str(records.absolute())} if records else {}})
    if script:
        _play_script(script, settings, as_json)
    elif as_json:
        raise UserError("--json prints the steps of a scenario. Name one with --script FILE.")
    else:
        passing = not settings.records.directory
        with with_records(settings) as settings:
            _serve_page(
                settings,
                _listen(settings.web.port if port is None else port, port is None),
                no_browser,
                passing,
            )


def picture(moment: PlayedStep) -> str:
    sounds = "".join(f"  ♪ {sound.replace('_', ' ')}" for sound in moment.state["sounds"])
    return f"> {moment.step.text}{sounds}\n{terminal.drawn(moment.frame, *shutil.get_terminal_size())}"


def _play_script(script: Path, settings: Settings, as_json: bool) -> None:
    try:
        for moment in play(parse(str(script), read_text(script), settings)):
            click.echo(json.dumps(moment.state) if as_json else picture(moment).encode())
    except ExpectationError as failure:
        click.echo(f"shutbox: {failure}", err=True)
        sys.exit(1)


def _listen(port: int, any_will_do: bool) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if not any_will_do:
            raise UserError(
                f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Try --port 0."
            ) from None
    click.echo(f"Port {port} is taken, so another is used.", err=True)
    return _listen(0, False)


def _serve_page(settings: Settings, listener: socket.socket, no_browser: bool, passing: bool) -> None:
    from shutbox.sim.page import LiveSimulator  # aiohttp is slow to import, and a script does not need it

    live = LiveSimulator(settings, listener)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: live.simulator.stop())
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    click.echo(f"The box is at {address} (Ctrl-C stops it)")
    if passing:
        click.echo("Names and scores last until then. To keep them, add --records DIR.")
    # With no desktop, a text browser would take over the terminal.
    desktop = (
        sys.platform in ("darwin", "win32") or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    )
    if desktop and sys.stdout.isatty() and not no_browser:
        webbrowser.open(address)
    live.run()
