"""The kits whose files are ready-made in hw/ready, and the record that shows whether they are up to date."""

import hashlib
from pathlib import Path

from hw.generator.row import Row

HW = Path(__file__).parent
READY, RECORD = HW / "ready", HW / "ready/made-from.txt"
ROWS = (Row(9, 22), Row(9, 25.5), Row(10, 16), Row(10, 22.5), Row(12, 26.5))  # ready/README.md says why


def folder_of(row: Row) -> Path:
    return READY / f"{row.tiles}-tiles-{row.pitch:g}mm"


def record() -> str:
    """Returns a checksum of each source, and of each file that was made from them."""
    sources = [*HW.glob("generator/*.py"), *HW.glob("*.scad"), HW / "template.py", Path(__file__)]
    made = [path for path in (*READY.glob("*/*"), *HW.glob("boards/*")) if path.suffix != ".kicad_prl"]
    return "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}  {path.relative_to(HW).as_posix()}\n"
        for path in sorted([*sources, *made])
    )
