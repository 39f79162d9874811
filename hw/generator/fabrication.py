"""From a KiCad board, the files that a board maker asks for. The two lists have JLCPCB's headings."""

import csv
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pcbnew

from hw.generator.circuit import Circuit, Component

LAYERS = ("F_Cu", "B_Cu", "F_Mask", "B_Mask", "F_Paste", "F_SilkS", "B_SilkS", "Edge_Cuts")


def rule_violations(path: Path) -> list[str]:
    """KiCad's design rule check, with warnings and unconnected pads."""
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.txt")
        pcbnew.WriteDRCReport(pcbnew.LoadBoard(str(path)), str(report), pcbnew.EDA_UNITS_MILLIMETRES, True)
        found = report.read_text().split("\n[")[1:]
    return [violation.split("\n\n")[0] for violation in found]


def export(circuit: Circuit, path: Path) -> None:
    board, stem = pcbnew.LoadBoard(str(path)), path.with_suffix("")
    with TemporaryDirectory() as scratch:
        _plot(board, scratch)
        _drill(board, scratch)
        shutil.make_archive(f"{stem}-gerbers", "zip", scratch)
    fitted: dict[Component, list[str]] = defaultdict(list)
    for part in circuit.parts:
        if part.fitted:
            fitted[part.component].append(part.reference)
    _write_csv(
        Path(f"{stem}-parts.csv"),
        ("Comment", "Designator", "Footprint", "Quantity", "Manufacturer", "Manufacturer Part Number"),
        (
            (
                each.value,
                ",".join(uses),
                each.footprint.split(":")[1],
                len(uses),
                each.maker,
                each.part_number,
            )
            for each, uses in fitted.items()
        ),
    )
    _write_csv(
        Path(f"{stem}-placements.csv"),
        ("Designator", "Mid X", "Mid Y", "Layer", "Rotation"),
        (_placement(board, reference) for uses in fitted.values() for reference in uses),
    )


def _plot(board: Any, folder: str) -> None:
    plotter = pcbnew.PLOT_CONTROLLER(board)
    options = plotter.GetPlotOptions()
    options.SetOutputDirectory(folder)
    options.SetUseAuxOrigin(True)
    options.SetUseGerberProtelExtensions(True)
    options.SetUseGerberX2format(False)  # which some board makers cannot read
    options.SetIncludeGerberNetlistInfo(False)
    options.SetSubtractMaskFromSilk(True)
    options.SetDrillMarksType(options.NO_DRILL_SHAPE)
    for name in LAYERS:
        plotter.SetLayer(getattr(pcbnew, name))
        plotter.OpenPlotfile(name, pcbnew.PLOT_FORMAT_GERBER, name)
        plotter.PlotLayer()
    plotter.ClosePlot()


def _drill(board: Any, folder: str) -> None:
    writer = pcbnew.EXCELLON_WRITER(board)
    writer.SetFormat(True)
    writer.SetOptions(False, False, board.GetDesignSettings().GetAuxOrigin(), False)
    writer.CreateDrillandMapFilesSet(folder, True, False)


def _placement(board: Any, reference: str) -> tuple[str, str, str, str, float]:
    footprint, origin = board.FindFootprintByReference(reference), board.GetDesignSettings().GetAuxOrigin()
    # A through-hole footprint's own origin is its first pin, where the machine wants its middle.
    through_hole = footprint.GetAttributes() & pcbnew.FP_THROUGH_HOLE
    points = [item.GetPosition() for item in (footprint.Pads() if through_hole else [footprint])]
    x = sum(point.x - origin.x for point in points) / len(points) / 1e6
    y = sum(origin.y - point.y for point in points) / len(points) / 1e6
    side = "Bottom" if footprint.IsFlipped() else "Top"
    return reference, f"{x:.3f}mm", f"{y:.3f}mm", side, round(footprint.GetOrientationDegrees()) % 360


def _write_csv(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([heading, *rows])
