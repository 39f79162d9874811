"""Turns a value from the file into the type that its setting declares."""

import json
import unicodedata
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from shutbox.core.errors import UserError, suggest


def plain(word: str) -> str:
    """Returns a key or a choice in lower case, with underscores between its words."""
    return word.strip().lower().replace("-", "_").replace(" ", "_")


def convert(value: object, kind: Any, name: str) -> Any:
    """Returns a value from TOML as the type `kind`, or raises a UserError about the setting `name`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return convert(value, _fitting(value, arguments), name)
    if origin is tuple:
        if not isinstance(value, list):
            items = [item.strip() for item in value.split(",")] if isinstance(value, str) else [value]
            listed = ", ".join(map(_shown, items))
            raise UserError(f"{name} must be a list. Put it in square brackets: [{listed}].")
        return tuple(convert(item, arguments[0], name) for item in value)
    if origin is dict:
        if not isinstance(value, dict):
            raise UserError(f"{name} must be a table, such as {{ Maya = [8, 9] }}.")
        return {key.strip(): convert(item, arguments[1], name) for key, item in value.items()}
    if origin is Literal:
        return _choice(value, arguments, name)
    if origin is Annotated:
        return _whole_number(value, arguments[1], name, *arguments[2:])
    if kind is bool:
        return _choice(value, (True, False), name)
    if not isinstance(value, str):
        shown = "" if name.endswith(("password", "url")) else f': "{value}"'
        raise UserError(f"{name} must be text. Put it in quotes{shown}.")
    if control := next((letter for letter in value.strip() if unicodedata.category(letter) == "Cc"), None):
        cure = "Take it out. If it comes from a backslash, put the text in 'single quotes'."
        raise UserError(f"{name} holds the control character U+{ord(control):04X}. {cure}")
    return value.strip()


def _fitting(value: object, kinds: tuple[Any, ...]) -> Any:
    kinds = tuple(kind for kind in kinds if kind is not NoneType)
    return next((kind for kind in kinds if (get_origin(kind) is tuple) == isinstance(value, list)), kinds[0])


def _choice(value: object, choices: tuple[object, ...], name: str) -> object:
    for choice in choices:
        if plain(str(choice)) == plain(str(value)):
            return choice
    raise UserError(
        f"{name} cannot be {_shown(value)}. {suggest(str(value)[:60], (str(c).lower() for c in choices))}"
    )


def _whole_number(
    value: object, allowed: range, name: str, cure_for: Callable[[object], str] | None = None
) -> int:
    """Returns a number that is in range. `cure_for` explains one that was written in another convention."""
    number = value
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        number = int(value)
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if type(number) is not int or number not in allowed:
        cure = (cure_for and cure_for(number)) or f"Give a whole number from {allowed[0]} to {allowed[-1]}."
        raise UserError(f"{name} cannot be {_shown(value)}. {cure}")
    return number


def _shown(value: object) -> str:
    shown = json.dumps(value, default=str, ensure_ascii=False)
    return shown if len(shown) <= 60 else f"{shown[:60]}..."
