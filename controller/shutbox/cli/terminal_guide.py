"""Tells a builder at a terminal which tile or button to move."""

import click

from shutbox.hardware.discovery.bench import Name
from shutbox.hardware.discovery.learning import OPEN_IT, Wire, called
from shutbox.hardware.discovery.probe import where
from shutbox.rules.house import ShutBy


class TerminalGuide:
    """Prints each request, with the answers indented beneath it."""

    def __init__(self, shut_by: ShutBy) -> None:
        self._open_it = OPEN_IT[shut_by]

    def ask(self, name: Name, down: bool) -> None:
        if isinstance(name, str):
            click.echo(f"Hold {called(name)}." if down else "  Let go.")
        else:
            click.echo(f"Shut {called(name)}." if down else f"  {self._open_it}.")

    def found(self, name: Name, wire: Wire) -> None:
        reads = f"{'high' if wire.active_high else 'low'} when {'held' if isinstance(name, str) else 'shut'}"
        click.echo(f"  {where(wire.pin)}, {reads}, bounces for {wire.bounce:.1f} ms")

    def retry(self, reason: str) -> None:
        click.echo(f"  {reason}")
