"""Watches many pins as fast as Python can, to see which one moves and how long it bounces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from gpiozero import Factory, InputDevice

from shutbox.core.errors import UserError
from shutbox.core.events import Millis
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.pins import claiming
from shutbox.hardware.tca9555 import SHORT_ADVICE, ShortCircuitError, checked_levels_of, levels_of

Input: TypeAlias = int | tuple[int, int]  # a GPIO, or an expander's address and one of its inputs

QUIET_MS = 150
LONGEST_BOUNCE_MS = 2000


@dataclass(frozen=True)
class Movement:
    """The levels after a change, and how long it bounced."""

    levels: dict[Input, bool]  # those that ended at a new level
    bounce: Millis


class Probe:
    """Polls the header's pins and the expanders' inputs."""

    def __init__(
        self,
        bench: Bench,
        factory: Factory,
        pins: Iterable[int],
        bus: Any = None,
        expanders: Sequence[int] = (),
    ) -> None:
        self._bench, self._bus, self._expanders = bench, bus, expanders
        self.seen_low: set[int] = set()  # of the GPIOs. The expanders' interrupt is low only for a moment
        self._devices: dict[int, InputDevice] = {}
        self._bits: dict[int, int] = {}  # each expander's last checked reading
        self.busy: dict[int, str] = {}
        for pin in pins:
            try:
                with claiming(pin):
                    self._devices[pin] = InputDevice(pin, pull_up=True, pin_factory=factory)
            except UserError as error:
                self.busy[pin] = str(error)
        self._pins = {number: device.pin for number, device in self._devices.items()}
        self.levels()  # which ends any interrupt
        self.seen_low.clear()

    def levels(self) -> dict[Input, bool]:
        levels: dict[Input, bool] = {number: bool(pin.state) for number, pin in self._pins.items()}
        self.seen_low.update(number for number in self._pins if not levels[number])
        for address in self._expanders:
            try:
                if (bits := levels_of(self._bus, address)) != self._bits.get(address):
                    bits = self._bits[address] = checked_levels_of(self._bus, address)
            except ShortCircuitError as error:
                raise UserError(f"The I2C bus has a short: {error}. {SHORT_ADVICE}") from None
            except OSError:
                raise UserError(
                    f"The expander at {address:#x} has stopped answering. Check its plug."
                ) from None
            levels |= {(address, bit): bool(bits >> bit & 1) for bit in range(16)}
        return levels

    def edges(self, length: Millis) -> dict[Input, int]:
        last, end = self.levels(), self._bench.now() + length
        counts = dict.fromkeys(last, 0)
        while self._bench.now() < end:
            was, last = last, self.levels()
            for pin in self._differing(was, last):
                counts[pin] += 1
        return counts

    def movement(self, before: dict[Input, bool], patience: Millis) -> Movement | None:
        """Returns the next lasting change from `before`. It ignores a knock that comes back to rest."""
        end, last = self._bench.now() + patience, before
        first_edge = last_edge = None
        while (now := self._bench.now()) < end or first_edge is not None:
            was, last = last, self.levels()
            if last != was:
                first_edge, last_edge = now if first_edge is None else first_edge, now
            if first_edge is None or last_edge is None:
                continue
            if now - first_edge > LONGEST_BOUNCE_MS and last != was:
                raise UserError(
                    f"{where(self._differing(was, last)[0])} never settles. Check that wire's joints."
                )
            if now - last_edge > QUIET_MS:
                if moved := self._differing(before, last):
                    return Movement({pin: last[pin] for pin in moved}, last_edge - first_edge)
                first_edge = None
        return None

    def close(self) -> None:
        for device in self._devices.values():
            device.close()

    @staticmethod
    def _differing(one: dict[Input, bool], other: dict[Input, bool]) -> list[Input]:
        return [pin for pin in one if one[pin] != other[pin]]


def where(input: Input) -> str:
    return f"GPIO {input}" if isinstance(input, int) else f"Input {input[1]} of {input[0]:#x}"
