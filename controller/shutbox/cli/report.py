"""The `shutbox report` command."""

import logging
import platform
import re
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import click

from shutbox.cli import options
from shutbox.cli.checks import system as system_checks
from shutbox.cli.settings import listed
from shutbox.core.errors import UserError
from shutbox.core.files import read_text, replacing
from shutbox.core.folders import give_to_the_sudo_user
from shutbox.core.system import SystemState
from shutbox.core.values import replace
from shutbox.core.version import version
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.factory import pi_model
from shutbox.settings.choices import settings_in_force
from shutbox.settings.entries import KEYS
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Preferences
from shutbox.settings.reading import parse, salvage
from shutbox.storage import schema
from shutbox.storage.folder import SERVICE_HOME, Folder, as_the_service_sees, records_directory
from shutbox.system.client import Helper
from shutbox.system.computer import Computer
from shutbox.system.journal import recent_log
from shutbox.system.requests import ReadLog

LIBRARIES = ("aiohttp", "gpiozero", "lgpio", "luma.oled", "msgspec", "numpy", "picamera2", "pillow")
# A mistake in the settings is quoted in the log, and may hold a name that the records have never seen.
ABOUT_THE_SETTINGS = re.compile(r"\.toml: .*|\[match\] .*")
QUOTED = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'""")


@click.command("report")
@click.argument("file", type=options.FILE)
@options.config
@options.records
def command(file: Path, config: Path | None, records: Path | None) -> None:
    """Write a zip FILE for whoever helps you. It holds no names, codes or passwords."""
    logging.disable()
    if file.suffix.lower() != ".zip":
        raise UserError(f"The report is a zip file, so end the name {file} in .zip.")
    in_file, mistake = _settings(options.settings_path(config))
    if not (records or config) and SERVICE_HOME.exists():
        records = as_the_service_sees(in_file.records.directory or "")
    folder, system = Folder(records or records_directory(in_file)), Helper().state() or SystemState()
    preferences = options.stored_preferences(folder)
    settings = settings_in_force(in_file, preferences.choices)
    findings = system_checks.everything(Bench(), settings, folder)
    parts = {
        "version.txt": _versions(system),
        "settings.txt": f"{mistake}\n{listed(_anonymous(settings))}".strip(),
        "doctor.txt": "\n".join(f"{each.grade:5} {each.part:9} {each.text}" for each in findings),
        "log.txt": _log(),
    }
    names = [*_private_words(in_file), *_private_words(settings), *_names(folder, preferences, system)]
    try:
        with replacing(file) as unfinished, zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED) as report:
            for name, text in parts.items():
                report.writestr(name, without(names, text) + "\n")
    except OSError as error:
        raise UserError(f"{file} cannot be written ({error.strerror}). Name another file.") from None
    give_to_the_sudo_user(file)
    click.echo(f"The report is in {file}.")


def without(names: Iterable[str], text: str) -> str:
    """Returns the text with each name hidden, and with anything that it quotes from the settings."""
    text = ABOUT_THE_SETTINGS.sub(lambda line: QUOTED.sub("[hidden]", line[0]), text)
    words = {name for name in names if re.search(r"[^\W\d]", name) and name.lower() != "shutbox"}
    if not words:
        return text
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", "[name]", text, flags=re.IGNORECASE)


def _anonymous(settings: Settings) -> Settings:
    """Returns the settings with a question mark in place of each name of a person, an account or the box."""
    settings = replace(settings, mqtt=settings.mqtt.public(), wled=settings.wled.public())
    for section, key, value in _private_values(settings):
        hidden = "?" if isinstance(value, str) else ("?",) * len(value)
        settings = replace(settings, **{section: replace(getattr(settings, section), **{key: hidden})})
    return settings


def _private_values(settings: Settings) -> Iterator[tuple[str, str, Any]]:
    """Yields the section, the key and the value of each private setting that has a value."""
    for section, keys in KEYS.items():
        for key, entry in keys.items():
            value = getattr(getattr(settings, section), key)
            if value and entry.declaration.is_private:
                yield section, key, value


def _private_words(settings: Settings) -> Iterator[str]:
    settings = replace(settings, mqtt=settings.mqtt.public(), wled=settings.wled.public())
    for _section, _key, value in _private_values(settings):
        if isinstance(value, str):
            yield value
        else:
            yield from value


def _settings(path: Path | None) -> tuple[Settings, str]:
    """Returns as much of the settings as can be read, and any mistake in them."""
    text = ""
    try:
        text = read_text(path) if path else ""
        return parse(text, Path("settings.toml")), ""
    except UserError as error:
        return salvage(text), str(error)


def _versions(system: SystemState) -> str:
    installed = {
        each.name.lower(): each.version for each in reversed([*metadata.distributions()]) if each.name
    }
    wifi = system.wifi
    return "\n".join(
        [
            f"shutbox {version()}",
            f"Python {platform.python_version()} on {platform.platform()}",
            pi_model() or "This is not a Raspberry Pi",
            *(f"{library} {installed.get(library, 'is not installed')}" for library in LIBRARIES),
            f"Wi-Fi: {wifi.mode}, problem {wifi.problem}, country {wifi.country}"
            if wifi
            else "Wi-Fi is not managed",
            f"USB sticks: {len(system.sticks)}",
            f"Takes updates: {system.takes_updates}. Latest: {system.update}",
        ]
    )


def _log() -> str:
    """Asks the system helper, since the game's user may not read the journal."""
    with suppress(UserError):
        return Helper().call(ReadLog()) if Helper().state() else _own_log()
    return _own_log()


def _own_log() -> str:
    try:
        return recent_log(Computer())
    except OSError as error:
        return f"The journal cannot be read ({error})."


def _names(folder: Folder, preferences: Preferences, system: SystemState) -> list[str]:
    """Returns the names of the players, the phones, the USB sticks and the networks."""
    names = [phone.name for phone in preferences.phones] + [stick.label for stick in system.sticks]
    if wifi := system.wifi:
        names += [wifi.network, wifi.problem_network, wifi.hotspot_password]
    for path in (folder.database, folder.backup):
        with suppress(sqlite3.Error, OSError), closing(schema.open_to_read(path)) as connection:
            names += [name for (name,) in connection.execute("SELECT name FROM players")]
    return names
