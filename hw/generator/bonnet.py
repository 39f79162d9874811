"""Designs the bonnet, a board the size of a Pi Zero that takes the Pi's header to keyed sockets."""

from hw.generator import components as stock
from hw.generator.circuit import GROUND, SUPPLY, Circuit, Part, in_order
from hw.generator.layout import POWER_TRACK, Layout

LENGTH, WIDTH = 65, 30
HOLES = [(x, y) for x in (3.5, 61.5) for y in (3.5, 26.5)]
FUSED = f"{SUPPLY}_FUSED"
BUTTONS = {"ROLL": ("R4", "J5"), "NEXT": ("R5", "J6"), "BACK": ("R6", "J7")}
PULL_UPS = {"SDA": "R1", "SCL": "R2", "INT": "R3"}


def circuit() -> Circuit:
    """Returns the bonnet's parts and their connections."""
    blocks = {
        "The Pi. Its 5 V is not used. The builder solders J1 on the back": [
            Part("J1", stock.PI_HEADER, stock.HEADER, fitted=False),
            Part("C1", stock.C_10U, in_order(SUPPLY, GROUND)),
        ],
        "Pull-ups. With the Pi's own 1.8k, they drive four strips at 400 kHz": [
            Part(reference, stock.R_10K if net == "INT" else stock.R_4K7, in_order(SUPPLY, net))
            for net, reference in PULL_UPS.items()
        ],
        "The strips. The fuse is for a pinched cable": [
            Part("F1", stock.FUSE, in_order(SUPPLY, FUSED)),
            Part("J2", stock.UPRIGHT_STRIP_SOCKET, stock.STRIP_CABLE | {3: FUSED}),
        ],
        "One panel: of seven pins (CS and DC low, for 0x3C), or Qwiic": [
            Part("R7", stock.R_1K, in_order("RESET", "PANEL_RST")),
            Part(
                "J3", stock.PANEL_SOCKET, in_order(SUPPLY, GROUND, "SDA", "SCL", GROUND, GROUND, "PANEL_RST")
            ),
            Part("J4", stock.QWIIC_SOCKET, in_order(GROUND, SUPPLY, "SDA", "SCL")),
        ],
        "The buzzer. R10 and R11 limit its current, and D1 takes its coil's kick": [
            Part("R8", stock.R_1K, in_order("BUZZER", "GATE")),
            Part("R9", stock.R_10K, in_order("GATE", GROUND)),
            Part("Q1", stock.TRANSISTOR, in_order("GATE", GROUND, "COIL_LOW")),
            Part("R10", stock.R_22, in_order(SUPPLY, "COIL_HIGH")),
            Part("R11", stock.R_22, in_order(SUPPLY, "COIL_HIGH")),
            Part("D1", stock.DIODE, in_order("COIL_HIGH", "COIL_LOW")),
            Part("BZ1", stock.BUZZER, in_order("COIL_HIGH", "COIL_LOW")),
        ],
    }
    for name, (resistor, socket) in BUTTONS.items():
        blocks[f"{name}, on the Pi's own pull-up"] = [
            Part(resistor, stock.R_1K, in_order(name, f"{name}_KEY")),
            Part(socket, stock.SWITCH_SOCKET, in_order(f"{name}_KEY", GROUND)),
        ]
    blocks["Screws"] = [Part(f"H{screw}", stock.HOLE, {}, fitted=False) for screw in range(1, 5)]
    return Circuit("bonnet", "shutbox bonnet", blocks)


def lay_out(board: Layout) -> None:
    """Places and routes the bonnet's parts, and saves the board."""
    board.place("J1", (8.37, 4.77), 270, back=True)
    for screw, at in enumerate(HOLES, 1):
        board.place(f"H{screw}", at)
    _bus(board)
    _buttons(board)
    _reset(board)
    _buzzer(board)
    for at in (
        (3, 10),
        (3, 20),
        (12.2, 13),
        (19, 7.5),
        (44, 8),
        (48, 10),
        (61, 12),
        (62.5, 21),
        (18, 28.8),
        (31, 28.8),
    ):
        board.via(GROUND, at)
    board.label("PIN 1", (5.2, 8), 0.8)
    board.label("shutbox", (12.5, 15.3), 1.2)
    board.finish(0, LENGTH, WIDTH, corner=2)


