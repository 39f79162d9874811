"""Exports the printed parts, with OpenSCAD."""

import json
import subprocess
from pathlib import Path

from hw.generator.row import Row

MODELS = Path(__file__).parents[1]
PIS, PANELS = ("zero2w", "3", "4", "5"), ("2.42", "1.3")
# These are the least and usual heights from the floor to the strip's top, or to a shut tile over switches.
STRIP_HEIGHTS, SWITCH_HEIGHTS, MAX_HEIGHT = (7, 8), (12, 14), 60


def mount(row: Row, switches: bool, height: float, folder: Path) -> None:
    model = "switch-mount" if switches else "strip-mount"
    for number, piece in enumerate(row.pieces, 1):
        _export(model, folder / f"{model}-{number}.stl", **vars(row), piece=piece, height=height)


def console(pi: str, panel: str, folder: Path) -> None:
    for part in ("base", "lid", "bar"):
        _export("console", folder / f"console-{part}.stl", part=part, pi=pi, panel=panel)


def _export(model: str, path: Path, **settings: object) -> None:
    defined = [f"-D{name}={json.dumps(value)}" for name, value in settings.items()]
    subprocess.run(
        ["openscad", "--quiet", "--export-format=binstl", *defined, "-o", path, MODELS / f"{model}.scad"],
        check=True,
    )
