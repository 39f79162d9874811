"""The `shutbox restore` command."""

import sqlite3
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from shutbox.cli import exports, options
from shutbox.core.errors import UserError
from shutbox.core.folders import cure_for_writing
from shutbox.storage import schema, transfers
from shutbox.storage.folder import Folder


@click.command("restore")
@click.argument("file", type=options.FILE)
@options.config
@options.records
def command(file: Path, config: Path | None, records: Path | None) -> None:
    """Make the backup in FILE the box's records. Any that it had are kept beside them."""
    if not file.exists():
        raise UserError(f"There is no file {file}. Name one that `shutbox backup` made.")
    with exports.explained(file):
        schema.open_as_stored(file).close()  # so that a file which cannot be opened changes nothing
    folder = options.records_folder(config, records)
    with exports.explained(file), ExitStack() as cleanup:
        cleanup.callback(folder.release)
        _stage(file, folder, cleanup)
        if aside := folder.finish_restoring():
            click.echo(f"The records that were here are kept as {aside}.")
        with suppress(sqlite3.Error, OSError):  # the box makes its own as soon as there is room
            folder.back_up()
    click.echo(f"The records in {folder.directory} are restored.")


def _stage(file: Path, folder: Folder, cleanup: ExitStack) -> None:
    """Does everything that needs room on the card, before any record is replaced."""
    ready = folder.directory / "to-restore.part"
    try:
        folder.claim()
        cleanup.callback(folder.give_to_its_owner)
        cleanup.callback(ready.unlink, missing_ok=True)
        ready.unlink(missing_ok=True)
        snapshots = transfers.copy_facts(file, ready)
        present = transfers.present_snapshots(folder)
        transfers.finish_copy(ready, (), transfers.with_the_lock_in_force(snapshots, present))
        folder.give_to_its_owner()
        transfers.stage(ready, folder)
    except (sqlite3.Error, OSError) as error:
        if schema.is_damage(error):
            raise
        cure = cure_for_writing(folder.directory)
        raise UserError(f"The backup cannot be copied in ({error}). Nothing was changed. {cure}") from None
