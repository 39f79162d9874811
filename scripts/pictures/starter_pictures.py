"""Draws a picture for each stage of the starter build, in hw/pictures/."""

from pathlib import Path

from gpiozero.pins.mock import MockFactory

PICTURES = Path(__file__).parents[2] / "hw/pictures"
NAMES = {place: pin.name for place, pin in MockFactory().board_info.headers["J8"].pins.items()}
PLACES = {name: place for place, name in NAMES.items()}
RED, BLACK, BLUE, YELLOW, PURPLE = "#d62828", "#222", "#1d6fd6", "#d9a400", "#8e44ad"
GREEN, WOOD, METAL = "#1f7a45", "#e0b97f", "#c9ced3"
BOARD_TOP, BOARD_BOTTOM = 215, 425

# A number is a place on the Pi's header.
DISPLAY = {"GND": (6, BLACK), "VCC": (1, RED), "SCL": (5, YELLOW), "SDA": (3, BLUE)}
BUTTONS = {"BACK": ("GPIO25", 20), "NEXT": ("GPIO24", 20), "ROLL": ("GPIO23", 14)}
TILES = [f"GPIO{pin}" for pin in (4, 17, 27, 22, 5, 6, 13, 19, 21)]
TILE_GROUNDS, BUZZER = (9, 25, 39), ("GPIO26", 34)


def box(x: float, y: float, width: float, height: float, fill: str, round_by: float = 4) -> str:
    size = f'width="{width}" height="{height}" rx="{round_by}"'
    return f'<rect x="{x}" y="{y}" {size} fill="{fill}" stroke="#0005"/>'


