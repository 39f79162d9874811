"""The `shutbox setup` command."""

import math
import random
import time
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from gpiozero import Factory
from msgspec.structs import asdict

from shutbox.cli import options
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER, Button, Sound
from shutbox.core.files import read_text
from shutbox.core.values import replace
from shutbox.display.motions import MOTIONS
from shutbox.hardware.buzzer import Buzzer
from shutbox.hardware.discovery import kit, learnt_rows
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.learning import Learner, Wire
from shutbox.hardware.discovery.probe import Probe
from shutbox.hardware.discovery.test_card import showing_card
from shutbox.hardware.tca9555 import checked_levels_of
from shutbox.rules.seats import MAX_ROWS
from shutbox.settings.model import BoxSettings, ButtonsSettings, BuzzerSettings, DisplaySettings, Settings
from shutbox.settings.reading import load
from shutbox.settings.writing import update
from shutbox.sim import terminal
from shutbox.sim.bench import SimulatedBench, as_a_kit, wired_anyhow


@click.command("setup")
@click.option(
    "--config", type=options.FILE, help=f"The file to write. The default is {options.INSTALLED_SETTINGS}."
)
@click.option(
    "--kit", "is_kit", is_flag=True, help="For the kit's strips and bonnet: nothing has to be flipped."
)
@click.option("--sim", is_flag=True, help="Try it on a simulated box that is wired anyhow.")
@click.option("--rows", type=click.IntRange(1, MAX_ROWS), help="With --sim, give it this many, on expanders.")
def command(config: Path | None, is_kit: bool, sim: bool, rows: int | None) -> None:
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
        bench = Bench()
        if sim:
            truth = as_a_kit(settings, rows or 1) if is_kit else wired_anyhow(settings, random.Random(), rows)
            bench = SimulatedBench(truth, Path(scratch))
        (set_up_kit if is_kit else set_up)(bench, settings, path)
        click.echo(
            f"Saved in {path}."
            if config or not sim
            else f"With --config, it would save this:\n\n{read_text(path)}"
        )


def set_up(bench: Bench, settings: Settings, path: Path) -> None:
    _pause_service(bench)
    with bench.pin_factory() as factory:
        wires, sections = _learn_wires(bench, factory, settings)
        slowest = max(wire.bounce for wire in wires.values())
        settle_ms = min(500, max(BoxSettings().settle_ms, math.ceil(2 * slowest)))
        sections["box"] |= {"tiles": settings.box.tiles, "settle_ms": settle_ms}
        buttons = {button.value: wires[button].pin for button in Button}
        signals = settings.box.loom_pin, sections["expanders"]["interrupt_pin"]
        taken: set[object] = {*signals, *(wire.pin for wire in wires.values()), *bench.pins_in_other_use()}
        buzzer = {"pin": _buzzer_pin(factory, settings.buzzer.pin, taken.__contains__)}
        reset_pin = _reset_pin(settings.display.reset_pin, {*taken, buzzer["pin"]})
        display = _display(bench, factory, replace(settings.display, reset_pin=reset_pin))
    update(path, sections | {"buttons": buttons, "buzzer": buzzer, "display": display})


def set_up_kit(bench: Bench, settings: Settings, path: Path) -> None:
    _pause_service(bench)
    with bench.expanders(settings.expanders.bus) as (bus, found):
        if not found:
            raise UserError(kit.NO_STRIP)
        _rows_found(found, settings)
        click.prompt(f"{MOTIONS[settings.box.shut_by].reset_all}, and press Enter", "", show_default=False)
        try:
            levels = {address: checked_levels_of(bus, address) for address in found}
        except OSError:
            raise UserError(
                "A strip has stopped answering. Push its plugs home, look for a short, and run this again."
            ) from None
    sections = kit.tile_settings(levels, settings.box.tiles)
    with bench.pin_factory() as factory:
        display = _display(bench, factory, replace(settings.display, reset_pin=kit.RESET_PIN))
    defaults = {"buttons": asdict(ButtonsSettings()), "buzzer": asdict(BuzzerSettings())}
    update(path, sections | defaults | {"display": display})


def _pause_service(bench: Bench) -> None:
    if not bench.pause_service(lambda: click.confirm("The service has the pins. Stop it for now?", True)):
        raise UserError(
            "Nothing can be learnt while the service has the pins. Run this again, and let it be stopped."
        )


