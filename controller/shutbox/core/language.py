"""Translates words into the box's language.

Outside `speaking`, as in a command or the log, they stay English.
"""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypeVar

K = TypeVar("K")

Language = Literal["en", "de", "fr", "es"]
NAMES: dict[Language, str] = {"en": "English", "de": "Deutsch", "fr": "Français", "es": "Español"}

_spoken = ContextVar[Language]("language", default="en")


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Sets the language for this thread or this request."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def catalogue(language: Language) -> gettext.NullTranslations:
    """Loads a language's compiled translations."""
    if language == "en":
        return gettext.NullTranslations()
    with (files("shutbox") / "locale" / f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def _(words: str) -> str:
    if not words:  # For an empty string, gettext would return the catalogue's header.
        return ""
    return catalogue(_spoken.get()).gettext(words)


def ngettext(one: str, many: str, count: int) -> str:
    """Translates a sentence with a plural, and puts the count in place of {count}."""
    return catalogue(_spoken.get()).ngettext(one, many, abs(count)).replace("{count}", str(count))


def pgettext(context: str, words: str) -> str:
    """Translates English words that have two meanings."""
    return catalogue(_spoken.get()).pgettext(context, words)


def N_(words: str) -> str:  # noqa: N802 - gettext's name
    """Marks words that are translated later, where they are used."""
    return words


def decimal(number: str) -> str:
    """Replaces the point in a number with the current language's decimal separator."""
    return number.replace(".", _("0.5")[1])


def for_pages(language: Language) -> dict[str, object]:
    """Returns every translation, and the plural form for each number up to 199, after which they repeat."""
    found: Any = catalogue(language)
    messages: dict[str, list[str]] = {}
    for key, words in getattr(found, "_catalog", {}).items():  # gettext has no public way to list them
        messages.setdefault(key if isinstance(key, str) else key[0], []).append(words)
    form = getattr(found, "plural", lambda count: int(count != 1))
    return {"language": language, "messages": messages, "forms": [form(count) for count in range(200)]}


class Translated(Mapping[K, str]):
    """Maps keys to words marked with `N_`, and translates each into the current language when read."""

    def __init__(self, marked: dict[K, str]) -> None:
        self._marked = marked

    def __getitem__(self, key: K) -> str:
        return _(self._marked[key])

    def __iter__(self) -> Iterator[K]:
        return iter(self._marked)

    def __len__(self) -> int:
        return len(self._marked)


def spoken() -> Language:
    """Returns the current language of this thread or request."""
    return _spoken.get()


def is_english() -> bool:
    return _spoken.get() == "en"


def shown_name(name: str) -> str:
    """Translates a name that the box gave to a guest. The records keep it in English."""
    word, _space, number = name.partition(" ")
    if word == "Player" and number.isdecimal():
        return _("Player {number}").format(number=number)
    if name == "Visitor":
        return _("Visitor")
    return name
