"""Changes a settings file, and keeps its comments and everything else in it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import tomlkit
from msgspec.structs import asdict

from shutbox.core.errors import UserError
from shutbox.core.files import read_text, write_private_text
from shutbox.settings.connections import without_what_looks_like_a_password
from shutbox.settings.example import example
from shutbox.settings.model import Settings
from shutbox.settings.reading import changed, lower_keywords, parse_toml, salvage
from shutbox.settings.values import plain

Changes: TypeAlias = Mapping[str, Mapping[str, Any]]  # by section, and then by key

SERVICE_GROUP = "shutbox"


def update(path: Path, changes: Changes) -> None:
    """Changes some keys in a file. A key that is given None is removed."""
    _save(path, edited(read_text(path) if path.exists() else example(), changes))


def edited(text: str, changes: Changes) -> str:
    """Returns the text with some keys changed. It raises a UserError if the result could not be read back."""
    parse_toml(text)  # its errors name the cure, and tomlkit's do not
    document: Any = tomlkit.parse(lower_keywords(text))
    for section, keys in changes.items():
        if _as_spelt(section, document) not in document and all(value is None for value in keys.values()):
            continue
        table = document.setdefault(_as_spelt(section, document), tomlkit.table())
        for key, value in keys.items():
            if value is None:
                table.pop(_as_spelt(key, table), None)
            else:
                table[_as_spelt(key, table)] = value
    text = tomlkit.dumps(document)
    changed(Settings(), parse_toml(text))
    return text


def without_passwords(text: str) -> str:
    """Returns a settings file with no password in it, however that was spelt or escaped."""
    with suppress(UserError):
        settings = changed(Settings(), parse_toml(text))
        for section, connection in {"mqtt": settings.mqtt, "wled": settings.wled}.items():
            if connection.split().password or "@" in connection.url:
                public = connection.public()
                keys = {"url": public.url, "username": public.username or None, "password": None}
                text = edited(text, {section: keys})
    return without_what_looks_like_a_password(text)


def restore_settings(path: Path, text: str) -> Path | None:
    """Replaces a settings file, and returns where the old one is kept.

    The folders stay as the old file names them, since the new text's may not exist on this card.
    """
    old = read_text(path) if path.exists() else None
    ours, theirs = salvage(old or ""), changed(Settings(), parse_toml(text))
    if (ours.records, ours.camera.keep_unsure) != (theirs.records, theirs.camera.keep_unsure):
        folders = {"records": asdict(ours.records), "camera": {"keep_unsure": ours.camera.keep_unsure}}
        text = edited(text, folders)
    aside = path.with_name(f"{path.name}.old")
    if old is not None and old != text:
        _save(aside, old, group=None)
    _save(path, text)
    return aside if old not in (None, text) else None


def _save(path: Path, text: str, group: str | None = SERVICE_GROUP) -> None:
    """Writes settings privately, because they may hold a password now or after any edit."""
    try:
        write_private_text(path, text, group)
    except OSError as error:
        # Only a terminal is refused permission. Other errors reach the display, so they omit the passwords.
        is_refused = isinstance(error, PermissionError)
        cure = f"Use sudo, or save this yourself:\n{text}" if is_refused else "Check its folder and the card."
        raise UserError(f"{path} cannot be written ({error.strerror}). {cure}") from None


def _as_spelt(name: str, table: Mapping[str, Any]) -> str:
    return next((spelling for spelling in table if plain(spelling) == plain(name)), plain(name))
