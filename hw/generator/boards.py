"""Makes a board's KiCad project, checks it, and exports the files for ordering it."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hw.generator import bonnet, fabrication, kicad, schematic, strip
from hw.generator.circuit import Circuit
from hw.generator.layout import Layout
from hw.generator.row import Row


def make_strip(row: Row, switches: bool, folder: Path) -> None:
    _make(strip.circuit(row, switches), partial(strip.lay_out, row=row), folder)


def make_bonnet(folder: Path) -> None:
    _make(bonnet.circuit(), bonnet.lay_out, folder)


def _make(circuit: Circuit, lay_out: Callable[[Layout], None], folder: Path) -> None:
    board = folder / f"{circuit.name}.kicad_pcb"
    kicad.write_library_tables([bonnet.circuit(), strip.circuit(Row(9, 22), switches=False)], folder)
    schematic.write(circuit, board.with_suffix(".kicad_sch"))
    lay_out(Layout(circuit, board))
    if violations := kicad.violations(board):
        sys.exit("\n".join([f"Do not order {board}. KiCad's checks found:", *violations]))
    fabrication.gerbers(board, folder / f"{circuit.name}-gerbers.zip")
    fabrication.parts(board, folder / f"{circuit.name}-parts.csv")
    fabrication.placements(circuit, board, folder / f"{circuit.name}-placements.csv")
    fabrication.assembly_drawing(board, folder / f"{circuit.name}-assembly.pdf")
    board.with_suffix(".kicad_prl").unlink(missing_ok=True)
