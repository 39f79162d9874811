"""The `shutbox setup` command."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from gpiozero import Factory
from msgspec.structs import asdict

from shutbox.cli import options
from shutbox.cli.terminal_guide import TerminalGuide
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER, Button, Sound
from shutbox.core.files import read_text
from shutbox.core.values import replace
from shutbox.display.motions import MOTIONS
from shutbox.hardware.buzzer import Buzzer
from shutbox.hardware.discovery import kit, wiring
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.discovery.learning import Learner
from shutbox.hardware.discovery.test_card import showing_card
from shutbox.rules.seats import MAX_ROWS
from shutbox.settings.model import ButtonsSettings, BuzzerSettings, DisplaySettings, Settings
from shutbox.settings.reading import load
from shutbox.settings.writing import update
from shutbox.sim import terminal
from shutbox.sim.bench import SimulatedBench, as_a_kit, wired_anyhow


@click.command("setup")
@click.option(
    "--config", type=options.FILE, help=f"The file to write. The default is {options.INSTALLED_SETTINGS}."
)
@click.option(
    "--kit",
    "is_kit",
    is_flag=True,
    help="For strips from release 0.3, which the box cannot recognise by itself.",
)
@click.option("--sim", is_flag=True, help="Try it on a simulated box that is wired in any order.")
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
    with bench.expanders(settings.expanders.bus) as (bus, found):
        is_a_kit = kit.is_recognised(bus, found)
    if is_a_kit:
        click.echo("This is the kit, so nothing has to be flipped.")
        set_up_kit(bench, settings, path)
        return
    with bench.pin_factory() as factory:
        with wiring.probing(bench, factory, settings) as probe:
            for why in probe.busy.values():
                click.echo(why)
            _announce_rows(probe.expanders, settings)
            ready = f"{MOTIONS[settings.box.shut_by].reset_all}, let go of the buttons, and press Enter"
            click.prompt(ready, default="", show_default=False)
            learner = Learner(bench, probe, TerminalGuide(settings.box.shut_by))
            sections = wiring.learn_tiles(learner, settings.box.tiles)
            buttons = {button.value: wiring.learn_button(learner, button) for button in Button}
        if interrupt := sections["expanders"]["interrupt_pin"]:
            click.echo(f"The interrupt line is on GPIO {interrupt}.")
        elif probe.expanders:
            click.echo("No interrupt line is wired, which will do.")
        wires = learner.wires
        sections["box"] |= {"settle_ms": wiring.settle_ms(wires.values()), "first_start": None}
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
        wiring.check_rows(found)
        _announce_rows(found, settings)
        click.prompt(f"{MOTIONS[settings.box.shut_by].reset_all}, and press Enter", "", show_default=False)
        sections = kit.tile_settings(bus, found, settings.box.tiles)
    sections["box"]["first_start"] = None
    with bench.pin_factory() as factory:
        display = _display(bench, factory, replace(settings.display, reset_pin=kit.RESET_PIN))
    defaults = {"buttons": asdict(ButtonsSettings()), "buzzer": asdict(BuzzerSettings())}
    update(path, sections | defaults | {"display": display})


def _pause_service(bench: Bench) -> None:
    if not bench.pause_service(lambda: click.confirm("The service has the pins. Stop it for now?", True)):
        raise UserError(
            "Nothing can be learnt while the service has the pins. Run this again, and let it be stopped."
        )


def _announce_rows(expanders: Sequence[int], settings: Settings) -> None:
    listed = ", ".join(map(hex, expanders))
    if expanders:
        click.echo(
            f"An expander answers at {listed}, so there is a row for each. If one is missing, check its plug."
        )
        click.echo("Row 1 is nearest to whoever reads the panel. Go clockwise from there.")
    elif settings.uses_expanders:
        click.echo("No expander answers, so the tiles are taken to be on the header.")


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
