"""Mistakes that a user can put right."""

from collections.abc import Iterable

from shutbox.core.language import _


class UserError(Exception):
    """Its message names the cause and the cure. A command prints it and exits with status 2."""


class MatchInPlayError(UserError):
    def __init__(self) -> None:
        super().__init__(_("A match is being played. Finish it, or end it first."))


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for a misspelling: the nearest right word, and the others."""
    from difflib import get_close_matches  # only a mistake needs it

    known = list(known)
    listing = f"Choose from: {', '.join(known)}."
    nearest = get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    return f'Did you mean "{nearest[0]}"? {listing}' if nearest else listing
