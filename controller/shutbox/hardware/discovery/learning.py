"""Asks for each tile and button in turn, and learns which pin it is on."""

from dataclasses import dataclass
from typing import Protocol

from shutbox.core.errors import UserError
from shutbox.core.events import Button, Millis
from shutbox.core.language import N_, Translated, _
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.probe import Input, Movement, Probe, where
from shutbox.rules.house import ShutBy
from shutbox.settings.model import Settings

PATIENCE_MS = 60_000
TILE_QUIET_MS, BUTTON_QUIET_MS = 150, 30  # a knock can move a tile for longer than a tap lasts
OPEN_IT: Translated[ShutBy] = Translated(
    {"down": N_("Stand it up again"), "up": N_("Lay it down again"), "slid": N_("Slide it open again")}
)
NO_CHANGE = N_(
    "No pin changed. Check its wires and its ground. A hall sensor needs the magnet's south pole within"
    " 4 mm of its marked face, and an A3144 or US5881 does not work on 3.3 V."
)
NO_RETURN = N_(
    "It did not change back. Its magnet must move farther away, and a latching sensor (DRV5013) cannot work."
)


@dataclass(frozen=True)
class Wire:
    """The pin that a tile or button is on, its polarity, and how long it bounced."""

    pin: Input
    active_high: bool
    bounce: Millis


class Guide(Protocol):
    """Talks to the builder, on a terminal or on the box's display."""

    def ask(self, name: Name, down: bool) -> None:
        """Asks for a tile to be shut or opened, or for a button to be held or released."""

    def found(self, name: Name, wire: Wire) -> None: ...
    def retry(self, reason: str) -> None: ...


class Learner:
    """Asks the builder to move each input, and finds its wire."""

    def __init__(self, bench: Bench, probe: Probe, guide: Guide) -> None:
        self._bench, self.probe, self._guide = bench, probe, guide
        self.at_rest = probe.levels()
        self.wires: dict[Name, Wire] = {}

    def learn(self, name: Name) -> Wire:
        while True:
            down = self._ask(name, True, self.at_rest)
            up = self._ask(name, False, self.at_rest | down.levels)
            (pin, level), *others = down.levels.items()
            owner = next((other for other, wire in self.wires.items() if wire.pin == pin), None)
            if others:
                both = _("{one} and {other} both changed. Move one, or part the magnets.")
                self._guide.retry(both.format(one=where(pin), other=where(others[0][0])))
            elif owner is not None:
                taken = _("That was {name}, on {input}. Try again.")
                self._guide.retry(taken.format(name=called(owner), input=where(pin)))
            elif pin not in up.levels:
                raise UserError(f"{called(name).capitalize()}: " + _(NO_RETURN))
            else:
                self.wires[name] = wire = Wire(pin, level, max(down.bounce, up.bounce))
                self._guide.found(name, wire)
                return wire

    def _ask(self, name: Name, down: bool, before: dict[Input, bool]) -> Movement:
        self._guide.ask(name, down)
        self._bench.cue(name, down)
        movement = self.probe.movement(
            before, PATIENCE_MS, BUTTON_QUIET_MS if isinstance(name, str) else TILE_QUIET_MS
        )
        if movement is None:
            cure = _(NO_CHANGE if down else NO_RETURN)
            raise UserError(f"{called(name).capitalize()}: {cure}")
        return movement


def called(name: Name) -> str:
    if isinstance(name, tuple):
        return _("tile {tile} of row {row}").format(tile=name[1], row=name[0])
    return _("tile {tile}").format(tile=name) if isinstance(name, int) else name.upper()


def wiring_of(settings: Settings) -> dict[Name, tuple[Input, bool]]:
    """Returns each tile's and button's input from the settings, and whether it is high when active."""
    wiring: dict[Name, tuple[Input, bool]] = (
        {} if settings.uses_expanders else dict(settings.box.wiring.items())
    )
    for row, (address, tiles) in enumerate(settings.expander_wiring.items(), 1):
        wiring |= {(row, tile): ((address, bit), high) for tile, (bit, high) in tiles.items()}
    return wiring | {button.value: (getattr(settings.buttons, button), False) for button in Button}
