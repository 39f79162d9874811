"""Mistakes that a user can put right."""

from collections.abc import Iterable

from shutbox.core.language import _


class UserError(Exception):
    """An error whose message names the cause and the cure. A command prints it and exits with status 2."""


class OutOfDateError(UserError):
    """The thing that a command refers to has changed since the menu or the page was drawn."""

    def __init__(self) -> None:
        super().__init__(_("That has changed in the meantime, so nothing was done. Look again."))


class MatchInPlayError(UserError):
    """The command can be obeyed only between matches."""

    def __init__(self) -> None:
        super().__init__(_("A match is being played. Finish it, or end it first."))


class NotSavingError(UserError):
    """The command cannot be obeyed while the SD card takes nothing more."""

    def __init__(self) -> None:
        super().__init__(_("The records are not saving, so nothing was done. See Faults."))


class WithdrawnError(UserError):
    """A phone has cancelled its request before anyone at the box agreed to it."""

    def __init__(self) -> None:
        super().__init__(_("That was cancelled, so nothing was changed."))


def suggest(word: str, known: Iterable[str]) -> str:
    """Returns the cure for a misspelling: the nearest known word, and a list of them all."""
    from difflib import get_close_matches  # only a mistake needs it

    known = list(known)
    listing = f"Choose from: {', '.join(known)}."
    nearest = get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    return f'Did you mean "{nearest[0]}"? {listing}' if nearest else listing