def disc(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="#0007"/>'


def text(words: str, x: float, y: float, size: int = 16, fill: str = BLACK, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{fill}" text-anchor="{anchor}">{words}</text>'


def terminal(place: int) -> tuple[float, float]:
    """Returns where a wire enters a terminal. The even places are along the top."""
    return 150 + 38 * ((place - 1) // 2), BOARD_BOTTOM if place % 2 else BOARD_TOP


def wire(name: str, place: int, x: float, y: float, colour: str) -> str:
    """Draws a wire from a terminal. One from the top to a part below goes round the board's nearer end."""
    start, level = terminal(place)
    path = f"M{start} {level}C{start} {(level + y) / 2} {x} {(level + y) / 2} {x} {y}"
    if level == BOARD_TOP < y:
        side = 85 if start < 500 else 945
        path = f"M{start} {level}v-22H{side}V{BOARD_BOTTOM}C{side} {y - 50} {x} {y - 70} {x} {y}"
    look = 'fill="none" stroke-linejoin="round" stroke-linecap="round"'
    return (
        f'<path d="{path}" {look} stroke="#fff" stroke-width="7"/>'
        f'<path d="{path}" {look} stroke="{colour}" stroke-width="4">'
        f"<title>{name}: {NAMES[place]}</title></path>"
    )


def terminal_board(used: set[int]) -> str:
    parts = [box(105, BOARD_TOP, 812, BOARD_BOTTOM - BOARD_TOP, "#20313f", 12)]
    for place, name in NAMES.items():
        x, y = terminal(place)
        top = y - 36 if place % 2 else y
        if name == "5V":
            colour = "#ff6b6b"
        elif place in used:
            colour = "#ffe066"
        else:
            colour = "#93a4b1"
        parts += [box(x - 19, top, 38, 36, "#39a85b", 2), disc(x, top + 18, 11, METAL)]
        parts.append(f'<path d="M{x - 7} {top + 23}l14-10" stroke="#555" stroke-width="3"/>')
        label = text(name, 0, 5, 15, colour, "start" if place % 2 else "end")
        parts.append(
            f'<g transform="translate({x} {top - 5 if place % 2 else top + 41})rotate(-90)">{label}</g>'
        )
    parts.append(text("Never use 5V", 190, 175, 17, RED))
    return "".join(parts)


def display(x: float, y: float, *lines: str) -> str:
    parts = [box(x, y, 200, 180, "#1b4fa0", 8), box(x + 12, y + 52, 176, 104, "#05070a")]
    parts += [disc(x + across, y + down, 6, "#fff") for across in (13, 187) for down in (13, 168)]
    for place, name in enumerate(DISPLAY):
        at = x + 46 + 36 * place
        parts += [box(at - 7, y - 14, 14, 30, BLACK, 1), text(name, at, y + 36, 14, "#fff")]
    return "".join(
        parts + [text(line, x + 100, y + 96 + 28 * n, 20, "#bfe9ff") for n, line in enumerate(lines)]
    )


def button(name: str, x: float, y: float) -> str:
    colour = {"BACK": "#8a8f94", "NEXT": BLUE, "ROLL": RED}[name]
    return disc(x, y, 32, BLACK) + disc(x, y, 25, colour) + text(name, x, y - 42, 18)


def side_view(x: float, y: float, is_shut: bool) -> str:
    """Draws a tile from its side, hinged at (x, y), over a reed switch."""
    tile = box(0, -11, 150, 22, WOOD) + box(112, 11, 24, 7, "#7d858c", 1) + disc(0, 0, 5, METAL)
    turned = f'<g transform="translate({x} {y})rotate({0 if is_shut else -100})">{tile}</g>'
    floor = box(x - 50, y + 36, 240, 14, "#b58750", 1) + box(x + 40, y + 20, 92, 16, "#f4f4f4", 6)
    return floor + box(x + 70, y + 17, 26, 21, "#69b7ffaa", 0) + turned


def see_the_display() -> tuple[int, str]:
    wires = [
        wire(name, place, 176 + 36 * n, 520, colour)
        for n, (name, (place, colour)) in enumerate(DISPLAY.items())
    ]
    pi = [box(560, 500, 330, 152, GREEN, 14), box(598, 508, 256, 26, BLACK, 1), box(680, 555, 62, 62, "#333")]
    pi += [disc(604 + 12.8 * (n // 2), 515 + 12 * (n % 2), 3, "#e8c35a") for n in range(40)]
    pi += [disc(x, y, 7, "#fff") for x in (578, 872) for y in (518, 634)]
    pi += [box(548, 552, 70, 54, METAL), box(596, 630, 56, 28, METAL), box(752, 634, 40, 24, METAL)]
    pi += [
        box(814, 634, 40, 24, METAL),
        text("card", 520, 585),
        text("power", 834, 680),
        text("USB", 772, 680),
    ]
    notes = text("The terminal board presses on to all 40 pins of the Pi.", 720, 480)
    notes += text(
        "Go by the printed names: your display and terminal board may have another order.", 500, 730
    )
    board = terminal_board({place for place, _colour in DISPLAY.values()})
    return 140, "".join([board, *wires, display(130, 520, "Press ROLL"), *pi, notes])


def add_the_buttons() -> tuple[int, str]:
    parts = [terminal_board({place for pin, ground in BUTTONS.values() for place in (PLACES[pin], ground)})]
    for x, name in zip((620, 470, 320), BUTTONS, strict=True):
        pin, ground = BUTTONS[name]
        parts += [wire(name, PLACES[pin], x + 9, 100, PURPLE), wire(name, ground, x - 9, 100, BLACK)]
        parts.append(button(name, x, 75))
    notes = text("Each button has one lead in its own terminal, and one in GND.", 500, 460)
    return 0, "".join([*parts, notes, display(760, 20, "Language")])


def try_one_tile() -> tuple[int, str]:
    pin, ground = PLACES[TILES[0]], TILE_GROUNDS[0]
    parts = [
        terminal_board({pin, ground}),
        side_view(280, 640, is_shut=False),
        side_view(680, 640, is_shut=True),
    ]
    parts += [wire("Tile 1", pin, 322, 664, PURPLE), wire("Tile 1", ground, 330, 662, BLACK)]
    parts += [
        text("Open", 350, 720, 20),
        text("Shut", 750, 720, 20),
        text("reed switch, taped down", 450, 645),
    ]
    parts += [text("magnet", 205, 520), text("The magnet lands over one end", 790, 585)]
    return 140, "".join([*parts, text("of the switch, within 4 mm.", 790, 607)])


def fit_them_all() -> tuple[int, str]:
    parts = [terminal_board({*(PLACES[pin] for pin in TILES), *TILE_GROUNDS}), box(90, 585, 840, 120, WOOD)]
    for index, pin in enumerate(TILES):
        x, name = 150 + 90 * index, f"Tile {index + 1}"
        parts += [
            wire(name, TILE_GROUNDS[index // 3], x + 4, 600, BLACK),
            wire(name, PLACES[pin], x - 4, 600, PURPLE),
        ]
        parts += [box(x - 11, 598, 22, 70, "#f4f4f4", 8), text(str(index + 1), x + 28, 645, 22)]
        parts.append(text(pin, x, 693, 15))
    return 140, "".join([*parts, text("Twist the ground wires together in threes.", 500, 732)])


def play() -> tuple[int, str]:
    pin, ground = BUZZER
    parts = [terminal_board({PLACES[pin], ground}), wire("Buzzer", PLACES[pin], 850, 530, RED)]
    parts += [wire("Buzzer", ground, 870, 530, BLACK), disc(860, 560, 38, BLACK), disc(860, 560, 5, "#777")]
    parts += [
        text("passive piezo", 860, 622),
        box(60, 490, 470, 220, "#b58750", 8),
        box(75, 505, 440, 190, GREEN),
    ]
    for tile in range(1, 10):
        x, is_shut = 36 + 47 * tile, tile in (3, 6)
        parts.append(box(x, 560 if is_shut else 510, 42, 62, WOOD))
        if not is_shut:
            parts.append(text(str(tile), x + 21, 552, 28))
    parts += [display(560, 500, "Press ROLL")]
    return 140, "".join(parts)


STAGES = see_the_display, add_the_buttons, try_one_tile, fit_them_all, play

if __name__ == "__main__":
    for number, stage in enumerate(STAGES, 1):
        top, drawing = stage()
        height = 610 if top else 480
        (PICTURES / f"stage-{number}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif"'
            f' viewBox="0 {top} 1000 {height}">'
            f'<rect y="{top}" width="1000" height="{height}" fill="#fff"/>{drawing}</svg>\n'
        )
