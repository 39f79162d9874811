"""Makes hw/ready, and the two KiCad projects in hw/boards. It runs on the Python that has KiCad's module."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from hw import template
from hw.generator import boards, prints
from hw.ready_made import HW, READY, RECORD, ROWS, folder_of, record

FOR_ORDERING = ("gerbers.zip", "parts.csv", "placements.csv", "assembly.pdf")
FOR_KICAD = ("*.kicad_pcb", "*.kicad_sch", "*.kicad_pro", "*-lib-table")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def keep(scratch: Path, folder: Path, board: str, with_the_project: bool) -> None:
    """Copies a board's files for ordering out of the scratch folder, and optionally its KiCad project."""
    for name in FOR_ORDERING:
        shutil.copy(scratch / f"{board}-{name}", folder)
    if with_the_project:
        for pattern in FOR_KICAD:
            for path in scratch.glob(pattern):
                shutil.copy(path, HW / "boards")


def main() -> None:
    emptied(HW / "boards")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        boards.make_bonnet(scratch)
        keep(scratch, emptied(READY / "bonnet"), "bonnet", with_the_project=True)
        for row in ROWS:
            folder = emptied(folder_of(row))
            boards.make_strip(row, switches=False, folder=scratch)
            keep(scratch, folder, "strip", with_the_project=row == ROWS[0])
            prints.mount(row, switches=False, height=prints.STRIP_HEIGHTS[1], folder=folder)
            (folder / "template.html").write_text(template.page(row, for_the_kit=True), "utf-8")
    for panel in prints.PANELS:
        prints.console("zero2w", panel, emptied(READY / f"console-zero2w-{panel}-inch"))
    RECORD.write_text(record())


if __name__ == "__main__":
    main()
