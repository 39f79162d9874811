import math
import random
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from gpiozero import Factory

from shutbox.cli import options
from shutbox.devices.buzzer import Buzzer
from shutbox.errors import UserError
from shutbox.events import NEVER, Button, Sound
from shutbox.settings.model import Box, Settings
from shutbox.settings.reading import load
from shutbox.settings.writing import update
from shutbox.sim import terminal
from shutbox.sim.bench import SimulatedBench, wired_anyhow
from shutbox.workshop.bench import Bench
from shutbox.workshop.card import show_card
from shutbox.workshop.learning import Learner, Wire
from shutbox.workshop.probe import Probe


@click.command("setup")
@click.option(
    "--config", type=options.FILE, help=f"The file to write. The default is {options.INSTALLED_SETTINGS}."
)
@click.option("--sim", is_flag=True, help="Try it on a simulated box that is wired anyhow.")
def command(config: Path | None, sim: bool) -> None:
    """Learn how the box is wired, and write its settings."""
    with TemporaryDirectory() as scratch:
        path = config or (Path(scratch, "shutbox.toml") if sim else options.INSTALLED_SETTINGS)
        settings = load(path if path.exists() else None)
        tiles: Any = int(
            click.prompt(
                "How many tiles", type=click.Choice(["9", "10", "12"]), default=str(settings.box.tiles)
            )
        )
        settings = replace(settings, box=replace(settings.box, tiles=tiles))
        bench = SimulatedBench(wired_anyhow(settings, random.Random()), Path(scratch)) if sim else Bench()
        set_up(bench, settings, path)
        click.echo(
            f"Saved in {path}."
            if config or not sim
            else f"With --config, it would save this:\n\n{path.read_text()}"
        )


def set_up(bench: Bench, settings: Settings, path: Path) -> None:
    with bench.pins_to_ourselves(
        lambda: click.confirm("The service has the pins. Stop it for now?", True)
    ) as ours:
        if not ours:
            raise UserError(
                "Nothing can be learnt while the service has the pins. Run this again, and let it be stopped."
            )
        factory = bench.pin_factory()
        wires = _learn_wires(bench, factory, settings)
        tiles = [wire for name, wire in wires.items() if isinstance(name, int)]
        levels = ["high" if wire.active_high else "low" for wire in tiles]
        box = {
            "tiles": len(tiles),
            "tile_pins": [wire.pin for wire in tiles],
            "shut_level": levels if len(set(levels)) > 1 else levels[0],
            "settle_ms": min(
                500, max(Box.settle_ms, math.ceil(2 * max(wire.bounce for wire in wires.values())))
            ),
        }
        buttons = {button.value: wires[button].pin for button in Button}
        taken = {settings.box.loom_pin, *(wire.pin for wire in wires.values()), *bench.pins_in_other_use()}
        buzzer = {"pin": _buzzer_pin(factory, settings.buzzer.pin, taken.__contains__)}
        update(path, {"box": box, "buttons": buttons, "buzzer": buzzer, "display": _display(bench, settings)})


def _learn_wires(bench: Bench, factory: Factory, settings: Settings) -> dict[int | str, Wire]:
    free = [
        pin for pin in range(4, 28) if pin not in bench.pins_in_other_use() and pin != settings.box.loom_pin
    ]
    with closing(Probe(bench, factory, free)) as probe:
        for why in probe.busy.values():
            click.echo(why)
        click.prompt(
            "Stand all the tiles up, let go of the buttons, and press Enter", default="", show_default=False
        )
        learner = Learner(bench, probe, click.echo)
        for tile in sorted(settings.house_rules.all_tiles):
            learner.learn(tile)
        for button in Button:
            if learner.learn(button).active_high:
                raise UserError(
                    f"{button.upper()} opens when it is pressed. Use the switch's normally open contact."
                )
    return learner.wires


def _buzzer_pin(factory: Factory, usual: int, is_taken: Callable[[int], bool]) -> int:
    """It is asked for, since trying outputs blindly could short a pin to ground."""
    free = [pin for pin in (usual, *range(27, 3, -1)) if not is_taken(pin)]
    while True:
        pin: int = click.prompt("Which GPIO is the buzzer on", type=click.IntRange(4, 27), default=free[0])
        if is_taken(pin):
            click.echo(f"GPIO {pin} is in use.")
            continue
        with closing(Buzzer(pin, factory)) as buzzer:
            buzzer.play(Sound.LEGAL)
            now = 0.0
            while (due := buzzer.step(now)) != NEVER:
                time.sleep((due - now) / 1000)
                now = due
        if click.confirm("It has played two notes. Keep that pin?", True):
            return pin


def _display(bench: Bench, settings: Settings) -> dict[str, Any]:
    like_an_ssd1306 = "ssd1309" if settings.display.driver == "ssd1309" else "ssd1306"
    drivers: tuple[Any, ...] = (like_an_ssd1306, "sh1106")
    for driver in drivers:
        found = show_card(bench, replace(settings.display, driver=driver))
        if found is None:
            break
        if isinstance(bench, SimulatedBench):
            click.echo(terminal.drawn(bench.glass.frame(), 80, 24))
        if click.confirm(
            f"Does the panel show {driver.upper()} in a clean frame, with all four sides?", None
        ):
            return {"driver": driver, "address": found.address}
    click.echo("The panel is left as it was set. `shutbox doctor` may say why it does not work.")
    return {}
