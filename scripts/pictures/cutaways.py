"""Draws a tile, its magnet and its sensor, cut through, into hw/pictures/. Lengths are millimetres."""

from pathlib import Path

from hw.generator.row import SENSOR_LINE, WIDTH
from scripts.tools import magnets

PICTURES = Path(__file__).parents[2] / "hw/pictures"
WOOD, TILE, PLUG, BOARD, PRINT, INK = "#b9854f", "#f3d9a4", "#c9a566", "#2f8a4c", "#9db7d5", "#222"
GAP, CAP, ARM, TRAVEL = 2.5, 1, 20, 16
FLOOR, TILE_THICKNESS = 8, 6
UNDERSIDE = CAP - GAP  # of a shut tile. The origin is on the strip's top, over the sensor, with y downwards


def rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width}" height="{height}" fill="{fill}" stroke="{INK}"/>'


def text(words: str, x: float, y: float, size: float = 2.2, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" text-anchor="{anchor}" fill="{INK}">{words}</text>'


def label(words: str, y: float, to: tuple[float, float]) -> str:
    line = f'<path d="M-14 {y - 0.7:g}L{to[0]:g} {to[1]:g}" stroke="{INK}"/>'
    return line + text(words, -14.6, y, anchor="end")


def span(words: str, left: float, right: float, y: float) -> str:
    line = f'<path d="M{left} {y - 1}v2m0 -1H{right}m0 -1v2" stroke="{INK}" fill="none"/>'
    return line + text(words, (left + right) / 2, y - 1.4, anchor="middle")


def tile(length: float) -> str:
    left, half = -magnets.DIAMETER / 2, magnets.THICKNESS / 2
    return "".join(
        [
            rect(-6, UNDERSIDE - TILE_THICKNESS, length, TILE_THICKNESS, TILE),
            rect(left, UNDERSIDE - CAP, magnets.DIAMETER, CAP, PLUG),
            rect(left, -GAP - half, magnets.DIAMETER, half, "#ef6a6a"),
            rect(left, -GAP - 2 * half, magnets.DIAMETER, half, "#c7ccd4"),
            text("N", 0, -GAP - 0.15, 1, "middle"),
            text("S", 0, -GAP - half - 0.15, 1, "middle"),
        ]
    )


def cutaway(name: str, length: float, opening: str, *extras: str) -> None:
    shapes = [
        rect(-12, FLOOR, 52, 4, WOOD),
        rect(-SENSOR_LINE - 1, FLOOR - 1, WIDTH + 2, 1, PRINT),
        *(rect(x, 1.6, 1.7, FLOOR - 2.6, PRINT) for x in (-SENSOR_LINE - 1, WIDTH - SENSOR_LINE - 0.7)),
        rect(-SENSOR_LINE, 0, WIDTH, 1.6, BOARD),
        rect(-0.7, 1.6, 1.4, 1, INK),
        f'<g transform="{opening}" opacity="0.4">{tile(length)}</g>',
        tile(length),
        label("The tile, shut", -10, (-5, -6)),
        label("Magnet, north pole down", -6.5, (-2, -2.6)),
        label("1 mm cap", -3, (-2, -1.5)),
        label("Strip, its + upwards", 0.5, (-2.6, 0.8)),
        label("Sensor", 4, (-0.7, 2.2)),
        label("Printed mount", 7.5, (-3.6, 6)),
        label("The box's floor", 11, (-12, 10)),
        text(f"The gap, from magnet to strip, is {GAP} mm here. Players sit to the left.", -41, 16),
        *extras,
    ]
    size = 'viewBox="-43 -33 88 51" width="880" font-family="sans-serif" stroke-width="0.12"'
    drawing = "".join([rect(-44, -34, 90, 53, "white"), *shapes])
    (PICTURES / f"{name}.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{drawing}</svg>\n')


if __name__ == "__main__":
    hinge = -GAP - magnets.HINGE_ABOVE_MAGNET
    cutaway(
        "hinged",
        ARM + 9,
        f"rotate(90 {ARM} {hinge})",
        f'<circle cx="{ARM}" cy="{hinge}" r="1" fill="#777"/>',
        span("arm", 0, ARM, -10),
        text("Open", ARM + 5, -20),
        text("Hinge", ARM + 4, hinge + 0.7),
    )
    cutaway("sliding", 14, f"translate({TRAVEL})", span("travel", 0, TRAVEL, -10), text("Open", 26, -3))
