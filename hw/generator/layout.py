"""Places a circuit's parts and tracks on a two-layer KiCad board. Lengths are mm, with y downwards."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import pcbnew

from hw.generator import kicad
from hw.generator.circuit import GROUND, SUPPLY, Circuit

Point: TypeAlias = tuple[float, float]

PAGE_MARGIN = 15
# These are wider than the least that the usual board makers offer at their lowest price.
TRACK, POWER_TRACK, CLEARANCE, EDGE_CLEARANCE = 0.2, 0.4, 0.15, 0.3
VIA, VIA_DRILL = 0.6, 0.3


class Layout:
    """Builds one board. Parts go on the front unless `back` is given, and ground is poured on both sides."""

    def __init__(self, circuit: Circuit, path: Path) -> None:
        pcbnew.KIID.SeedGenerator(1)  # the same design then gives the same file
        self._path, self._parts = path, {part.reference: part for part in circuit.parts}
        self._board = pcbnew.NewBoard(str(path))
        self._nets: dict[str, Any] = {}
        self._pins = kicad.nets_of(path.with_suffix(".kicad_sch"))
        for name in sorted({*self._pins.values()}):
            self._nets[name] = pcbnew.NETINFO_ITEM(self._board, name)
            self._board.Add(self._nets[name])
        rules = self._board.GetDesignSettings()
        rules.m_MinClearance, rules.m_CopperEdgeClearance = _size(CLEARANCE), _size(EDGE_CLEARANCE)
        usual = rules.m_NetSettings.GetDefaultNetclass()
        usual.SetClearance(_size(CLEARANCE))
        usual.SetTrackWidth(_size(TRACK))

    def place(self, reference: str, at: Point, angle: int = 0, back: bool = False) -> None:
        """Puts a part's footprint on the board, and gives its pads their nets."""
        part = self._parts[reference]
        library, name = part.component.footprint.split(":")
        footprint = pcbnew.FootprintLoad(str(kicad.FOOTPRINTS / f"{library}.pretty"), name)
        self._board.Add(footprint)
        footprint.SetFPID(pcbnew.LIB_ID(library, name))
        footprint.SetPath(pcbnew.KIID_PATH(f"/{part.id}"))
        footprint.SetReference(reference)
        footprint.SetValue(part.component.value)
        footprint.Reference().SetVisible(False)  # the labels need the room
        footprint.SetPosition(_point(at))
        footprint.SetDNP(not part.fitted)
        if back:
            footprint.Flip(_point(at), pcbnew.FLIP_DIRECTION_TOP_BOTTOM)
        footprint.SetOrientationDegrees(angle)
        for pad in footprint.Pads():
            if net := self._pins.get((reference, pad.GetNumber())):
                pad.SetNet(self._nets[net])
        if part.fitted and part.reference[0] not in "RCF":  # Resistors, capacitors and fuses fit either way.
            self._mark_pin_1(footprint.FindPadByNumber("1").GetPosition())

    def keep_off_the_pour(self, reference: str) -> None:
        """Leaves a part's ground pad to be joined by a track alone."""
        self._board.FindFootprintByReference(reference).SetLocalZoneConnection(pcbnew.ZONE_CONNECTION_NONE)

    def pad(self, reference: str, pin: int) -> Point:
        """Returns the position of a placed part's pad."""
        at = self._board.FindFootprintByReference(reference).FindPadByNumber(str(pin)).GetPosition()
        return pcbnew.ToMM(at.x) - PAGE_MARGIN, pcbnew.ToMM(at.y) - PAGE_MARGIN

    def pads(self, net: str, *references: str) -> list[Point]:
        """Returns the positions of these parts' pads that are on a net."""
        return [
            self.pad(reference, pin)
            for reference in references
            for pin, name in self._parts[reference].nets.items()
            if name == net
        ]

    def track(self, net: str, *points: Point, back: bool = False, width: float | None = None) -> None:
        """Draws a track through the points, with chamfered corners."""
        for start, end in pairwise(_chamfered(points, 0.4)):
            if math.dist(start, end) > 0.001:
                track = pcbnew.PCB_TRACK(self._board)
                track.SetStart(_point(start))
                track.SetEnd(_point(end))
                track.SetWidth(_size(width or (POWER_TRACK if net.startswith((GROUND, SUPPLY)) else TRACK)))
                track.SetLayer(pcbnew.B_Cu if back else pcbnew.F_Cu)
                self._add(track, net)

    def step(self, net: str, start: Point, y: float, end: Point) -> None:
        """Draws a track that runs down or up to `y`, along it, and on to `end`."""
        self.track(net, start, (start[0], y), (end[0], y), end)

    def via(self, net: str, at: Point) -> None:
        via = pcbnew.PCB_VIA(self._board)
        via.SetPosition(_point(at))
        via.SetWidth(_size(VIA))
        via.SetDrill(_size(VIA_DRILL))
        self._add(via, net)

    def lane(self, net: str, y: float, points: Sequence[Point], width: float | None = None) -> None:
        """Draws a track across the back at `y`, and joins each point to it by a front track and a via."""
        for point in points:
            self.track(net, point, (point[0], y))
            self.via(net, (point[0], y))
        for left, right in pairwise(sorted(x for x, _ in points)):
            self.track(net, (left, y), (right, y), back=True, width=width)

    def label(self, text: str, at: Point, size: float = 1, back: bool = False) -> None:
        """Adds silkscreen text. On the back, it reads when the board is turned over about its long side."""
        label = pcbnew.PCB_TEXT(self._board)
        label.SetText(text)
        label.SetPosition(_point(at))
        label.SetTextSize(pcbnew.VECTOR2I(_size(size), _size(size)))
        label.SetTextThickness(_size(size * 0.16))
        label.SetLayer(pcbnew.B_SilkS if back else pcbnew.F_SilkS)
        label.SetMirrored(back)
        label.SetTextAngleDegrees(180 if back else 0)
        self._board.Add(label)

    def finish(self, left: float, right: float, height: float, corner: float) -> None:
        """Draws the outline, pours the ground, and saves the board."""
        middle = (left + right) / 2
        around = (middle, 0), (right, 0), (right, height), (left, height), (left, 0), (middle, 0)
        outline = [*_chamfered(around, corner)][1:-1]
        for start, end in pairwise([*outline, outline[0]]):
            edge = pcbnew.PCB_SHAPE(self._board)
            edge.SetStart(_point(start))
            edge.SetEnd(_point(end))
            edge.SetWidth(_size(0.05))
            edge.SetLayer(pcbnew.Edge_Cuts)
            self._board.Add(edge)
        for layer in (pcbnew.F_Cu, pcbnew.B_Cu):
            self._pour(layer, outline)
        self._board.GetDesignSettings().SetAuxOrigin(_point((left, height)))
        pcbnew.SaveBoard(str(self._path), self._board)
        # Only a board that was loaded with its project is filled by the project's rules.
        board = pcbnew.LoadBoard(str(self._path))
        pcbnew.ZONE_FILLER(board).Fill(board.Zones())
        pcbnew.SaveBoard(str(self._path), board)
        self._path.with_suffix(".kicad_prl").unlink(missing_ok=True)

    def _mark_pin_1(self, at: Any) -> None:
        """Puts a dot on the assembly drawing."""
        dot = pcbnew.PCB_SHAPE(self._board, pcbnew.SHAPE_T_CIRCLE)
        dot.SetCenter(at)
        dot.SetEnd(at + pcbnew.VECTOR2I(_size(0.3), 0))
        dot.SetFilled(True)
        dot.SetLayer(pcbnew.F_Fab)
        self._board.Add(dot)

    def _pour(self, layer: int, outline: Sequence[Point]) -> None:
        zone = pcbnew.ZONE(self._board)
        zone.SetLayer(layer)
        zone.SetLocalClearance(_size(0.25))
        zone.SetMinThickness(_size(TRACK))
        zone.SetThermalReliefGap(_size(0.3))
        zone.SetThermalReliefSpokeWidth(_size(0.35))
        for corner in outline:
            zone.AppendCorner(_point(corner), -1)
        self._add(zone, GROUND)

    def _add(self, item: Any, net: str) -> None:
        item.SetNet(self._nets[net])
        self._board.Add(item)


def _chamfered(points: Sequence[Point], most: float) -> Iterator[Point]:
    points = [points[0], *(end for start, end in pairwise(points) if math.dist(start, end) > 0.001)]
    yield points[0]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        cut = min(most, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        for neighbour in (before, after):
            share = cut / math.dist(corner, neighbour)
            yield (
                corner[0] + (neighbour[0] - corner[0]) * share,
                corner[1] + (neighbour[1] - corner[1]) * share,
            )
    yield points[-1]


def _size(millimetres: float) -> int:
    return round(millimetres * 1000) * 1000


def _point(at: Point) -> Any:
    return pcbnew.VECTOR2I(_size(at[0] + PAGE_MARGIN), _size(at[1] + PAGE_MARGIN))
