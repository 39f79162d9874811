"""Draws the wiring diagrams in hw/pictures/, with Schemdraw. The tests compare their pins with the code's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import schemdraw
from gpiozero.pins.mock import MockFactory
from schemdraw import elements

from hw.generator.components import HEADER

PICTURES = Path(__file__).parents[2] / "hw/pictures"
part: Any = elements
ROW = 0.75

# Each wire is its name, its GPIO, and that GPIO's place on the board's header.
TILES = [
    (4, 7),
    (5, 29),
    (6, 31),
    (12, 32),
    (13, 33),
    (16, 36),
    (17, 11),
    (18, 12),
    (19, 35),
    (20, 38),
    (21, 40),
    (22, 15),
]
PI = [
    ("3.3 V", None, 1),
    ("Ground", None, 6),
    ("Panel SDA", 2, 3),
    ("Panel SCL", 3, 5),
    ("Panel RST", 7, 26),
    *((f"Tile {tile}", gpio, place) for tile, (gpio, place) in enumerate(TILES, 1)),
    ("ROLL", 23, 16),
    ("NEXT", 24, 18),
    ("BACK", 25, 22),
    ("Buzzer", 26, 37),
    ("Loom", 27, 13),
]
PICO = [
    ("3.3 V", None, 36),
    ("Ground", None, 38),
    *((f"Key {face}", face + 1, place) for face, place in enumerate((4, 5, 6, 7, 9, 10), 1)),
    ("Lamp", 16, 21),
    *((f"S{bit}", 10 + bit, 14 + bit) for bit in range(4)),
    ("Infrared", 15, 20),
    ("Fitted", 17, 22),
    ("Sense", 26, 31),
]


@contextmanager
def sheet(name: str) -> Iterator[Any]:
    with schemdraw.Drawing(show=False, canvas="svg") as drawing:
        drawing.config(unit=2, fontsize=12, bgcolor="white", margin=0.6)
        yield drawing
    (PICTURES / name).write_bytes(drawing.get_imagedata("svg"))


def note(text: str, x: float, y: float, size: int = 12) -> None:
    part.Label().right().at((x, y)).label(text, halign="left", fontsize=size)


def tag(name: str, at: Any) -> None:
    part.Tag(width=2.2).left().at(at).label(name)


def board(title: str, wires: Sequence[tuple[str, int | None, int]]) -> None:
    note(title, 0, 1.2, 16)
    part.Rect((0, 0.6), (4, -ROW * len(wires) + 0.2), fill="#e3f1e3").right().at((0, 0))
    for row, (name, gpio, place) in enumerate(wires):
        note(f"pin {place}" if gpio is None else f"GPIO {gpio}, pin {place}", 0.3, -ROW * row - 0.15)
        part.Line().right(0.8).at((4, -ROW * row))
        part.Tag(width=2.4).right().label(name)


def switch(title: str, name: str, x: float, y: float) -> None:
    note(title, x - 2.2, y + 1.2, 14)
    tag(name, (x, y))
    part.Button().right().at((x, y))
    part.Ground()


def transistor(name: str, x: float, y: float) -> Any:
    """Draws a low-side switch that stays off while its pin floats, and returns its collector."""
    tag(name, (x, y))
    base = part.Resistor().right().at((x, y)).label("1 kΩ").end
    part.Dot()
    part.Resistor().down().label("10 kΩ")
    part.Ground()
    part.Line().right(0.7).at(base)
    npn = part.BjtNpn(circle=True).right().anchor("base").label("BC337", "right")
    part.Ground().at(npn.emitter)
    return npn.collector


def hall_sensor(x: float, y: float) -> None:
    note("Each tile: a hall sensor, with its capacitor close by", x - 2.2, y + 3.6, 14)
    part.Rect((3, -0.8), (6.2, 0.8)).right().at((x, y))
    for text, right, up in [
        ("3 OUT", 3.1, 0),
        ("1 VCC", 4.7, 0.3),
        ("2 GND", 4.7, -0.5),
        ("DRV5023AJ", 2.6, -1.4),
    ]:
        note(text, x + right, y + up)
    tag("Tile n", (x, y))
    part.Line().right(3).at((x, y))
    part.Resistor().up().at((x + 1.5, y)).label("10 kΩ").idot()
    part.Line().right(6)
    part.Capacitor().down(3.4).label("100 nF", "bottom")
    part.Ground()
    part.Line().up(1.2).at((x + 5.3, y + 0.8)).dot()
    part.Vdd().label("3.3 V")
    part.Ground().at((x + 5.3, y - 0.8))


def panel(x: float, y: float) -> None:
    note("The seven-pin panel, set for I2C", x - 3, y + 1.2, 14)
    wires = {"VCC": "3.3 V", "GND": "Ground", "DIN": "Panel SDA", "CLK": "Panel SCL"}
    wires |= {"CS": "Ground", "DC": "Ground", "RST": "Panel RST"}
    part.Rect((0.6, 0.6), (3.6, -ROW * len(wires) + 0.2), fill="#e3e9f6").right().at((x, y))
    for row, (pin, name) in enumerate(wires.items()):
        tag(name, (x, y - ROW * row))
        part.Line().right(0.6).at((x, y - ROW * row))
        note(pin, x + 0.8, y - ROW * row - 0.15)
    note("A four-pin panel has only the first four.", x - 3, y - ROW * len(wires) - 0.6)


def box() -> None:
    with sheet("box-wiring.svg"):
        board("Raspberry Pi", PI)
        hall_sensor(11, -2.4)
        switch("Each button, or a tile's switch", "ROLL ...", 11, -6.6)
        note("Optional: the loom's plug", 16.8, -5.4, 14)
        tag("Loom", (19, -6.6))
        part.Line().right(1).at((19, -6.6))
        part.Ground()
        note("The buzzer", 8.8, -9, 14)
        collector = transistor("Buzzer", 11, -12.6)
        top = part.Resistor().up().at(collector).label("1 kΩ").idot().dot().end
        part.Vdd().label("3.3 V")
        part.Line().right(2).at(top)
        part.Crystal().down().label("piezo", "bottom")
        part.Line().left(2)
        panel(26, 0)
        note("The panel's VCC goes to 3.3 V, never 5 V. Tags with the same name are joined.", 0, -17, 14)


def header() -> None:
    """Draws the Pi's header as it is seen from above, with the SD card's end at the top."""
    by_hand = {place: name for name, _, place in PI}
    with sheet("header.svg"):
        for x, title, uses in ((0, "The bonnet uses", HEADER), (15, "The hand-wired build uses", by_hand)):
            note(title, x - 2.2, 1.2, 16)
            part.Rect((-0.5, 0.5), (1.5, -19 * ROW - 0.5), fill="#e3f1e3").right().at((x, 0))
            for place, pin in MockFactory().board_info.headers["J8"].pins.items():
                at = x + pin.col - 1, -ROW * (pin.row - 1)
                if pin.name == "5V":
                    fill, use = "#ff9d9d", "never"
                elif place in uses:
                    fill, use = "#ffd966", uses[place]
                else:
                    fill, use = "white", ""
                part.Dot(radius=0.33, open=True, zorder=2).at(at).fill(fill)
                part.Label(zorder=5).right().at((at[0], at[1] - 0.15)).label(str(place), fontsize=10)
                text = pin.name
                if use and pin.name not in ("GND", "3V3"):
                    text += f": {use}"
                side, away = ("right", -0.7) if pin.col == 1 else ("left", 0.7)
                part.Label().right().at((at[0] + away, at[1] - 0.15)).label(text, halign=side)


def reflectance_sensor(x: float, y: float) -> None:
    note("Pockets: ten QRE1114GRs, on one transistor", x - 2.2, y + 7, 14)
    collector = transistor("Infrared", x, y)
    part.LED().up().reverse().at(collector).label("pins 1, 2")
    top = part.Resistor().up().label("150 Ω").end
    part.Vdd().label("3.3 V")
    part.Vdd().at((top.x + 3.6, top.y)).label("3.3 V")
    out = part.Resistor().down().label("4.7 kΩ").dot().end
    eye = part.NpnPhoto().right().anchor("collector").label("pins 3, 4", "right")
    part.Ground().at(eye.emitter)
    part.Line().right(1).at(out)
    part.Tag(width=2.2).right().label("I0 to I9")


def tray() -> None:
    with sheet("tray-wiring.svg"):
        board("Raspberry Pi Pico", PICO)
        switch("Each key", "Key n", 11, 0)
        note("The lamp", 15, 1.2, 14)
        tag("Lamp", (17.2, 0))
        part.Resistor().right().at((17.2, 0)).label("330 Ω")
        part.LED().right()
        part.Ground()
        reflectance_sensor(11, -9.2)
        note(
            "With pockets, join Fitted to Ground, and wire a CD74HC4067: VCC to 3.3 V, GND and E to Ground,",
            0,
            -13,
            14,
        )
        note(
            "COM to Sense, and S0 to S3 by name. I0 to I4 are the left pocket's centre, back left corner,",
            0,
            -13.7,
            14,
        )
        note("back right corner, back edge and right edge. I5 to I9 are the right pocket's.", 0, -14.4, 14)


if __name__ == "__main__":
    box()
    header()
    tray()
