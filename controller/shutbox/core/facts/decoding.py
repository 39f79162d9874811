"""Decodes a stored row into its fact."""

from functools import cache
from types import ModuleType

from msgspec import MsgspecError
from msgspec.json import Decoder

from shutbox.core.facts import common
from shutbox.core.facts.common import Fact


def decode(module: ModuleType, kind: str, details: str) -> Fact | None:
    """Returns the fact, whose class is in `module` or is a common one, or None if the row is not valid."""
    try:
        fact = _decoder(module, kind).decode(details)
    except (KeyError, TypeError, MsgspecError, RecursionError):
        return None
    return fact if fact.makes_sense() else None


@cache
def _decoder(module: ModuleType, kind: str) -> Decoder[Fact]:
    """Returns the decoder for one kind of fact. A game's own class outranks a common one of that kind."""
    classes = (each for each in (*vars(common).values(), *vars(module).values()) if isinstance(each, type))
    own_last = sorted(classes, key=lambda each: each.__module__ == module.__name__)
    return Decoder({getattr(each, "kind", None): each for each in own_last}[kind])
