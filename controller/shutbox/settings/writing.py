"""Changes a settings file, and keeps its comments and everything else in it."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit

from shutbox.core.errors import UserError
from shutbox.core.files import read_text, write_text
from shutbox.settings.model import Settings
from shutbox.settings.reading import changed, lower_keywords, parse_toml
from shutbox.settings.values import plain


def update(path: Path, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """A key that is given None is removed."""
    text = (
        read_text(path) if path.exists() else (files("shutbox.settings") / "example.toml").read_text("utf-8")
    )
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
    changed(Settings(), parse_toml(text))  # never write what could not be read back
    try:
        write_text(path, text)
    except OSError as error:
        raise UserError(
            f"{path} cannot be written ({error.strerror}). Use sudo, or save this yourself:\n{text}"
        ) from None


def _as_spelt(name: str, table: Mapping[str, Any]) -> str:
    return next((spelling for spelling in table if plain(spelling) == plain(name)), plain(name))
