"""Draws the pieces that screens are made of: dice, headings, hints, keys and tiles."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct
from PIL import Image

from shutbox.display.canvas import HEIGHT, PLAIN, STRONG, WIDTH, Canvas, Text, rounded
from shutbox.display.fonts import SMALL, TINY
from shutbox.rules.house import NO_TILES, ShutBy, Tiles

# Each face's pips on a 3x3 grid, read row by row.
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
DIE = 19
UNTHROWN = 0
TILE_TOP = 52
LEFT_TO_RIGHT = ("back", "next", "roll")  # as the buttons are mounted


def dice(canvas: Canvas, faces: Sequence[int], left: int, top: int) -> None:
    """Draws dice side by side. A face of `UNTHROWN` is drawn as a question mark."""
    for place, face in enumerate(faces):
        canvas.image.paste(_die(face), (left + place * (DIE + 2), top))


@cache
def _die(face: int) -> Image.Image:
    canvas = Canvas()
    canvas.pen.polygon(rounded(0, 0, DIE, DIE), outline=255, fill=0 if face == UNTHROWN else 255)
    if face == UNTHROWN:
        canvas.text("?", 5, STRONG, left=1, right=DIE, align="centre")
    for pip in PIPS.get(face, ()):
        x, y = 3 + pip % 3 * 5, 3 + pip // 3 * 5
        canvas.pen.rectangle((x, y, x + 2, y + 2), fill=0)
    return canvas.image.crop((0, 0, DIE, DIE))


def heading(canvas: Canvas, title: Text, note: str = "", top: int = 0) -> None:
    """Draws a bold title on the left and a note on the right.

    The note is usually a score, so it is never cut.
    """
    font = SMALL if SMALL.width(note) <= 70 else TINY
    right = WIDTH
    if used := canvas.text(note, top, (font,), align="right"):
        right -= used + 4
    canvas.text(title, top, STRONG[:2], right=right)


def hint(canvas: Canvas, text: Text, top: int) -> None:
    """Draws one centred line of small text."""
    canvas.text(text, top, PLAIN, align="centre")


def key_cap(canvas: Canvas, button: str, left: int, top: int) -> int:
    """Draws a button's name as a key, and returns the column where it ends."""
    right = left + TINY.width(button) + 3
    canvas.stamp(button.upper(), TINY, left + 2, top + 1)
    canvas.invert(left, top, right, top + 8)
    return right


def button_bar(canvas: Canvas, **meanings: str) -> None:
    """Draws what each button does along the bottom of the screen."""
    meanings = {button: meanings[button] for button in LEFT_TO_RIGHT if button in meanings}
    widths = [TINY.width(button + meaning) + 5 for button, meaning in meanings.items()]
    gap = (WIDTH - sum(widths)) // (len(widths) + 1)
    left, top = gap, HEIGHT - 8
    for (button, meaning), width in zip(meanings.items(), widths, strict=True):
        canvas.stamp(meaning, TINY, key_cap(canvas, button, left, top) + 2, top + 1)
        canvas.note(f"{button.upper()}: {meaning}", top + 4)
        left += width + gap


class TileRow(Struct, frozen=True):
    """Draws a row of tiles as they stand, with an arrow over each one that should move."""

    count: int
    standing: Tiles
    marked: Tiles = NO_TILES
    shut_by: ShutBy = "down"
    row: int = 1

    def draw(self, canvas: Canvas) -> None:
        narrow = {9: 13, 10: 11}.get(self.count, 9)
        widths = [narrow if tile < 10 else max(narrow, 11) for tile in range(1, self.count + 1)]
        left = (WIDTH - sum(widths) - self.count + 1) // 2
        for tile, width in enumerate(widths, 1):
            canvas.image.paste(
                _tile(tile, width, tile in self.standing, tile in self.marked, self.shut_by),
                (left, TILE_TOP - 4),
            )
            left += width + 1


@cache
def _tile(tile: int, width: int, standing: bool, marked: bool, shut_by: ShutBy) -> Image.Image:
    canvas, middle = Canvas(), width // 2
    if standing:
        canvas.pen.polygon(rounded(0, 4, width, 16), outline=255, fill=0 if marked else 255)
    else:
        canvas.pen.rectangle((0, 15, width - 1, 15), fill=255)
    if standing or marked:
        ink = 255 if marked else 0
        if tile >= 10:  # the 1 is set close, so that two digits fit the tile
            canvas.stamp("1", SMALL, middle - 5, 6, ink)
            canvas.stamp(str(tile % 10), SMALL, middle - 1, 6, ink)
        else:
            canvas.stamp(str(tile), SMALL, middle - 2, 6, ink)
    if marked and shut_by == "slid":  # It gets no arrow, because boxes slide in different directions.
        canvas.pen.polygon(rounded(middle - 3, 0, middle + 4, 3), fill=255)
    elif marked:
        points_down = standing == (shut_by == "down")
        tip, base = (3, 0) if points_down else (0, 3)
        half = abs(tip - base)
        canvas.pen.polygon([(middle - half, base), (middle + half, base), (middle, tip)], fill=255)
    return canvas.image.crop((0, 0, width, 16))
