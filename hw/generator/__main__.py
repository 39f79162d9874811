"""Makes the files for ordering and printing a kit. It runs on the Python that has KiCad's module."""

import argparse
import sys
from pathlib import Path
from types import ModuleType

from hw import template
from hw.generator import prints
from hw.generator.row import MAX_PITCH, MIN_PITCH, TILE_COUNTS, Row

OUTPUTS = ("strip", "bonnet", "mount", "console", "template")


def board_maker() -> ModuleType:
    """Imports the part that needs KiCad, so that the prints and the template can be made without it."""
    try:
        import pcbnew

        if pcbnew.GetMajorMinorVersion() == "9.0":
            from hw.generator import boards

            return boards
    except ImportError:
        pass
    sys.exit(
        "The boards need KiCad 9 and its Python module. hw/kit.md says how to install it, or see hw/ready."
    )


def options() -> argparse.Namespace:
    """Reads the command line, and exits with advice if a size is out of range."""
    parser = argparse.ArgumentParser("make kit", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tiles", type=int, choices=TILE_COUNTS, default=9)
    parser.add_argument("--pitch", type=float, default=22, help="in mm, from one tile's middle to the next's")
    parser.add_argument("--height", type=float, help="of the mount, in mm")
    parser.add_argument("--switches", action="store_true", help="in place of hall sensors")
    parser.add_argument("--pi", choices=prints.PIS, default="zero2w")
    parser.add_argument("--panel", choices=prints.PANELS, default="2.42")
    parser.add_argument("--only", choices=OUTPUTS, nargs="+", default=OUTPUTS)
    chosen = parser.parse_args()
    least, usual = prints.SWITCH_HEIGHTS if chosen.switches else prints.STRIP_HEIGHTS
    if chosen.height is None:
        chosen.height = usual
    if not MIN_PITCH <= chosen.pitch <= MAX_PITCH:
        parser.error(
            f"The pitch is in millimetres, from {MIN_PITCH} to {MAX_PITCH}."
            " For a box outside that, use the starter build in hw/README.md."
        )
    if not least <= chosen.height <= prints.MAX_HEIGHT:
        parser.error(
            f"The mount's height is in millimetres, from {least} to {prints.MAX_HEIGHT}."
            " Where there is less room, cut a recess in the box's floor."
        )
    return chosen


def main() -> None:
    chosen = options()
    row, folder = Row(chosen.tiles, chosen.pitch), chosen.folder
    folder.mkdir(parents=True, exist_ok=True)
    if "strip" in chosen.only:
        board_maker().make_strip(row, chosen.switches, folder)
    if "bonnet" in chosen.only:
        board_maker().make_bonnet(folder)
    if "template" in chosen.only:
        (folder / "template.html").write_text(template.page(row, for_the_kit=True), "utf-8")
    if "mount" in chosen.only:
        prints.mount(row, chosen.switches, chosen.height, folder)
    if "console" in chosen.only:
        prints.console(chosen.pi, chosen.panel, folder)
    print(f"The files are in {folder}.")


if __name__ == "__main__":
    main()
