"""One look at every input."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from shutbox.core.events import Button
from shutbox.rules.house import Tiles


class RowTrouble(StrEnum):
    """Why a row has no reading that can be trusted. Each value follows the row's name in its fault."""

    UNPLUGGED = "is unplugged"
    SHORTED = "has a short"
    HUNG = "is not answering"


RowReading: TypeAlias = Tiles | RowTrouble  # the tiles that are shut


class Reading(NamedTuple):
    shut: tuple[RowReading, ...]  # for each row
    buttons: frozenset[Button]  # those that are down
