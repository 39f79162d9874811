"""Writes a circuit as a KiCad schematic: a block for each job, with a label or power symbol on each pin."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hw.generator import kicad
from hw.generator.circuit import GROUND, SUPPLY, Circuit, Part, stable_id

GRID = 2.54
MARGIN, PAGE_WIDTH = 7 * GRID, 575  # on A2
PROPERTIES = re.compile(r"(^\t\t\(property .*?^\t\t\)\n)+", re.DOTALL | re.MULTILINE)
FONT = "(font (size 1.27 1.27))"


@dataclass(frozen=True)
class Pin:
    """Locates a pin on its symbol."""

    number: int
    x: float
    y: float  # downwards, as on the sheet
    outwards: int  # in degrees, anticlockwise from the right


@dataclass(frozen=True)
class Symbol:
    """Holds a library symbol's source text, and its pins."""

    text: str
    pins: tuple[Pin, ...]

    def reach(self, direction: int) -> float:
        """Returns how far the symbol and its labels extend in a direction, rounded up to the grid."""
        dx, dy = _unit(direction)
        room = 5 if dx else 2.5
        reaches = (
            pin.x * dx + pin.y * dy + (room * GRID if pin.outwards == direction else 0) for pin in self.pins
        )
        return GRID * math.ceil(max([2 * GRID, *reaches]) / GRID)


@cache
def symbol(name: str) -> Symbol:
    """Loads a symbol from KiCad's library as a schematic embeds it, with the drawing of any parent symbol."""
    library, short = name.split(":")
    text = (kicad.SYMBOLS / f"{library}.kicad_sym").read_text()
    text = re.findall(rf'^\t\(symbol "{re.escape(short)}".*?^\t\)', text, re.DOTALL | re.MULTILINE)[0]
    if parent := re.search(r'\(extends "(.*?)"', text):
        drawn, own = symbol(f"{library}:{parent[1]}"), next(PROPERTIES.finditer(text))[0]
        return Symbol(PROPERTIES.sub(lambda _: own, drawn.text.replace(parent[1], short), 1), drawn.pins)
    found = re.findall(r'\(pin \w+ \w+\s+\(at (\S+) (\S+) (\d+)\).*?\(number "(\d+)"', text, re.DOTALL)
    pins = (Pin(int(number), float(x), -float(y), (int(angle) + 180) % 360) for x, y, angle, number in found)
    return Symbol(text.replace(f'"{short}"', f'"{name}"', 1), tuple(pins))


