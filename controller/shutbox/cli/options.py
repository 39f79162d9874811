"""Options that several commands take."""

from pathlib import Path

import click

from shutbox.core.errors import UserError
from shutbox.settings.model import Settings
from shutbox.settings.reading import load
from shutbox.storage.folder import SERVICE_HOME, Folder, as_the_service_sees, records_directory

FILE = click.Path(dir_okay=False, path_type=Path)

config = click.option(
    "--config", type=FILE, help="A settings file. `shutbox settings` prints one to start from."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON for a program to read.")
as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
xlsx = click.option("--xlsx", type=FILE, help="Write a workbook for Excel to this file.")
records = click.option(
    "--records",
    type=click.Path(path_type=Path),
    callback=lambda _context, _option, path: _directory(path),
    metavar="DIR",
    help="The records directory, if not the one in the settings.",
)

INSTALLED_SETTINGS = Path("/etc/shutbox.toml")


def _directory(records: Path | None) -> Path | None:
    if records and records.is_file():
        cure = f"To look into a backup, first run `shutbox restore {records} --records NEW_DIR`."
        raise UserError(f"--records takes a directory, and {records} is a file. {cure}")
    return records


def settings_path(config: Path | None) -> Path | None:
    return config or (INSTALLED_SETTINGS if INSTALLED_SETTINGS.exists() else None)


def installed_settings(config: Path | None) -> Settings:
    return load(settings_path(config))


def settings_in_force(config: Path | None) -> Settings:
    """Returns the settings with what the host has chosen on the box's page, such as the tray's area."""
    from shutbox.storage.transfers import preferences_in, present_snapshots  # few commands need it

    settings = installed_settings(config)
    try:
        return preferences_in(present_snapshots(records_folder(config, None))).applied_to(settings)
    except PermissionError:  # without sudo, the parts can still be checked
        return settings


def records_folder(config: Path | None, records: Path | None) -> Folder:
    """Returns the records folder. Where the service is installed, the default is the service's folder."""
    settings = installed_settings(config)
    directory = settings.records.directory
    if records is None and not (config and directory) and SERVICE_HOME.exists():
        records = as_the_service_sees(directory or "")
    return Folder(records or records_directory(settings))


def numbers(option: str, text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").replace("+", " ").split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise UserError(f'{option} cannot be "{text}". Give numbers with commas between them, such as 6,3.')
    return tuple(map(int, words))
