"""Draws every screen in gallery.toml into docs/screens/, and lists them in docs/screens.md.

The tests compare the panel's pixels with these pictures, so look at each one that changes.
"""

import tomllib
from pathlib import Path

from PIL import Image, ImageOps

from scripts.pictures import gallery_of_upkeep
from shutbox.display.canvas import Frame
from shutbox.settings.model import Settings
from shutbox.sim.playback import play
from shutbox.sim.scenario import parse

DOCS = Path(__file__).parents[2] / "docs"
GALLERY: dict[str, dict[str, list[str]]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
SCALE, MARGIN, ACROSS = 2, 6, 3


def picture(steps: str) -> Image.Image:
    """Plays a scenario whose steps are separated by semicolons, and returns its last screen."""
    *_, last = play(parse("gallery", steps.replace(";", "\n"), Settings()))
    return framed(last.frame)


def framed(frame: Frame) -> Image.Image:
    """Returns a screen enlarged, with a margin, as the docs show it."""
    image = frame.image()
    return ImageOps.expand(image.resize((image.width * SCALE, image.height * SCALE)), MARGIN)


def _table(heading: str, cells: list[str]) -> list[str]:
    rows = [f"| {' | '.join(cells[n : n + ACROSS])} |" for n in range(0, len(cells), ACROSS)]
    return ["", f"## {heading}", "", "| " * ACROSS + "|", "|---" * ACROSS + "|", *rows]


def main() -> None:
    for stale in (DOCS / "screens").glob("*.png"):
        stale.unlink()
    lines = ["# Every screen", "", "Drawn by `make pictures` from the bytes sent to a simulated display."]
    for heading, screens in GALLERY.items():
        cells = []
        for name, (caption, steps) in screens.items():
            picture(steps).save(DOCS / "screens" / f"{name}.png", optimize=True)
            cells.append(f"![{name}](screens/{name}.png)<br>{caption}")
        lines += _table(heading, cells)
    cells = []
    for name, (caption, view) in gallery_of_upkeep.screens().items():
        framed(view.frame()).save(DOCS / "screens" / f"{name}.png", optimize=True)
        cells.append(f"![{name}](screens/{name}.png)<br>{caption}")
    lines += _table("First start, Wi-Fi and updates", cells)
    (DOCS / "screens.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
