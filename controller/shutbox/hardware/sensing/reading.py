"""One reading of every input."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from shutbox.core.events import Button
from shutbox.rules.house import Tiles


class RowTrouble(StrEnum):
    """The reason why a row has no reading that can be trusted."""

    UNPLUGGED = "is unplugged"
    SHORTED = "has a short"
    HUNG = "is not answering"


RowReading: TypeAlias = Tiles | RowTrouble  # the tiles that are shut


class Reading(NamedTuple):
    """The shut tiles of each row, and the buttons that are down."""

    shut: tuple[RowReading, ...]  # for each row
    buttons: frozenset[Button]  # those that are down
