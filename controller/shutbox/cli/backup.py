"""The `shutbox backup` command."""

from pathlib import Path

import click

from shutbox.cli import exports, options
from shutbox.core.errors import UserError
from shutbox.core.files import read_text
from shutbox.core.folders import give_to_the_sudo_user
from shutbox.core.system import SystemState
from shutbox.storage.box_details import BoxDetails, write_details
from shutbox.storage.folder import copy_checked
from shutbox.system.client import Helper


@click.command("backup")
@click.argument("file", type=options.FILE)
@options.config
@options.records
def command(file: Path, config: Path | None, records: Path | None) -> None:
    """Copy the records and the settings to a new FILE. The box may be running."""
    database = options.records_folder(config, records).database
    if file.exists() or not file.parent.is_dir():
        raise UserError(
            f"{file} {'is there already' if file.exists() else 'is in no folder'}. Choose another name."
        )
    path, system = options.settings_path(config), Helper().state() or SystemState()
    details = BoxDetails(
        read_text(path) if path else "", system.name, system.wifi.country if system.wifi else ""
    )
    with exports.explained(database):
        copy_checked(database, file)
        write_details(file, details)
    give_to_the_sudo_user(file)
    click.echo(f"The backup is in {file}. On a new card, run `shutbox restore {file.name} --with-settings`.")
