"""Draws each common kind of box into docs/boxes/, from above."""

from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "docs/boxes"
WOOD, SLOT, TILE, SHUT, FELT, INK = "#8a5628", "#3a2110", "#f3d9a4", "#8f7a52", "#1d6640", "#2b190b"
SIZE = 20


def rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="3" fill="{fill}"/>'


def row(x: float, y: float, numbers: range, shut: tuple[int, ...] = (), moves: int = 0) -> Iterator[str]:
    """Yields the shapes of a row of tiles. A shut tile is darker, and is `moves` pixels further down."""
    yield rect(x - 2, y - 2 + min(moves, 0), len(numbers) * SIZE + 2, 28 + abs(moves), SLOT)
    for place, number in enumerate(numbers):
        left = x + place * SIZE
        top = y + moves if number in shut else y
        yield rect(left, top, SIZE - 2, 24, SHUT if number in shut else TILE)
        yield f'<text x="{left + 9}" y="{top + 17}" fill="{INK}">{number}</text>'


def one_row(moves: int) -> list[str]:
    return [
        rect(0, 0, 202, 150, WOOD),
        rect(10, 64, 182, 76, FELT),
        *row(12, 14 - min(moves, 0), range(1, 10), (4, 5), moves),
    ]


def sliders() -> list[str]:
    covers = [
        rect(12 + place * SIZE, 14 if place in (3, 4) else 38, SIZE - 2, 20, "#c58b4a") for place in range(9)
    ]
    return [*one_row(0)[:2], rect(10, 12, 182, 48, SLOT), *row(12, 14, range(1, 10)), *covers]


def sides(angles: tuple[int, ...]) -> list[str]:
    along_the_bottom = "".join(row(42, 248, range(1, 11), (3, 7)))
    turned = [f'<g transform="rotate({angle} 141 141)">{along_the_bottom}</g>' for angle in angles]
    return [rect(0, 0, 282, 282, WOOD), rect(42, 42, 198, 198, FELT), *turned]


def double_row() -> list[str]:
    return [
        rect(0, 0, 202, 150, WOOD),
        rect(10, 76, 182, 64, FELT),
        *row(12, 12, range(9, 0, -1)),
        *row(12, 42, range(1, 10), (4, 5)),
    ]


KINDS = {
    "one-row": ("202 150", one_row(12)),
    "flips-up": ("202 150", one_row(-12)),
    "sliders": ("202 150", sliders()),
    "two-sides": ("282 282", sides((0, 180))),
    "four-sides": ("282 282", sides((0, 90, 180, 270))),
    "double-row": ("202 150", double_row()),
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    style = 'font-family="serif" font-size="13" font-weight="bold" text-anchor="middle"'
    for name, (size, shapes) in KINDS.items():
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="200" viewBox="0 0 {size}" {style}>'
        (FOLDER / f"{name}.svg").write_text("\n".join([opening, *shapes, "</svg>\n"]))
