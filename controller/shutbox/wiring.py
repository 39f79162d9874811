"""Builds a box from its parts, which may be real or stand-ins."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from gpiozero import Factory

from shutbox.box import Box, Ports
from shutbox.console.attendant import Attendant
from shutbox.devices import dice
from shutbox.devices.buzzer import Buzzer
from shutbox.devices.driver import Driver
from shutbox.devices.oled import Oled, OpenBus, open_i2c
from shutbox.devices.panel import Panel
from shutbox.devices.pins import Pins
from shutbox.devices.tray import Tray
from shutbox.events import Event, Millis, Thrower
from shutbox.games.shut.game import ShutTheBox
from shutbox.games.shut.real_dice import Permits
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.table import Table
from shutbox.rules.house import Roll
from shutbox.sensing.senses import Senses
from shutbox.settings.model import Settings

THROWERS: dict[str, Thrower] = {"button": "box", "keyed": "keys", "serial": "reader"}


@dataclass(frozen=True)
class Hardware:
    """The places where a simulator can slip in beneath the libraries."""

    pin_factory: Factory
    open_bus: OpenBus = open_i2c
    throw: Callable[[int], Roll] = dice.throw


class Machine:
    """A box with its drivers. `step` never blocks; the `drivers` may, and are stepped by whoever runs it."""

    def __init__(self, settings: Settings, hardware: Hardware, now: Millis) -> None:
        self.inbox: deque[Event] = deque()
        self._parts = ExitStack()
        pins = Pins(settings, hardware.pin_factory)
        self._parts.callback(pins.close)
        self._buzzer = Buzzer(settings.buzzer.pin, hardware.pin_factory)
        self._parts.callback(self._buzzer.close)
        panel = Panel(Oled(settings.display, hardware.open_bus), self.inbox.append)
        self.drivers: list[Driver] = [panel]
        if settings.dice.source == "serial":
            self.drivers.append(Tray(settings.dice, self.inbox.append, self._dice_allowed))
        for driver in self.drivers:
            self._parts.callback(driver.close)

        table = Table(
            settings.house_rules, settings.terms, preset=settings.rules.preset, coach=settings.coach.enabled
        )
        senses = Senses(table.rules.all_tiles, pins.read(), settings.box.settle_ms)
        referee = Referee(table, senses.standing, THROWERS[settings.dice.source], now)
        self.game = game = ShutTheBox(referee, Permits(settings.dice.corrections, settings.dice.stray_dice))
        ports = Ports(pins.read, self.inbox, panel.show, self._buzzer.play, hardware.throw)
        self.box = Box(Attendant(game, now), senses, ports, now)

    def step(self, now: Millis) -> Millis:
        return min(self.box.step(now), self._buzzer.step(now))

    def close(self) -> None:
        self._parts.close()

    def _dice_allowed(self) -> tuple[int, ...]:
        return tuple(self.box.state.get("dice_allowed", (2,)))
