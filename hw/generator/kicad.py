"""Runs kicad-cli, and finds KiCad's libraries."""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from hw.generator.circuit import Circuit

SYMBOLS = Path(os.environ.get("KICAD9_SYMBOL_DIR", "/usr/share/kicad/symbols"))
FOOTPRINTS = Path(os.environ.get("KICAD9_FOOTPRINT_DIR", "/usr/share/kicad/footprints"))


def cli(command: str, source: Path, output: Path, *options: str) -> None:
    """Runs a kicad-cli command, such as "pcb drc", on a source file."""
    arguments: list[str | Path] = ["kicad-cli", *command.split(), *options, "--output", output, source]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)


def write_library_tables(circuits: list[Circuit], folder: Path) -> None:
    """Names the libraries in the project, since a KiCad that has never been opened has no list of its own."""
    used = {part.component for circuit in circuits for part in circuit.parts}
    tables = {
        "sym": (
            {"power", *(each.symbol.split(":")[0] for each in used)},
            "${{KICAD9_SYMBOL_DIR}}/{}.kicad_sym",
        ),
        "fp": ({each.footprint.split(":")[0] for each in used}, "${{KICAD9_FOOTPRINT_DIR}}/{}.pretty"),
    }
    for kind, (names, place) in tables.items():
        lines = [
            f'  (lib (name "{name}") (type "KiCad") (uri "{place.format(name)}"))\n' for name in sorted(names)
        ]
        (folder / f"{kind}-lib-table").write_text(f"({kind}_lib_table\n{''.join(lines)})\n")


def nets_of(schematic: Path) -> dict[tuple[str, str], str]:
    """Returns the net of each part's pin, as KiCad reads the schematic."""
    with TemporaryDirectory() as scratch:
        netlist = Path(scratch, "nets.xml")
        cli("sch export netlist", schematic, netlist, "--format=kicadxml")
        nets = ElementTree.parse(netlist).iterfind("nets/net")
    return {(node.attrib["ref"], node.attrib["pin"]): net.attrib["name"] for net in nets for node in net}


def violations(board: Path) -> list[str]:
    """Runs the electrical and the design rule checks, and compares the board with its schematic."""
    electrical = _report("sch erc", board.with_suffix(".kicad_sch"))
    design = _report("pcb drc", board, "--schematic-parity")
    found = [each for sheet in electrical["sheets"] for each in sheet["violations"]]
    found += [*design["violations"], *design["unconnected_items"], *design["schematic_parity"]]
    board.with_suffix(".kicad_prl").unlink(missing_ok=True)
    return [
        f"{each['type']}: {each['description']}: {'; '.join(item['description'] for item in each['items'])}"
        for each in found
    ]


def _report(command: str, source: Path, *options: str) -> Any:
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        cli(command, source, report, "--format=json", "--severity-all", *options)
        return json.loads(report.read_text())
