"""Asks for each tile and button in turn, and learns which pin it is on."""

from collections.abc import Callable
from dataclasses import dataclass

from shutbox.core.errors import UserError
from shutbox.core.events import Button, Millis
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.probe import Input, Movement, Probe, where
from shutbox.rules.house import ShutBy
from shutbox.settings.model import Settings

PATIENCE_MS = 60_000
OPEN_IT = {"down": "Stand it up again", "up": "Lay it down again", "slid": "Slide it open again"}
NO_CHANGE = (
    "No pin changed. Check its wires and its ground. A hall sensor needs the magnet's south pole within"
    " 4 mm of its marked face, and an A3144 or US5881 does not work on 3.3 V."
)
NO_RETURN = (
    "It did not change back. Its magnet must move farther (see hw/magnets.md),"
    " and a latching sensor (DRV5013) is no use."
)


@dataclass(frozen=True)
class Wire:
    """The pin that a tile or button is on, its polarity, and how long it bounced."""

    pin: Input
    active_high: bool
    bounce: Millis


class Learner:
    """Asks the builder to move each input, and finds its wire."""

    def __init__(self, bench: Bench, probe: Probe, say: Callable[[str], None], shut_by: ShutBy) -> None:
        self._bench, self._probe, self._say, self._open_it = bench, probe, say, OPEN_IT[shut_by]
        self._at_rest = probe.levels()
        self.wires: dict[Name, Wire] = {}

    def learn(self, name: Name) -> Wire:
        while True:
            down = self._ask(name, True, self._at_rest)
            up = self._ask(name, False, self._at_rest | down.levels)
            (pin, level), *others = down.levels.items()
            owner = next((other for other, wire in self.wires.items() if wire.pin == pin), None)
            if others:
                self._say(
                    f"  {where(pin)} and {where(others[0][0])} both changed. Move one, or part the magnets."
                )
            elif owner is not None:
                self._say(f"  That was {called(owner)}, on {where(pin)}. Try again.")
            elif pin not in up.levels:
                raise UserError(f"{called(name).capitalize()}: {NO_RETURN}")
            else:
                self.wires[name] = wire = Wire(pin, level, max(down.bounce, up.bounce))
                reads = f"{'high' if level else 'low'} when {'held' if isinstance(name, str) else 'shut'}"
                self._say(f"  {where(pin)}, {reads}, bounces for {wire.bounce:.1f} ms")
                return wire

    def _ask(self, name: Name, down: bool, before: dict[Input, bool]) -> Movement:
        verbs = (
            (f"{self._open_it}.", f"Shut {called(name)}.")
            if not isinstance(name, str)
            else ("Let go.", f"Hold {called(name)}.")
        )
        self._say(verbs[down] if down else f"  {verbs[down]}")
        self._bench.cue(name, down)
        movement = self._probe.movement(before, PATIENCE_MS)
        if movement is None:
            raise UserError(f"{called(name).capitalize()}: {NO_CHANGE if down else NO_RETURN}")
        return movement


def called(name: Name) -> str:
    if isinstance(name, tuple):
        return f"tile {name[1]} of row {name[0]}"
    return f"tile {name}" if isinstance(name, int) else name.upper()


def wiring_of(settings: Settings) -> dict[Name, tuple[Input, bool]]:
    """Returns each tile's and button's input from the settings, and whether it is high when active."""
    wiring: dict[Name, tuple[Input, bool]] = (
        {} if settings.uses_expanders else dict(settings.box.wiring.items())
    )
    for row, (address, tiles) in enumerate(settings.expander_wiring.items(), 1):
        wiring |= {(row, tile): ((address, bit), high) for tile, (bit, high) in tiles.items()}
    return wiring | {button.value: (getattr(settings.buttons, button), False) for button in Button}
