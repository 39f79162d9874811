"""The `shutbox backup` command."""

from pathlib import Path

import click

from shutbox.cli import exports, options
from shutbox.core.errors import UserError
from shutbox.core.folders import give_to_the_sudo_user
from shutbox.storage.folder import copy_checked


@click.command("backup")
@click.argument("file", type=options.FILE)
@options.config
@options.records
def command(file: Path, config: Path | None, records: Path | None) -> None:
    """Copy the records to a new FILE. The box may be running."""
    database = options.records_folder(config, records).database
    if file.exists() or not file.parent.is_dir():
        raise UserError(
            f"{file} {'is there already' if file.exists() else 'is in no folder'}. Choose another name."
        )
    with exports.explained(database):
        copy_checked(database, file)
    give_to_the_sudo_user(file)
    click.echo(f"The records are in {file}. On a new card, run `shutbox restore {file.name}`.")