def _learn_wires(
    bench: Bench, factory: Factory, settings: Settings
) -> tuple[dict[Name, Wire], dict[str, dict[str, Any]]]:
    """Learns each tile's and button's wire. Returns the wires, and the settings for the tiles."""
    free = [
        pin for pin in range(4, 28) if pin not in bench.pins_in_other_use() and pin != settings.box.loom_pin
    ]
    tiles = sorted(settings.house_rules.all_tiles)
    with (
        bench.expanders(settings.expanders.bus) as (bus, found),
        closing(Probe(bench, factory, free, bus, found)) as probe,
    ):
        for why in probe.busy.values():
            click.echo(why)
        rows = _rows_found(found, settings)
        ready = f"{MOTIONS[settings.box.shut_by].reset_all}, let go of the buttons, and press Enter"
        click.prompt(ready, default="", show_default=False)
        learner = Learner(bench, probe, click.echo, settings.box.shut_by)
        always_low, probe.seen_low = {pin for pin, high in probe.levels().items() if not high}, set()
        names: list[Name] = [*product(range(1, rows + 1), tiles)] or [*tiles]
        for name in names:
            learner.learn(name)
        interrupt = min(probe.seen_low - always_low, default=None)
        for button in Button:
            if learner.learn(button).active_high:
                raise UserError(
                    f"{button.upper()} opens when it is pressed. Use the switch's normally open contact."
                )
    if not rows:
        return learner.wires, learnt_rows.on_the_header(learner.wires)
    click.echo(
        f"The interrupt line is on GPIO {interrupt}."
        if interrupt
        else "No interrupt line is wired, which will do."
    )
    return learner.wires, learnt_rows.on_expanders(learner.wires, rows, interrupt)


def _rows_found(expanders: list[int], settings: Settings) -> int:
    """Returns how many rows are on expanders, which is 0 if the tiles are on the header."""
    listed = ", ".join(f"{address:#x}" for address in expanders)
    if len(expanders) > MAX_ROWS:
        raise UserError(
            f"Something answers at {listed}, and a box has up to {MAX_ROWS} rows. Unplug the others."
        )
    if expanders:
        click.echo(
            f"An expander answers at {listed}, so there is a row for each. If one is missing, check its plug."
        )
        click.echo("Row 1 is nearest to whoever reads the panel. Go clockwise from there.")
    elif settings.uses_expanders:
        click.echo("No expander answers, so the tiles are taken to be on the header.")
    return len(expanders)


def _buzzer_pin(factory: Factory, usual: int, is_taken: Callable[[int], bool]) -> int:
    """Asks which pin the buzzer is on, since trying outputs blindly could short a pin to ground."""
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


def _display(bench: Bench, factory: Factory, display: DisplaySettings) -> dict[str, Any]:
    drivers: tuple[Any, ...] = ("ssd1309" if display.driver == "ssd1309" else "ssd1306", "sh1106")
    try:
        for driver in drivers:
            with showing_card(bench, replace(display, driver=driver), factory) as found:
                if isinstance(bench, SimulatedBench):
                    click.echo(terminal.drawn(bench.oled.frame(), 80, 24))
                if click.confirm(
                    f"Does the panel show {driver.upper()} in a clean frame, with all four sides?", None
                ):
                    turn = not click.confirm("Is it the right way up?", True)
                    return {
                        "driver": driver,
                        "address": found.address,
                        "reset_pin": display.reset_pin,
                        "upside_down": display.upside_down != turn or None,
                    }
    except UserError as error:
        click.echo(f"The panel cannot be reached. {error}")
    click.echo("Its driver and address are left as they were set.")
    return {"reset_pin": display.reset_pin}


def _reset_pin(current: int | None, taken: set[object]) -> int | None:
    def free_pin(answer: str) -> str:
        if answer.lower() != "none" and answer not in (str(pin) for pin in range(4, 28) if pin not in taken):
            raise click.BadParameter('Give a GPIO from 4 to 27 that is not in use, or "none".')
        return answer

    current = None if current in taken else current
    click.echo("A seven-pin panel has an RST pin, which the guide puts on GPIO 7. A four-pin one has none.")
    answer = click.prompt("Which GPIO is the panel's RST on", str(current or "none"), value_proc=free_pin)
    return int(answer) if answer.isdecimal() else None
