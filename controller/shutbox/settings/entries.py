"""Lists the entries of the table in `model.py`, for the code that is derived from it."""

from typing import Annotated, Any, ClassVar, get_args, get_origin, get_type_hints

from msgspec import Struct

from shutbox.core.values import replace
from shutbox.settings.declarations import Key, Option
from shutbox.settings.model import Settings


class Entry(Struct, frozen=True):
    """The type and the declaration of one key, or of one section."""

    kind: Any
    declaration: Key


def _entries_of(table: type) -> dict[str, Entry]:
    hints = get_type_hints(table, include_extras=True)
    return {name: _entry(hint) for name, hint in hints.items() if get_origin(hint) is not ClassVar}


def _entry(hint: Any) -> Entry:
    """Separates a declaration from the type that it annotates. The type keeps any range."""
    if get_origin(hint) is not Annotated or not isinstance(get_args(hint)[-1], Key):
        return Entry(hint, Key())
    kind, *limits, declaration = get_args(hint)
    if limits:
        return Entry(Annotated[kind, *limits], declaration)
    return Entry(kind, declaration)


def _options() -> dict[str, Option]:
    by_path: dict[tuple[str, ...], Entry] = {}
    for section, keys in KEYS.items():
        by_path[(section,)] = SECTIONS[section]
        by_path |= {(section, key): entry for key, entry in keys.items()}
    options = [
        replace(entry.declaration, path=path, kind=entry.kind)
        for path, entry in by_path.items()
        if isinstance(entry.declaration, Option)
    ]
    return {option.id: option for option in sorted(options, key=lambda option: option.place)}


SECTIONS = _entries_of(Settings)
KEYS = {section: _entries_of(entry.kind) for section, entry in SECTIONS.items()}  # by section, then by key
OPTIONS = _options()  # by id, in the order of the menu