def _bus(board: Layout) -> None:
    for reference, x, name in (("J4", 13.6, "QWIIC"), ("J3", 24.5, "PANEL"), ("J2", 37.5, "STRIP")):
        board.place(reference, (x, 25), 180)
        board.label(name, (x, 28.9))
    board.place("F1", (44.3, 17.9), 90)
    board.place("R10", (44.3, 23.5), 270)
    board.place("R11", (46, 23.5), 270)
    board.step(FUSED, board.pad("F1", 2), 16.8, board.pad("J2", 3))
    # From left to right on the header, each takes a higher lane, so that none crosses another.
    for net, y, width in ((SUPPLY, 20.9, 0.8), ("SDA", 19.5, None), ("SCL", 18.7, None), ("INT", 17.9, None)):
        (pin,), taps = board.pads(net, "J1"), board.pads(net, "J2", "J3", "J4", "F1")
        board.lane(net, y, taps, width)
        board.track(net, pin, (pin[0], y), (min(taps)[0], y), back=True, width=width)
    board.track(SUPPLY, (44.3, 20.9), board.pad("R10", 1))
    board.track(SUPPLY, board.pad("R10", 1), board.pad("R11", 1))
    for net, reference in PULL_UPS.items():
        (pin,) = board.pads(net, "J1")
        board.place(reference, (pin[0], 8.4), 90)
        board.track(net, pin, board.pad(reference, 2))
    supply = board.pad("J1", 1)
    board.place("C1", (supply[0], 11.5), 270)
    board.track(SUPPLY, supply, board.pad("C1", 1))
    board.track(SUPPLY, (supply[0], board.pad("R3", 1)[1]), board.pad("R3", 1))


def _through_resistor(board: Layout, net: str, resistor: str, side: int = 1) -> None:
    """Routes a pin of the header's outer row to a resistor, between two pins of the inner row."""
    ((x, y),) = board.pads(net, "J1")
    board.place(resistor, (x + side * 1.27, 7.7), 270)
    board.track(net, (x, y), (x + side * 1.27, y + 1.27), board.pad(resistor, 1))


def _buttons(board: Layout) -> None:
    for (name, (resistor, socket)), x in zip(BUTTONS.items(), (21.6, 30.2, 38.8), strict=True):
        _through_resistor(board, name, resistor, -1 if name == "ROLL" else 1)
        board.place(socket, (x - 1.25, 12.2))
        board.step(f"{name}_KEY", board.pad(resistor, 2), 9.8, board.pad(socket, 1))
        board.label(name, (x, 17))


def _reset(board: Layout) -> None:
    _through_resistor(board, "RESET", "R7")
    way_down = 42.3, 14
    board.step("PANEL_RST", board.pad("R7", 2), 9.8, way_down)
    board.lane("PANEL_RST", 15.4, [way_down, board.pad("J3", 7)])


def _buzzer(board: Layout) -> None:
    x, _ = pin = board.pad("J1", 37)
    board.place("R8", (x, 7.7), 270)
    board.place("Q1", (x - 0.95, 11.4), 270)
    board.place("R9", (x + 2.6, board.pad("Q1", 1)[1]))
    board.place("BZ1", (53, 22.5), 90)
    board.place("D1", (50, 15))
    board.track("BUZZER", pin, board.pad("R8", 1))
    board.track("GATE", board.pad("R8", 2), board.pad("Q1", 1))
    board.track("GATE", board.pad("Q1", 1), board.pad("R9", 1))
    high, low, cathode, anode = (board.pad(part, pad) for part in ("BZ1", "D1") for pad in (1, 2))
    for pad in (board.pad("R10", 2), board.pad("R11", 2)):
        board.track("COIL_HIGH", pad, (pad[0], high[1]), high, width=POWER_TRACK)
    board.track("COIL_HIGH", cathode, (47.4, cathode[1]), (47.4, high[1]), high, width=POWER_TRACK)
    for pad in (board.pad("Q1", 3), anode):
        board.track("COIL_LOW", pad, (53, pad[1]), (53, low[1]), low, width=POWER_TRACK)
