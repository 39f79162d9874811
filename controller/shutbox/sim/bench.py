"""A simulated Pi for `setup` and `doctor`, with a builder who does whatever is asked."""

import heapq
import random
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from gpiozero import Factory

from shutbox.core.events import Millis
from shutbox.core.values import replace
from shutbox.hardware.discovery import kit
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.learning import wiring_of
from shutbox.hardware.discovery.probe import Input
from shutbox.hardware.tray import Port
from shutbox.settings.model import (
    EXPANDER_ADDRESSES,
    TILE_PINS,
    BoxSettings,
    ButtonsSettings,
    CameraSettings,
    DisplaySettings,
    ExpandersSettings,
    Settings,
)
from shutbox.sim.cable import Cable
from shutbox.sim.fake_expanders import FakeExpanders
from shutbox.sim.fake_oled import FakeOled
from shutbox.sim.header import MockHeader

SAMPLE_MS = 0.2
REACTION_MS = 20


class SimulatedBench(Bench):
    """`truth` is how the box is really wired. Its clock moves on each time it is read."""

    def __init__(self, truth: Settings, root: Path) -> None:
        self.root, self.header = root, MockHeader()
        self.oled = FakeOled(truth.display.driver, truth.display.address, truth.display.upside_down)
        self.programs = {"vcgencmd get_throttled": "throttled=0x0"}
        self.bounce_ms: Millis = 3
        self.wiring, self.interrupt_pin = wiring_of(truth), truth.expanders.interrupt_pin
        self.fake_expanders = FakeExpanders(truth.expander_wiring, self._interrupt)
        self._now: Millis = 0
        self.edges: list[tuple[Millis, Input, bool]] = []
        for pin, active_high in self.wiring.values():
            self._ground(pin, active_high)
        if truth.box.loom_pin is not None:
            self.header.ground(truth.box.loom_pin, True)
        bus = f"i2c-{truth.display.bus}"
        for name, content in {
            f"dev/{bus}": b"",
            f"sys/bus/i2c/devices/{bus}/of_node/clock-frequency": (400_000).to_bytes(4),
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)

    def pin_factory(self) -> AbstractContextManager[Factory]:
        return nullcontext(self.header.factory)

    def open_bus(self, display: DisplaySettings) -> Any:
        return self.oled.open_bus(display)

    def open_smbus(self, bus: int) -> Any:
        return self.fake_expanders

    def open_port(self, name: str, baud: int) -> Port:
        return Cable().open(name, baud) if name == Cable.name else super().open_port(name, baud)

    def frames(self, camera: CameraSettings) -> Any:
        from shutbox.sim.render.clips import two_dice

        return two_dice()

    def now(self) -> Millis:
        self._now += SAMPLE_MS
        while self.edges and self.edges[0][0] <= self._now:
            self._ground(*heapq.heappop(self.edges)[1:])
        return self._now

    def sleep(self, length: Millis) -> None:
        self._now += length

    def cue(self, name: Name, down: bool) -> None:
        pin, active_high = self.wiring[name]
        for edge in range(3):
            when = self._now + REACTION_MS + self.bounce_ms * edge / 2
            heapq.heappush(self.edges, (when, pin, (down != active_high) != (edge == 1)))

    def run(self, *command: str) -> str | None:
        return self.programs.get(" ".join(command))

    def end_after(self, minutes: int) -> None:
        """No real service is waiting."""

    def _ground(self, pin: Input, grounded: bool) -> None:
        self.header.ground(pin, grounded) if isinstance(pin, int) else self.fake_expanders.ground(
            *pin, grounded
        )

    def _interrupt(self, raised: bool) -> None:
        if self.interrupt_pin is not None:
            self.header.ground(self.interrupt_pin, raised)


def as_a_kit(settings: Settings, rows: int) -> Settings:
    return Settings(
        box=BoxSettings(settings.box.tiles, rows=rows),
        expanders=ExpandersSettings(tuple(EXPANDER_ADDRESSES[:rows]), interrupt_pin=kit.INTERRUPT_PIN),
        display=DisplaySettings(reset_pin=kit.RESET_PIN),
    )


def wired_anyhow(settings: Settings, chance: random.Random, rows: int | None = None) -> Settings:
    """Pins in any order, either polarity, and an SH1106. With `rows`, on expanders at any addresses."""
    tiles = settings.box.tiles
    free = {*TILE_PINS, 23, 24, 25, 26, 27} - {
        settings.buzzer.pin,
        settings.box.loom_pin,
        settings.display.reset_pin,
    }
    pins = chance.sample(sorted(free), tiles + 3)
    box: BoxSettings = replace(
        settings.box, tile_pins=tuple(pins[3:]), shut_level=tuple(chance.choices(("low", "high"), k=tiles))
    )
    return replace(
        settings,
        box=replace(box, rows=rows or 1),
        expanders=_expanders_anyhow(rows, tiles, pins[3], chance) if rows else ExpandersSettings(),
        buttons=ButtonsSettings(*pins[:3]),
        display=replace(settings.display, driver="sh1106"),
    )


def _expanders_anyhow(rows: int, tiles: int, interrupt_pin: int, chance: random.Random) -> ExpandersSettings:
    return ExpandersSettings(
        tuple(chance.sample(EXPANDER_ADDRESSES, rows)),
        tuple(tuple(chance.sample(range(16), tiles)) for _ in range(rows)),
        tuple(tuple(chance.choices(("low", "high"), k=tiles)) for _ in range(rows)),
        interrupt_pin,
    )
