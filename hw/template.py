"""Writes a drilling template at true size, as a page to print from any browser. It needs only Python.

python -m hw.template --tiles 9 --pitch 22
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from hw.generator.row import SENSOR_LINE, TILE_COUNTS, WIDTH, Row

SHEET = 250, 180  # mm, which fits both A4 and Letter on their sides
MARGIN, RULE = 15, 100
LEAST_PITCH, MOST_PITCH = 8, 100
MAGNET, PILOT = 4, 1.5
MAGNETS_AT, FLOOR_AT = 50, 115
STYLE = """
@page { size: landscape; margin: 10mm } body { margin: 0 }
svg { display: block } svg + svg { break-before: page }
path, rect, circle { fill: none; stroke: #000; stroke-width: .15 } text { font: 4px sans-serif }
"""


def page(row: Row, for_the_kit: bool) -> str:
    """Splits a long row between tiles, so that each sheet holds whole ones."""
    a_sheet = int((SHEET[0] - 2 * MARGIN) // row.pitch)
    firsts = range(1, row.tiles + 1, a_sheet)
    size = f'width="{SHEET[0]}mm" height="{SHEET[1]}mm" viewBox="0 0 {SHEET[0]} {SHEET[1]}"'
    spans = [range(first, min(first + a_sheet, row.tiles + 1)) for first in firsts]
    sheets = [f"<svg {size}>{''.join(_sheet(row, tiles, for_the_kit))}</svg>" for tiles in spans]
    return (
        f'<!doctype html>\n<meta charset="utf-8"><title>Template</title><style>{STYLE}</style>\n'
        + "\n".join(sheets)
    )


def _sheet(row: Row, tiles: range, for_the_kit: bool) -> Iterator[str]:
    left, length = row.after(tiles[0] - 1), len(tiles) * row.pitch
    shift, line = MARGIN - left, FLOOR_AT + WIDTH - SENSOR_LINE
    yield _text(
        f"shutbox: {row.tiles} tiles at {row.pitch:g} mm. This sheet has tiles {tiles[0]} to {tiles[-1]}.", 12
    )
    if len(tiles) < row.tiles:
        yield _text("Cut out each sheet's outlines, and tape them end to end.", 19)
    yield _text(
        f"For the tiles: hold this over the faces that land. Drill {MAGNET} mm wide, and 3 mm deep.", 37
    )
    yield _text("For the floor: tape this down with each + under its shut tile's magnet.", FLOOR_AT - 18)
    if for_the_kit:
        yield _text(f"Drill {PILOT} mm at each ring, for the strip's screws.", FLOOR_AT - 12)
    yield _text("The hinges are on this side.", FLOOR_AT - 2)
    yield f'<rect x="{MARGIN}" y="{MAGNETS_AT - 8}" width="{length:g}" height="16"/>'
    yield f'<rect x="{MARGIN}" y="{FLOOR_AT}" width="{length:g}" height="{WIDTH}"/>'
    for tile in tiles:
        x = row.centre(tile) + shift
        yield _cross(x, MAGNETS_AT, MAGNET) + _cross(x, line)
        yield f'<text x="{x:g}" y="{FLOOR_AT + 9}" text-anchor="middle">{tile}</text>'
    for x in row.screws if for_the_kit else ():
        if left <= x <= left + length:
            yield _cross(x + shift, line, 2 * PILOT)
    yield _text(f"Print at 100%, and check that this line is {RULE} mm long.", 160)
    yield f'<path d="M{MARGIN} 163v3h{RULE}v-3"/>'


def _cross(x: float, y: float, ring: float = 0) -> str:
    lines = f'<path d="M{x - 2.5:g} {y:g}h5M{x:g} {y - 2.5:g}v5"/>'
    return f'{lines}<circle cx="{x:g}" cy="{y:g}" r="{ring / 2:g}"/>'


def _text(words: str, y: float) -> str:
    return f'<text x="{MARGIN}" y="{y}">{words}</text>'


def main() -> None:
    parser = argparse.ArgumentParser("python -m hw.template", description=__doc__.partition(".")[0])
    parser.add_argument("--tiles", type=int, choices=TILE_COUNTS, default=9)
    parser.add_argument("--pitch", required=True, help="in mm, from one tile's middle to the next one's")
    parser.add_argument("--output", type=Path, default=Path("template.html"))
    chosen = parser.parse_args()
    try:
        pitch = float(chosen.pitch.replace(",", ".").lower().removesuffix("mm"))
        if not LEAST_PITCH <= pitch <= MOST_PITCH:
            raise ValueError
        chosen.output.write_text(page(Row(chosen.tiles, pitch), for_the_kit=False), "utf-8")
    except ValueError:
        parser.error(f"Give the pitch in millimetres, from {LEAST_PITCH} to {MOST_PITCH}, such as 22.5.")
    except OSError as error:
        parser.error(
            f"{chosen.output} cannot be written ({error.strerror}). Name another file with --output."
        )
    print(f"Open {chosen.output} in a browser, and print it at 100%.")


if __name__ == "__main__":
    main()
