"""Combines the settings file with the options that were chosen on the box."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import ValidationError, to_builtins

from shutbox.core.values import replace
from shutbox.settings.declarations import Option
from shutbox.settings.entries import OPTIONS
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Choice, Choices


def settings_in_force(in_file: Settings, choices: Choices) -> Settings:
    """Returns the settings that the box runs on. The box and every command get them from here."""
    settings = in_file
    for option, value in chosen_values(still_standing(choices, in_file)):
        settings = option.applied(settings, value)
    return settings


def still_standing(choices: Choices, in_file: Settings) -> Choices:
    """Returns the choices whose keys have not been edited in the file since they were made.

    The box stores the result at each start, so that editing a key back does not revive a choice.
    """
    standing = {}
    for id, choice in choices.items():
        if id in OPTIONS:
            fingerprint = _fingerprint(OPTIONS[id], in_file)
            if choice.in_file in (None, fingerprint):
                standing[id] = replace(choice, in_file=fingerprint)
    return standing


def with_choice(choices: Choices, option: Option, value: Any, in_file: Settings) -> Choices:
    """Returns the choices with a new value for one option."""
    return choices | {option.id: Choice(to_builtins(value), _fingerprint(option, in_file))}


def without_secrets(choices: Choices) -> Choices:
    """Returns the choices as a backup that leaves the box may hold them."""
    return {
        option.id: replace(choices[option.id], value=to_builtins(option.without_secrets(value)))
        for option, value in chosen_values(choices)
    }


def chosen_values(choices: Choices) -> Iterator[tuple[Option, Any]]:
    """Yields each option that has a choice, with its value. It leaves out a value that is not possible."""
    for option in OPTIONS.values():
        if option.id in choices:
            with suppress(ValidationError):
                yield option, option.decoded(choices[option.id].value)


def _fingerprint(option: Option, settings: Settings) -> str:
    return option.fingerprint(option.written_in(settings))
