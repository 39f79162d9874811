"""Designs the sensor strip. Its parts are all on one face, which is mounted downwards, clear of the tiles."""

from typing import TypeAlias

from hw.generator import components as stock
from hw.generator.circuit import GROUND, SUPPLY, Circuit, Part, in_order
from hw.generator.layout import Layout, Point
from hw.generator.row import SENSOR_LINE, WIDTH, Row

Taps: TypeAlias = dict[str, list[Point]]  # for each lane, the points that join it

INPUT_PINS = (*range(4, 12), *range(13, 17))  # the expander's inputs 0 to 11
SIGNATURE = {17: "HIGH", 18: "LOW", 19: "HIGH", 20: "LOW"}  # inputs 12 to 15, by which the box knows a strip
# The lanes across the back, by their distance from the sensor edge.
LANES = {SUPPLY: 5.6, "SDA": 9.2, GROUND: 10, "SCL": 10.8, "A0": 11.55, "INT": 12.35, "A1": 13.1}
# Six more run under the expander, which follows tile 6. Each serves a tile to its left and one to its right.
TILE_LANES = tuple(14.4 + 0.6 * lane for lane in (0, 1, 2, 3, 4, 5, 4, 5, 3, 2, 1, 0))
EXPANDER_AFTER, ADDRESS_SWITCH_AFTER = 6, 5


def circuit(row: Row, switches: bool) -> Circuit:
    """Returns the strip's parts and connections. With `switches`, sockets are fitted instead of sensors."""
    tiles = range(1, row.tiles + 1)
    expander = {1: "U20_INT", 2: "A1", 3: GROUND, 12: GROUND, 21: "A0", 22: "SCL", 23: "SDA", 24: SUPPLY}
    expander |= {INPUT_PINS[tile - 1]: f"TILE{tile}" for tile in tiles} | SIGNATURE
    blocks = {
        "The expander. R22 guards against a reversed cable. R23 and R24 set the signature": [
            Part("U20", stock.EXPANDER, expander),
            Part("C20", stock.C_100N, in_order(SUPPLY, GROUND)),
            Part("R22", stock.R_330, in_order("INT", "U20_INT")),
            Part("R23", stock.R_330, in_order(GROUND, "LOW")),
            Part("R24", stock.R_10K, in_order(SUPPLY, "HIGH")),
        ],
        "The address is 0x20, plus 1 for switch 1 and 2 for switch 2": [
            Part("SW1", stock.ADDRESS_SWITCH, in_order("A0", "A1", SUPPLY, SUPPLY)),
            Part("R20", stock.R_10K, in_order("A0", GROUND)),
            Part("R21", stock.R_10K, in_order("A1", GROUND)),
        ],
        "To the bonnet, and to the next strip. The pull-ups are on the bonnet": [
            Part(reference, stock.STRIP_SOCKET, stock.STRIP_CABLE) for reference in ("J20", "J21")
        ],
        "Screws": [Part(f"H{screw}", stock.HOLE, {}, fitted=False) for screw in range(1, 5)],
    }
    for tile in tiles:
        blocks[f"Tile {tile}: low when shut"] = [
            Part(f"U{tile}", stock.HALL_SENSOR, in_order(SUPPLY, f"TILE{tile}", GROUND), fitted=not switches),
            Part(f"C{tile}", stock.C_100N, in_order(SUPPLY, GROUND), fitted=not switches),
            Part(f"R{tile}", stock.R_10K, in_order(SUPPLY, f"TILE{tile}")),
            Part(f"J{tile}", stock.SWITCH_SOCKET, in_order(GROUND, f"TILE{tile}"), fitted=switches),
        ]
    return Circuit("strip", f"shutbox strip, {row.tiles} tiles at {row.pitch:g} mm", blocks)


def lay_out(board: Layout, row: Row) -> None:
    """Places and routes the strip's parts, and saves the board."""
    for reference, x, name in zip(("J20", "J21"), row.sockets, ("IN", "OUT"), strict=True):
        board.place(reference, (x, 17.9))
        board.label(name, (x, 13.8))
        board.label(name, (x, 18.5), 1.5, back=True)
    for screw, x in enumerate(row.screws, 1):
        board.place(f"H{screw}", (x, SENSOR_LINE))
    taps = {net: board.pads(net, "J20", "J21") for net in LANES}
    _expander(board, row.after(EXPANDER_AFTER), taps)
    _address_switch(board, row.after(ADDRESS_SWITCH_AFTER), taps)
    for tile, x in enumerate(row.centres, 1):
        _tile(board, tile, x, taps)
    for net, y in LANES.items():
        board.lane(net, y, taps[net], {SUPPLY: 0.8, GROUND: 0.6}.get(net))
    middle = sum(row.ends) / 2
    title = f"shutbox {row.tiles} x {row.pitch:g} mm. This side up. North pole to each +"
    board.label(title, (middle, 18.5), size=1.4, back=True)
    board.finish(*row.ends, WIDTH, corner=1)


