"""gpiozero's two real pin factories, over stand-ins for the C libraries beneath them."""

import sys
from collections import deque
from types import ModuleType, SimpleNamespace

import fake_rpi
from gpiozero.pins import local

from shutbox.hardware import factory

BOARDS = {"Raspberry Pi 4 Model B Rev 1.4": 0xC03114, "Raspberry Pi 5 Model B Rev 1.0": 0xD04170}
PI_4, PI_5 = BOARDS


class Lgpio(ModuleType):
    """The calls of lgpio 0.2.2 that gpiozero makes for inputs and PWM. It has no edge detection."""

    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    OUTPUT = 2
    error = type("error", (Exception,), {})

    def __init__(self, labels):
        super().__init__("lgpio")
        self.labels, self.modes, self.grounded, self.busy, self.pitches = labels, {}, set(), set(), deque()
        self.pwm_running = False

    def gpiochip_open(self, chip):
        if self.labels[chip] is None:
            raise self.error("can not open gpiochip")
        return chip << 16

    def gpiochip_close(self, handle):
        self.modes.clear()  # nothing else gives a line back to the kernel
        return 0

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle >> 16}", self.labels[handle >> 16]]

    def gpio_claim_input(self, handle, pin, flags=0):
        assert self.labels[handle >> 16].startswith("pinctrl-"), "this chip is not the header"
        if pin in self.busy:
            raise self.error("GPIO busy")
        self.modes[pin] = flags

    def gpio_claim_output(self, handle, pin, level=0):
        self.modes[pin] = self.OUTPUT

    def gpio_free(self, handle, pin):
        del self.modes[pin]

    def gpio_get_mode(self, handle, pin):
        return self.modes[pin]

    def gpio_read(self, handle, pin):
        return int(self.modes[pin] == self.SET_PULL_UP and pin not in self.grounded)

    def gpio_write(self, handle, pin, level):
        assert self.modes[pin] == self.OUTPUT

    def tx_pwm(self, handle, pin, frequency, duty):
        assert self.modes[pin] == self.OUTPUT
        assert 0 <= frequency <= 10_000
        self.pitches.append(frequency if duty else 0)
        self.pwm_running = frequency > 0


def pretend_to_be(model, monkeypatch, folder, chips=()):
    (folder / "model").write_text(model + "\0")
    for chip in chips:
        (folder / f"gpiochip{chip}").touch()
    monkeypatch.setattr(factory, "MODEL", folder / "model")
    monkeypatch.setattr(factory, "DEVICES", folder)
    monkeypatch.setattr(local, "get_pi_revision", lambda: BOARDS[model])
    monkeypatch.setattr(local.LocalPiFactory, "pins", {})
    for name in ("lgpio", "RPi", "RPi.GPIO"):
        monkeypatch.setitem(sys.modules, name, None)
    for name in ("gpiozero.pins.lgpio", "gpiozero.pins.rpigpio"):
        sys.modules.pop(name, None)


def install_lgpio(monkeypatch, folder, labels, model=PI_5):
    pretend_to_be(model, monkeypatch, folder, labels)
    lgpio = Lgpio(labels)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    return lgpio


def lgpio_header(monkeypatch, folder):
    lgpio = install_lgpio(monkeypatch, folder, {0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"})

    def ground(pin, grounded):
        (lgpio.grounded.add if grounded else lgpio.grounded.discard)(pin)

    return SimpleNamespace(factory=factory.open_factory(), pitches=lgpio.pitches, ground=ground)


def rpi_gpio_header(monkeypatch, folder, model=PI_4):
    pretend_to_be(model, monkeypatch, folder)
    fake_rpi.toggle_print(False)
    gpio, functions, pitches = type(fake_rpi.RPi.GPIO)(), {}, deque()
    for pin in range(28):
        gpio.set_input(pin, 1)
    # fake-rpi forgets what a pin was set up as, and what its PWM was told.
    gpio.setup = lambda pin, function, *pull, **initial: functions.update({pin: function})
    gpio.gpio_function = functions.get
    monkeypatch.setattr(gpio.PWM, "__init__", lambda pwm, pin, pitch: pitches.append(pitch))
    monkeypatch.setattr(gpio.PWM, "ChangeFrequency", lambda pwm, pitch: pitches.append(pitch))
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=gpio))
    monkeypatch.setitem(sys.modules, "RPi.GPIO", gpio)

    def ground(pin, grounded):
        gpio.set_input(pin, int(not grounded))

    return SimpleNamespace(factory=factory.open_factory(), pitches=pitches, ground=ground)
