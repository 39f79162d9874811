"""Decodes a stored row into its fact."""

from functools import cache
from types import ModuleType

from msgspec import MsgspecError
from msgspec.json import Decoder

from shutbox.core.facts import common, league, liars, shut
from shutbox.core.facts.common import Fact

# The keys are the values of the records' `game` column.
MODULES = {"shut": shut, "liars": liars, league.GAME: league, "": common}


def decode(game: str, kind: str, details: str) -> Fact | None:
    """Returns the fact, or None if the box could not have written this row."""
    try:
        fact = _decoder(MODULES[game], kind).decode(details)
    except (KeyError, TypeError, MsgspecError, RecursionError):
        return None
    return fact if fact.makes_sense() else None


@cache
def _decoder(module: ModuleType, kind: str) -> Decoder[Fact]:
    """Returns the decoder for one kind of fact. A game's own class outranks a common one of that kind."""
    classes = (each for each in (*vars(common).values(), *vars(module).values()) if isinstance(each, type))
    own_last = sorted(classes, key=lambda each: each.__module__ == module.__name__)
    return Decoder({getattr(each, "kind", None): each for each in own_last}[kind])