def _tile(board: Layout, tile: int, x: float, taps: Taps) -> None:
    sensor, capacitor, pull_up, socket = (f"{kind}{tile}" for kind in "UCRJ")
    net = f"TILE{tile}"
    board.place(sensor, (x, SENSOR_LINE), 90)
    board.place(capacitor, (x - 2.6, SENSOR_LINE + 0.16), 90)
    board.place(pull_up, (x + 2.6, SENSOR_LINE + 0.11), 270)
    board.place(socket, (x - 1.25, 7.5))
    board.keep_off_the_pour(socket)  # the lanes cut the pour into islands there
    board.track(SUPPLY, board.pad(sensor, 1), board.pad(capacitor, 1))
    board.track(GROUND, board.pad(sensor, 3), (x - 1.35, 1.3), board.pad(capacitor, 2))
    board.via(GROUND, (x - 1.35, 1.4))
    round_the_side = x + 3.7, SENSOR_LINE
    board.step(SUPPLY, board.pad(pull_up, 1), board.pad(pull_up, 1)[1], round_the_side)
    taps[SUPPLY] += [board.pad(capacitor, 1), round_the_side]
    taps[GROUND].append(board.pad(socket, 1))
    board.track(net, board.pad(pull_up, 2), board.pad(sensor, 2))
    board.step(net, board.pad(sensor, 2), 5, board.pad(socket, 2))
    board.lane(net, TILE_LANES[tile - 1], board.pads(net, socket, "U20"))
    board.label(str(tile), (x, 12.4))
    board.label("+", (x, SENSOR_LINE), 3, back=True)
    board.label(str(tile), (x, 13), 2.5, back=True)


def _expander(board: Layout, x: float, taps: Taps) -> None:
    board.place("U20", (x, 15.9), 90)
    board.place("C20", (x - 1.5, 7.6))
    board.step(SUPPLY, board.pad("U20", 24), 7.6, board.pad("C20", 1))
    taps[SUPPLY].append(board.pad("C20", 1))
    taps[GROUND].append(board.pad("C20", 2))
    for net in ("SDA", "SCL", "A0"):
        taps[net] += board.pads(net, "U20")
    board.place("R22", (x - 5.1, 18), 270)
    board.step("U20_INT", board.pad("R22", 2), board.pad("R22", 2)[1], board.pad("U20", 1))
    taps["INT"].append(board.pad("R22", 1))
    way_out = x - 4.35, 14  # A1 is on the far side, and leaves from under the package
    board.step("A1", board.pad("U20", 2), 16.3, way_out)
    taps["A1"].append(way_out)
    board.lane(GROUND, 20.1, [board.pad("U20", 3), board.pad("U20", 12)])
    board.place("R23", (x + 0.8, 8.4), 270)
    board.place("R24", (x + 2.4, 8.4), 270)
    board.track(GROUND, board.pad("C20", 2), board.pad("R23", 1))
    taps[SUPPLY].append(board.pad("R24", 1))
    for pin in (18, 20):
        board.step("LOW", board.pad("U20", pin), 11, board.pad("R23", 2))
    board.step("HIGH", board.pad("U20", 19), 14.3, board.pad("U20", 17))
    board.step("HIGH", board.pad("U20", 17), 11.7, board.pad("R24", 2))


def _address_switch(board: Layout, x: float, taps: Taps) -> None:
    board.place("SW1", (x, 17.2))
    board.place("R20", (x - 1, 7.8), 90)
    board.place("R21", (x + 1, 7.8), 90)
    way_out = x - 5, 14  # A1's pad is behind A0's
    board.step("A1", board.pad("SW1", 2), board.pad("SW1", 2)[1], way_out)
    board.track(SUPPLY, board.pad("SW1", 3), board.pad("SW1", 4))
    taps["A0"] += [board.pad("SW1", 1), board.pad("R20", 1)]
    taps["A1"] += [way_out, board.pad("R21", 1)]
    taps[SUPPLY].append(board.pad("SW1", 4))
    board.label("ROW", (x, 14.1), 0.8)
    board.label("+1", (x + 6.1, 16.4), 0.8)
    board.label("+2", (x + 6.1, 18), 0.8)
