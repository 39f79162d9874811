"""Times a flip until its pixels arrive, beside gpiozero and luma used the usual way.

Each side runs in a process of its own, on mock pins and a panel whose bus is as slow as the real one.
"""

import json
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from scripts.benchmarks.timing import SlowOled
from shutbox.settings.model import DiceSettings, DisplaySettings, Settings

PINS = Settings().box.pins
Ground = Callable[[int, bool], None]


def usual(oled: SlowOled) -> Ground:
    """Starts the usual design: an edge callback that waits out the bounce, and redraws luma's canvas."""
    from gpiozero import Button
    from gpiozero.pins.mock import MockFactory
    from luma.core.render import canvas
    from luma.oled.device import ssd1306

    panel, factory = ssd1306(oled.open_bus(DisplaySettings())), MockFactory()
    sensors = [Button(pin, pin_factory=factory) for pin in PINS]

    def redraw() -> None:
        time.sleep(Settings().box.settle_ms / 1000)
        standing = [str(tile) for tile, sensor in enumerate(sensors, 1) if not sensor.is_pressed]
        with canvas(panel) as pen:
            pen.text((0, 24), " ".join(standing), fill=1)

    for sensor in sensors:
        sensor.when_pressed = sensor.when_released = redraw
    redraw()

    def ground(pin: int, low: bool) -> None:
        if low:
            factory.pin(pin).drive_low()
        else:
            factory.pin(pin).drive_high()

    return ground


def ours(oled: SlowOled, settings: Settings | None = None) -> Ground:
    """Starts a box in mid-turn, and returns the function that grounds its pins."""
    from shutbox.app.drivers import clock
    from shutbox.app.loop import Loop
    from shutbox.sim.simulator import Simulator

    simulator = Simulator(settings or Settings(dice=DiceSettings("serial")), clock(), oled=oled)
    threading.Thread(target=Loop(simulator.assembly).run, daemon=True).start()
    time.sleep(0.5)
    simulator.throw_in_tray((6, 6))
    return simulator.header.ground


def measure(side: str, kilohertz: int) -> dict[str, float]:
    oled = SlowOled(kilohertz)
    ground = ours(oled) if side == "ours" else usual(oled)
    time.sleep(1.5)
    flips = [oled.time(partial(ground, pin, shut)) for pin in PINS * 3 for shut in (True, False)]
    cpu = time.process_time()
    time.sleep(5)
    return {
        "flip to pixels, ms": median(milliseconds for milliseconds, _ in flips),
        "bytes a flip": median(sent for _, sent in flips),
        "memory, MiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "CPU in mid-turn, %": (time.process_time() - cpu) / 5 * 100,
    }


def main() -> None:
    print(f"{'':32}{'shutbox':>9}{'usual':>9}{'ratio':>7}")
    for kilohertz in ("400", "100"):
        mine, theirs = (
            json.loads(
                subprocess.check_output([sys.executable, "-m", "scripts.benchmarks.flip", side, kilohertz])
            )
            for side in ("ours", "usual")
        )
        for name in mine:
            ratio = mine[name] / theirs[name]
            print(f"{kilohertz} kHz {name:24}{mine[name]:9.1f}{theirs[name]:9.1f}{ratio:7.2f}")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
    else:
        main()
