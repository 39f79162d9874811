"""The steps of learning a box's wiring, which the first start and `shutbox setup` both follow."""

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from itertools import product
from typing import Any, TypeAlias

from gpiozero import Factory

from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.core.language import _
from shutbox.hardware.discovery import learnt_rows
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.learning import Learner, Wire
from shutbox.hardware.discovery.probe import Probe
from shutbox.rules.seats import MAX_ROWS
from shutbox.settings.model import BoxSettings, Settings

Sections: TypeAlias = dict[str, dict[str, Any]]  # changes to the settings

USABLE_PINS = range(4, 28)


@contextmanager
def probing(
    bench: Bench, factory: Factory, settings: Settings, taken: Collection[int] = ()
) -> Iterator[Probe]:
    """Watches every free pin, and every expander that answers."""
    in_use = {*bench.pins_in_other_use(), settings.box.loom_pin, *taken}
    with bench.expanders(settings.expanders.bus) as (bus, found):
        check_rows(found)
        with closing(
            Probe(bench, factory, [pin for pin in USABLE_PINS if pin not in in_use], bus, found)
        ) as probe:
            yield probe


def check_rows(expanders: list[int]) -> None:
    if len(expanders) > MAX_ROWS:
        message = _("Something answers at {addresses}, and a box has up to {rows} rows. Unplug the others.")
        raise UserError(message.format(addresses=", ".join(map(hex, expanders)), rows=MAX_ROWS))


def learn_tiles(learner: Learner, tiles: int, learn: Callable[[Name], object] | None = None) -> Sections:
    """Learns every tile of every row. `learn` may stand in for the learner's own step, to retry a failure."""
    probe, rows, numbers = learner.probe, len(learner.probe.expanders), range(1, tiles + 1)
    always_low, probe.seen_low = {pin for pin, high in probe.levels().items() if not high}, set()
    names: list[Name] = [*product(range(1, rows + 1), numbers)] or [*numbers]
    for name in names:
        (learn or learner.learn)(name)
    interrupt = min(probe.seen_low - always_low, default=None)
    sections = (
        learnt_rows.on_expanders(learner.wires, rows, interrupt)
        if rows
        else learnt_rows.on_the_header(learner.wires)
    )
    sections["box"]["tiles"] = tiles
    return sections


def learn_button(learner: Learner, button: Button) -> int:
    """Returns the button's pin."""
    wire = learner.learn(button)
    if wire.active_high or not isinstance(wire.pin, int):
        del learner.wires[button]
        message = _(
            "{button} must join a GPIO pin to ground when it is pressed. Use its normally open contact."
        )
        raise UserError(message.format(button=button.upper()))
    return wire.pin


def settle_ms(wires: Collection[Wire]) -> int:
    """Returns how long a reading must hold, which is twice the slowest bounce."""
    return min(500, max(BoxSettings().settle_ms, *(math.ceil(2 * wire.bounce) for wire in wires)))
