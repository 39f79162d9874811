"""The `shutbox doctor` command."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from shutbox.cli import options
from shutbox.cli.checks import parts as part_checks
from shutbox.cli.checks import system as system_checks
from shutbox.cli.checks.findings import Finding
from shutbox.core.values import replace
from shutbox.hardware.discovery.bench import Bench
from shutbox.settings.model import Settings
from shutbox.sim.bench import SimulatedBench
from shutbox.sim.cable import Cable
from shutbox.storage.folder import Folder
from shutbox.wizard.in_a_terminal import TerminalGuide

COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command("doctor")
@options.config
@click.option("--flip", is_flag=True, help="Also ask for each tile and button to be moved.")
@click.option("--sim", is_flag=True, help="Try it on a simulated box.")
def command(config: Path | None, flip: bool, sim: bool) -> None:
    """Check every part, and give the cure for each failure. Stand the tiles up first."""
    logging.disable()  # The drivers' warnings would repeat the findings.
    settings = options.settings_of_the_box(config)
    with TemporaryDirectory() as scratch:
        bench, folder = Bench(), options.records_folder(config, None)
        if sim:
            settings = replace(settings, dice=replace(settings.dice, port=Cable.name))
            bench, folder = SimulatedBench(settings, Path(scratch)), Folder(Path(scratch))
        failures = print_findings(examine(bench, settings, folder, flip))
    if failures:
        click.echo(f"\n{failures} to put right.")
        sys.exit(1)
    click.echo("\nNothing is wrong.")


def print_findings(findings: Iterator[Finding]) -> int:
    """Prints the findings, and returns how many are failures."""
    failures = 0
    for finding in findings:
        grade = click.style(finding.grade.ljust(5), COLOURS[finding.grade])
        click.echo(f"{grade} {finding.part:9} {finding.text}")
        if finding.grade == "FAIL":
            failures += 1
    return failures


def examine(bench: Bench, settings: Settings, folder: Folder, flip: bool) -> Iterator[Finding]:
    """Yields the findings for the system and each part. With `flip`, the user must move each input."""
    yield from system_checks.everything(bench, settings, folder)
    if not bench.pause_service(_may_stop_the_service):
        yield Finding("note", "parts", "Not checked, as the service has them. Its menu has a Sensor test.")
        return
    guide = TerminalGuide(settings.box.shut_by) if flip else None
    yield from part_checks.on_the_header(bench, settings, guide)
    if settings.dice.source == "serial":
        yield from part_checks.tray(bench, settings)
    elif settings.dice.source == "camera":
        yield from part_checks.camera(bench, settings)


def _may_stop_the_service() -> bool:
    if not sys.stdin.isatty():
        return False
    return click.confirm("The service has the pins. Stop it while they are checked?", default=True)
