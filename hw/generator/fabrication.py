"""Exports the files that a board maker asks for. The two lists are in JLCPCB's form."""

import csv
import math
import re
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from hw.generator import kicad
from hw.generator.circuit import Circuit, Component

LAYERS = "F.Cu,B.Cu,F.Mask,B.Mask,F.Paste,F.Silkscreen,B.Silkscreen,Edge.Cuts"
COLUMNS = {
    "Value": "Comment",
    "Reference": "Designator",
    "Footprint": "Footprint",
    "LCSC": "LCSC",
    "${QUANTITY}": "Quantity",
    "Manufacturer": "Manufacturer",
    "MPN": "Manufacturer Part Number",
}
DATED_LINE = re.compile(rb"^.*(CreationDate|Created by KiCad|DRILL file \{).*\n", re.MULTILINE)


def gerbers(board: Path, archive: Path) -> None:
    """Exports the Gerber and drill files as a zip, without dates, so the same board gives the same file."""
    with TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as zipped:
        plain = "--no-x2", "--no-netlist"  # some board makers cannot read those
        options = f"--layers={LAYERS}", "--use-drill-file-origin", "--subtract-soldermask", *plain
        kicad.cli("pcb export gerbers", board, Path(scratch), *options)
        kicad.cli("pcb export drill", board, Path(scratch), "--drill-origin=plot", "--excellon-separate-th")
        for file in sorted(Path(scratch).iterdir()):
            if file.suffix != ".gbrjob":
                content = DATED_LINE.sub(b"", file.read_bytes())
                zipped.writestr(zipfile.ZipInfo(file.name), content, zipfile.ZIP_DEFLATED)


def parts(board: Path, path: Path) -> None:
    """Exports the bill of materials."""
    columns = f"--fields={','.join(COLUMNS)}", f"--labels={','.join(COLUMNS.values())}"
    options = *columns, "--group-by=MPN", "--exclude-dnp", "--ref-range-delimiter", ""
    kicad.cli("sch export bom", board.with_suffix(".kicad_sch"), path, *options)


def placements(circuit: Circuit, board: Path, path: Path) -> None:
    """Exports the position and rotation of each fitted part."""
    options = "--format=csv", "--units=mm", "--side=front", "--use-drill-file-origin", "--exclude-dnp"
    kicad.cli("pcb export pos", board, path, *options)
    components = {part.reference: part.component for part in circuit.parts}
    rows = [_for_jlcpcb(row, components[row["Ref"]]) for row in csv.DictReader(path.read_text().splitlines())]
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("Designator", "Mid X", "Mid Y", "Layer", "Rotation"), *rows]
        )


def assembly_drawing(board: Path, path: Path) -> None:
    options = "--mode-single", "--layers=F.Fab,Edge.Cuts", "--black-and-white", "--exclude-value"
    kicad.cli(
        "pcb export pdf",
        board,
        path,
        *options,
        "--sketch-pads-on-fab-layers",
        "--hide-DNP-footprints-on-fab-layers",
    )


def _for_jlcpcb(row: dict[str, str], component: Component) -> tuple[str, str, str, str, int]:
    angle = float(row["Rot"])
    x = float(row["PosX"]) + component.to_its_middle * math.cos(math.radians(angle))
    y = float(row["PosY"]) + component.to_its_middle * math.sin(math.radians(angle))
    return row["Ref"], f"{x:.3f}mm", f"{y:.3f}mm", "Top", round(angle + component.turn) % 360
