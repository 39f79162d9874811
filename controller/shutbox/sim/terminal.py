"""Draws the panel in a terminal."""

from shutbox.display.canvas import HEIGHT, WIDTH, Frame

HALVES = " ▀▄█"
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def drawn(frame: Frame, columns: int, lines: int) -> str:
    """Returns a frame as text: half blocks if the window has room, or else Braille dots, which fit 80x24."""

    def cell(x: int, y: int, dots: tuple[tuple[int, int], ...]) -> int:
        lit = (frame.pixels[(y + dy) // 8 * WIDTH + x + dx] >> (y + dy) % 8 & 1 for dx, dy in dots)
        return sum(bit << place for place, bit in enumerate(lit))

    if columns >= WIDTH + 2 and lines >= HEIGHT // 2 + 4:
        rows = [
            "".join(HALVES[cell(x, y, ((0, 0), (0, 1)))] for x in range(WIDTH)) for y in range(0, HEIGHT, 2)
        ]
    else:
        rows = [
            "".join(chr(0x2800 + cell(x, y, BRAILLE_DOTS)) for x in range(0, WIDTH, 2))
            for y in range(0, HEIGHT, 4)
        ]
    edge = "─" * len(rows[0])
    return "\n".join([f"┌{edge}┐", *(f"│{row}│" for row in rows), f"└{edge}┘"])
