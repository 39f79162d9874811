"""A board's parts and how they are joined, from which its schematic and its layout are both made."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

GROUND, SUPPLY = "GND", "+3V3"


@dataclass(frozen=True)
class Component:
    """Something that can be ordered. The symbol and footprint are KiCad's own."""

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
    """One use of a component. A pin that is not in `nets` is left open."""

    reference: str
    component: Component
    nets: Mapping[int, str]
    fitted: bool = True  # by the board maker

    @property
    def id(self) -> str:
        """What KiCad pairs a symbol with its footprint by."""
        return stable_id(self.reference)


@dataclass(frozen=True)
class Circuit:
    name: str
    title: str
    blocks: Mapping[str, Sequence[Part]]  # by the heading that each has in the schematic

    @property
    def parts(self) -> list[Part]:
        return [part for block in self.blocks.values() for part in block]


def in_order(*nets: str) -> dict[int, str]:
    return dict(enumerate(nets, 1))


def stable_id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