class Sheet:
    """Collects the items of a schematic, and writes them in KiCad's format."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._items: list[str] = []
        self._symbols: set[str] = set()

    def block(self, heading: str, parts: Sequence[Part], left: float, top: float) -> None:
        """Draws parts side by side, in a frame with a heading."""
        width, height = _block_size(heading, parts)
        corners = (left, top), (left + width, top), (left + width, top + height), (left, top + height)
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            self._items.append(f"(polyline (pts (xy {_at(*start)}) (xy {_at(*end)})))")
        at = _at(left + 1.5, top + 3.5)
        self._items.append(
            f'(text "{heading}" (at {at} 0) (effects (font (size 1.6 1.6)) (justify left bottom)))'
        )
        y = top + 5 * GRID + max(symbol(part.component.symbol).reach(90) for part in parts)
        for part in parts:
            drawn = symbol(part.component.symbol)
            self._part(part, left + drawn.reach(180), y)
            left += _width(drawn)

    def power_flags(self, nets: Sequence[str], x: float, y: float) -> None:
        """Adds the flags that tell KiCad's electrical check that these nets are fed from off the sheet."""
        for place, net in enumerate(nets):
            at = x + 6 * GRID * place, y
            flag_angle, outwards = (180, 90) if net == SUPPLY else (0, 270)
            self._virtual("power:PWR_FLAG", *at, flag_angle, at)
            self._net(net, *at, outwards)

    def text(self) -> str:
        title = self._circuit.title
        return "\n".join(
            [
                f'(kicad_sch (version 20250114) (generator "shutbox") (uuid {stable_id(title)}) (paper "A2")',
                f'(title_block (title "{title}") (comment 1 "Made by hw/generator. Not yet built."))',
                "(lib_symbols",
                *(symbol(name).text for name in sorted(self._symbols)),
                ")",
                *self._items,
                '(sheet_instances (path "/" (page "1"))))\n',
            ]
        )

    def _part(self, part: Part, x: float, y: float) -> None:
        component, pins = part.component, symbol(part.component.symbol).pins
        at = _name_place(pins, x, y)
        fields = {"Reference": part.reference, "Value": component.value, "Footprint": component.footprint}
        fields |= {"Manufacturer": component.maker, "MPN": component.part_number, "LCSC": component.lcsc}
        self._symbol(
            component.symbol,
            part.id,
            f"{_at(x, y)} 0",
            fields,
            {"Reference": at, "Value": (at[0], at[1] + 2)},
            f"(in_bom {'yes' if pins else 'no'}) (dnp {'no' if part.fitted else 'yes'})",
        )
        for pin in pins:
            start = x + pin.x, y + pin.y
            if pin.number not in part.nets:
                self._items.append(f"(no_connect (at {_at(*start)}))")
            else:
                self._net(part.nets[pin.number], *start, pin.outwards)

    def _net(self, net: str, x: float, y: float, outwards: int) -> None:
        dx, dy = _unit(outwards)
        end = x + dx * GRID / 2, y + dy * GRID / 2
        self._items.append(f"(wire (pts (xy {_at(x, y)}) (xy {_at(*end)})))")
        if net in (GROUND, SUPPLY):
            name_at = end[0] + dx * 5.5, end[1] + dy * 3.8
            self._virtual(f"power:{net}", *end, (outwards - (270 if net == GROUND else 90)) % 360, name_at)
        else:
            angle = outwards if dx else 0
            side = "right" if angle else "left"
            effects = f"(effects {FONT} (justify {side}))"
            self._items.append(f'(global_label "{net}" (shape passive) (at {_at(*end)} {angle}) {effects})')

    def _virtual(self, name: str, x: float, y: float, angle: int, name_at: tuple[float, float]) -> None:
        reference = f"#PWR{len(self._items):04}"
        fields = {"Reference": reference, "Value": name.removeprefix("power:"), "Footprint": ""}
        shown = {"Value": name_at} if name == f"power:{SUPPLY}" else {}
        self._symbol(name, stable_id(reference), f"{_at(x, y)} {angle}", fields, shown, "(in_bom no)")

    def _symbol(
        self,
        name: str,
        id: str,
        at: str,
        fields: dict[str, str],
        shown: dict[str, tuple[float, float]],
        flags: str,
    ) -> None:
        self._symbols.add(name)
        real = not name.startswith("power:")
        upright = 90 if at.endswith(("90", "270")) else 0
        self._items.append(f'(symbol (lib_id "{name}") (at {at}) (unit 1) {flags} (on_board yes) (uuid {id})')
        for field, value in fields.items():
            effects = FONT
            if real:
                effects += " (justify left)"
            if field not in shown:
                effects += " (hide yes)"
            place = f"{_at(*shown.get(field, (0, 0)))} {upright}"
            self._items.append(f'  (property "{field}" "{value}" (at {place}) (effects {effects}))')
        instance = f'(path "/{stable_id(self._circuit.title)}" (reference "{fields["Reference"]}") (unit 1))'
        self._items.append(f'  (instances (project "{self._circuit.name}" {instance})))')


def write(circuit: Circuit, path: Path) -> None:
    sheet = Sheet(circuit)
    left, top, bottom = MARGIN, MARGIN, MARGIN
    for heading, parts in circuit.blocks.items():
        width, height = _block_size(heading, parts)
        if left + width > PAGE_WIDTH:
            left, top = MARGIN, bottom
        sheet.block(heading, parts, left, top)
        left, bottom = left + width + GRID, max(bottom, top + height + GRID)
    sheet.power_flags((SUPPLY, GROUND), 2 * MARGIN, bottom + 3 * GRID)
    path.write_text(sheet.text())


def _block_size(heading: str, parts: Sequence[Part]) -> tuple[float, float]:
    symbols = [symbol(part.component.symbol) for part in parts]
    width = max(sum(map(_width, symbols)), GRID * math.ceil(len(heading) * 0.56 + 1))
    return width, 5 * GRID + sum(max(drawn.reach(way) for drawn in symbols) for way in (90, 270))


def _width(drawn: Symbol) -> float:
    return drawn.reach(180) + max(drawn.reach(0), 6 * GRID)


def _name_place(pins: Sequence[Pin], x: float, y: float) -> tuple[float, float]:
    """Returns where to write a part's name: beside a part that stands upright, and otherwise above it."""
    if all(pin.outwards in (90, 270) for pin in pins):
        return x + 2.2, y - 1
    if {pin.outwards for pin in pins} == {90, 180, 270}:  # a transistor
        return x + 5, y - 1
    top = min(pins, key=lambda pin: pin.y)
    if top.outwards == 90:
        return x + max(pin.x for pin in pins if pin.outwards == 90) + 3, y + top.y - 0.5
    return x - 4, y + top.y - 6


def _unit(direction: int) -> tuple[int, int]:
    return {0: (1, 0), 90: (0, -1), 180: (-1, 0), 270: (0, 1)}[direction]


def _at(x: float, y: float) -> str:
    return f"{round(x, 3):g} {round(y, 3):g}"
