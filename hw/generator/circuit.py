"""Describes a board's parts and their connections, from which its schematic and layout are both made."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

GROUND, SUPPLY = "GND", "+3V3"


@dataclass(frozen=True)
class Component:
    """Describes something that can be ordered. The symbol and footprint are KiCad's own."""

    value: str
    symbol: str
    footprint: str
    maker: str = ""
    part_number: str = ""
    lcsc: str = ""  # JLCPCB's number for it, if one was found
    turn: int = 0  # the degrees that JLCPCB needs added to KiCad's rotation
    to_its_middle: float = 0  # mm along the footprint's x, where KiCad's origin is its first pin


@dataclass(frozen=True)
class Part:
    """Describes one use of a component. A pin that is not in `nets` is left open."""

    reference: str
    component: Component
    nets: Mapping[int, str]
    fitted: bool = True  # The board's maker solders it on.

    @property
    def id(self) -> str:
        """Returns the id by which KiCad pairs this part's symbol with its footprint."""
        return stable_id(self.reference)


@dataclass(frozen=True)
class Circuit:
    """Holds all the parts of one board, grouped as its schematic shows them."""

    name: str
    title: str
    blocks: Mapping[str, Sequence[Part]]  # by the heading that each has in the schematic

    @property
    def parts(self) -> list[Part]:
        return [part for block in self.blocks.values() for part in block]


def in_order(*nets: str) -> dict[int, str]:
    """Gives the nets to pins 1, 2, 3 and so on."""
    return dict(enumerate(nets, 1))


def stable_id(name: str) -> str:
    """Returns a UUID that depends only on the name, so that generated files do not change needlessly."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
