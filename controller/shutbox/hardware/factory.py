"""Chooses gpiozero's pin library. Its own fallback would take RPi.GPIO on a Pi 5, where that cannot work."""

import os
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from gpiozero import Device, Factory

from shutbox.core.errors import UserError

MODEL = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")

INSTALL_LGPIO = "Run `sudo apt install python3-lgpio`, and use a venv made with --system-site-packages."


def pi_model() -> str | None:
    """Returns the board's model name, or None if this is not a Raspberry Pi."""
    try:
        model = MODEL.read_text().rstrip("\0")
    except OSError:
        return None
    if "Raspberry Pi" not in model:
        return None
    return model


def is_pi_5(model: str) -> bool:
    return "Pi 5" in model or "Module 5" in model


def open_factory() -> Factory:
    """Opens the library that GPIOZERO_PIN_FACTORY names, or else lgpio, or else RPi.GPIO where it works."""
    if name := os.environ.get("GPIOZERO_PIN_FACTORY"):
        return _named_factory(name)
    model = pi_model()
    if model is None:
        raise UserError(
            "This is not a Raspberry Pi, so it has no tiles to sense. To play here, run `shutbox sim`."
        )
    try:
        return _lgpio_factory()
    except ImportError:
        if is_pi_5(model):
            raise UserError(f"A Pi 5 needs lgpio, which is missing. {INSTALL_LGPIO}") from None
    try:
        return import_module("gpiozero.pins.rpigpio").RPiGPIOFactory()
    except (ImportError, RuntimeError) as error:
        raise UserError(f"lgpio is missing, and RPi.GPIO does not load ({error}). {INSTALL_LGPIO}") from None


def _named_factory(name: str) -> Factory:
    os.environ.setdefault("GPIOZERO_MOCK_PIN_CLASS", "mockpwmpin")  # The buzzer needs PWM.
    try:
        Device.ensure_pin_factory()
    except Exception as error:  # Each pin library has exceptions of its own.
        cure = "Unset it to let the box choose, or run `shutbox sim` to play without a Pi."
        raise UserError(f'GPIOZERO_PIN_FACTORY="{name}" does not load ({error}). {cure}') from error
    return Device.pin_factory


def _lgpio_factory() -> Factory:
    # As it loads, lgpio makes a pipe in the working directory. The service's directory is never full.
    with TemporaryDirectory(dir=os.environ.get("RUNTIME_DIRECTORY")) as scratch, chdir(scratch):
        lgpio = import_module("lgpio")
    if not hasattr(lgpio, "gpiochip_open"):  # PyPI's 0.0.0.2 is an empty package.
        raise ImportError("lgpio is empty")
    return import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=_header_chip())


def _header_chip() -> int:
    """Finds the header's GPIO chip by its label, since its number depends on the board and the kernel."""
    lgpio = import_module("lgpio")
    for chip in sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return chip
    raise UserError(
        "The header's GPIO chip cannot be opened. Run `sudo usermod -aG gpio $USER` and log in again."
    )
