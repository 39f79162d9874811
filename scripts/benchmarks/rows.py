"""Times a flip on four rows of expanders, in turn with one row on the header's pins.

The expanders share the panel's bus, which is as slow as a real one at 400 kHz.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from statistics import median, quantiles
from unittest.mock import patch

from scripts.benchmarks.timing import SlowOled
from shutbox.app.drivers import clock
from shutbox.app.loop import Loop
from shutbox.settings.model import BoxSettings, DiceSettings, Settings
from shutbox.settings.wiring import ExpandersSettings
from shutbox.sim.simulator import Simulator

SPELLS = 6
BYTES_A_READ = 5  # the address, the register, the address again, and two ports
ON_THE_HEADER = "One row, on the header"
SIDES = {
    ON_THE_HEADER: Settings(dice=DiceSettings("serial")),
    "Four rows": Settings(
        BoxSettings(rows=4), ExpandersSettings(interrupt_pin=4), dice=DiceSettings("serial")
    ),
    "Four rows, with no interrupt line": Settings(BoxSettings(rows=4), dice=DiceSettings("serial")),
}


def spell(settings: Settings) -> tuple[list[float], float]:
    """Runs a box, and returns each flip's milliseconds and the percentage of CPU used in mid-turn."""
    oled = SlowOled(400)
    simulator = Simulator(settings, clock(), oled=oled)
    read, loop = simulator.expanders.read_i2c_block_data, Loop(simulator.assembly)

    def read_slowly(address: int, register: int, length: int) -> list[int]:
        with oled.bus_busy_for(BYTES_A_READ):
            return read(address, register, length)

    def flip(tile: int, shut: bool) -> Callable[[], None]:
        if settings.uses_expanders:
            return partial(simulator.expanders.ground, 0x20, tile - 1, shut)
        return partial(simulator.header.ground, settings.box.pins[tile - 1], shut)

    with patch.object(simulator.expanders, "read_i2c_block_data", read_slowly):
        thread = threading.Thread(target=loop.run)
        thread.start()
        time.sleep(0.3)
        simulator.throw_in_tray((6, 6))
        time.sleep(0.5)
        flips = [oled.time(flip(tile, shut))[0] for tile in range(1, 10) for shut in (True, False)]
        time.sleep(2)
        cpu = time.process_time()
        time.sleep(2)
        cpu = (time.process_time() - cpu) / 2 * 100
        loop.stop()
        thread.join()
    simulator.close()
    return flips, cpu


def main() -> None:
    spells = [{side: spell(settings) for side, settings in SIDES.items()} for _ in range(SPELLS)]
    figures = {}
    for side in SIDES:
        flips = [flip for each in spells for flip in each[side][0]]
        figures[side] = median(flips), quantiles(flips, n=20)[-1], median(each[side][1] for each in spells)
    print(f"{'':34}{'median, ms':>16}{'95th, ms':>16}{'CPU, %':>16}")
    for side, mine in figures.items():
        cells = (
            f"{one:9.2f} ({one / base:.2f})" for one, base in zip(mine, figures[ON_THE_HEADER], strict=True)
        )
        print(f"{side:34}{''.join(cells)}")


if __name__ == "__main__":
    main()
