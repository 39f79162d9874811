import json
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from shutbox.cli import exports, options
from shutbox.cli.name_preview import choose_names
from shutbox.cli.tables import table
from shutbox.core.errors import UserError
from shutbox.core.facts.league import GAME, PlayersImported
from shutbox.league.roster import Roster
from shutbox.storage import league, ledger, schema
from shutbox.storage.folder import Folder
from shutbox.storage.tables import COLUMNS, Figures, Tables


@click.command("players")
@options.config
@options.records
@click.option("--import", "listed", type=options.FILE, help="Add the names in this .xlsx, CSV or text file.")
@click.option(
    "--encoding", metavar="NAME", help="The file's encoding, such as macintosh, if its accents look wrong."
)
@click.option(
    "--column", "columns", multiple=True, metavar="HEADING", help="Or its number. Give two to join them."
)
@options.as_json
@options.as_csv
@options.xlsx
def command(
    config: Path | None,
    records: Path | None,
    listed: Path | None,
    encoding: str | None,
    columns: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    xlsx: Path | None,
) -> None:
    """List the roster, or add to it. The box may be running."""
    exports.one_format(as_json, as_csv, xlsx)
    folder = options.records_folder(config, records)
    if (encoding or columns) and not listed:
        raise UserError("--encoding and --column are for a list. Name one with --import FILE.")
    if listed:
        say = partial(click.echo, err=as_json or as_csv)
        say(_import(choose_names(listed, encoding, columns, say), folder))
        if not (as_json or as_csv or xlsx):
            return
    players = _figures(folder)
    rows = [figures.as_row() for figures in players]
    if as_json:
        click.echo(json.dumps([figures.as_json() for figures in players]))
    elif as_csv or xlsx:
        exports.write_sheet(COLUMNS, rows, xlsx)
    elif rows:
        click.echo(table(("Name", "Played", "Won", "Turns", "Shut boxes", "Mean left"), rows))
    else:
        click.echo("The roster is empty. Add to it with `shutbox players --import FILE`.")


def _import(names: list[str], folder: Folder) -> str:
    if is_new := not folder.database.exists():
        Roster().new_among(names)  # first, so that a list that is refused leaves nothing behind
    with exports.explained(folder.database, may_be_new=not folder.backup.exists()):
        folder.create()
        with closing(schema.open_to_write(folder.database)) as connection:
            roster = league.read(connection).roster
            if new := roster.new_among(names):
                ledger.write(connection, [(GAME, PlayersImported(new))], ())
        folder.give_to_its_owner()
    started = f" These are new records, in {folder.directory}." * is_new
    _, known, repeated = roster.sorted_out(names)
    there = f" Already there: {len(known)}." * bool(known)
    there += f" Listed more than once: {', '.join(repeated)}." * bool(repeated)
    return f"Added {len(new)}.{there} The roster has {len(roster.players) + len(new)}.{started}"


def _figures(folder: Folder) -> list[Figures]:
    if not (folder.database.exists() or folder.backup.exists()):
        return []
    with exports.reading(folder.database) as connection:
        tables = Tables(folder.directory)
        while not tables.step(connection):
            pass
        tables.save()
        return [tables.of_player(name) for name in league.read(connection).roster.names]
