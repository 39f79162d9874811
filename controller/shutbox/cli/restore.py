from contextlib import ExitStack
from pathlib import Path

import click

from shutbox.cli import exports, options
from shutbox.common.errors import UserError
from shutbox.records.folder import copy_checked


@click.command("restore")
@click.argument("file", type=options.FILE)
@options.config
@options.records
def command(file: Path, config: Path | None, records: Path | None) -> None:
    """Make the backup in FILE the box's records. Any that it had are kept beside them."""
    if not file.exists():
        raise UserError(f"There is no file {file}. Name one that `shutbox backup` made.")
    folder = options.records_folder(config, records)
    with exports.explained(file), ExitStack() as held:
        held.callback(folder.release)
        folder.claim()
        copy_checked(file, folder.to_restore)  # first, so that a bad file changes nothing
        if aside := folder.finish_restoring():
            click.echo(f"The records that were here are kept as {aside}.")
        folder.back_up()
        folder.give_to_its_owner()
    click.echo(f"The records in {folder.directory} are restored.")
