"""A paper template at true size, in sheets that fit both A4 and Letter."""

from pathlib import Path
from typing import Any

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from hw.generator.row import SENSOR_LINE, WIDTH, Row

PAGE = 279, 210  # Letter's length and A4's width
MARGIN, RULE = 20, 100
MAGNET, PILOT = 4, 1.5
STRIP_AT, MAGNETS_AT = 125, 75


def write(row: Row, path: Path) -> None:
    page = Canvas(str(path), pagesize=(PAGE[0] * mm, PAGE[1] * mm), invariant=True)
    page.setViewerPreference("PrintScaling", "None")
    for sheet, (left, right) in enumerate(row.pieces, 1):
        page.scale(mm, mm)
        page.setLineWidth(0.15)
        _heading(page, f"shutbox: {row.tiles} tiles at {row.pitch:g} mm. Sheet {sheet} of {len(row.pieces)}")
        page.translate(MARGIN - left, 0)
        _floor(page, row, left, right)
        _magnets(page, row, left, right)
        page.showPage()
    page.save()


def _heading(page: Any, title: str) -> None:
    _text(page, title, MARGIN, 185, 6)
    _text(page, f"Print at 100%, and check that this line is {RULE} mm long.", MARGIN, 42)
    page.line(MARGIN, 35, MARGIN + RULE, 35)
    for mark in range(0, RULE + 1, 10):
        page.line(MARGIN + mark, 35, MARGIN + mark, 38)


def _floor(page: Any, row: Row, left: float, right: float) -> None:
    _text(
        page, f"The floor: lay each + under its shut tile's magnet. Drill {PILOT} mm at each ring.", left, 160
    )
    _text(page, "Hinges on this side", left, STRIP_AT + WIDTH + 2)
    page.rect(left, STRIP_AT, right - left, WIDTH)
    for tile, x in enumerate(row.centres, 1):
        if left < x < right:
            _cross(page, x, STRIP_AT + SENSOR_LINE)
            page.drawCentredString(x, STRIP_AT + 11, str(tile))
    for x in row.screws:
        if left < x < right:
            _cross(page, x, STRIP_AT + SENSOR_LINE, PILOT * 2)
    if len(row.pieces) > 1:
        _text(page, "Cut out both sheets' outlines, and tape them end to end.", left, STRIP_AT - 7)


def _magnets(page: Any, row: Row, left: float, right: float) -> None:
    _text(page, f"The tiles: hold this over the faces that land. Drill {MAGNET} mm, 3 mm deep.", left, 90)
    page.rect(left, MAGNETS_AT - 8, right - left, 16)
    for x in row.centres:
        if left < x < right:
            _cross(page, x, MAGNETS_AT, MAGNET)


def _cross(page: Any, x: float, y: float, ring: float = 0) -> None:
    page.line(x - 2.5, y, x + 2.5, y)
    page.line(x, y - 2.5, x, y + 2.5)
    if ring:
        page.circle(x, y, ring / 2)


def _text(page: Any, text: str, x: float, y: float, size: float = 4) -> None:
    page.setFont("Helvetica", size)
    page.drawString(x, y, text)
