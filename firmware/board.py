"""Reads and drives the Pico's pins. Inputs use pull-ups, as a Pico 2's pull-downs latch (erratum E9)."""

from machine import ADC, Pin
from utime import sleep_us

KEY_PINS = (2, 3, 4, 5, 6, 7)  # faces 1 to 6, each to ground
SELECT_PINS = (10, 11, 12, 13)  # the multiplexer's S0 to S3
INFRARED_PIN = 15
LAMP_PIN = 16
POCKETS_FITTED_PIN = 17  # wired to ground where there are pockets
SENSOR_PIN = 26

SENSORS = 10
RISE_US = 600


class Board:
    """Sets up the pins for the keys, the pockets' sensors and the lamp."""

    def __init__(self) -> None:
        self._keys = [Pin(pin, Pin.IN, Pin.PULL_UP) for pin in KEY_PINS]
        self._fitted = Pin(POCKETS_FITTED_PIN, Pin.IN, Pin.PULL_UP)
        self._select = [Pin(pin, Pin.OUT) for pin in SELECT_PINS]
        self._infrared = Pin(INFRARED_PIN, Pin.OUT)
        self._sensor = ADC(SENSOR_PIN)
        self.lamp = Pin(LAMP_PIN, Pin.OUT)
        sleep_us(RISE_US)

    def has_pockets(self) -> bool:
        return not self._fitted.value()

    def keys(self) -> set[int]:
        """Returns the faces whose keys are down."""
        return {face for face, key in enumerate(self._keys, 1) if not key.value()}

    def reflections(self) -> list[int]:
        """Returns how much of its own light each sensor gets back.

        Light pulls a sensor's output down. Reading with the infrared off and on cancels the room's light.
        """
        unlit, lit = self._scan(0), self._scan(1)
        self._infrared.value(0)
        return [unlit[n] - lit[n] for n in range(SENSORS)]

    def _scan(self, infrared: int) -> list[int]:
        self._infrared.value(infrared)
        sleep_us(RISE_US)
        levels = []
        for channel in range(SENSORS):
            for bit, pin in enumerate(self._select):
                pin.value(channel >> bit & 1)
            self._sensor.read_u16()  # the first reading still holds the last channel's charge
            levels.append(self._sensor.read_u16())
        return levels
