"""Watches many pins as fast as Python can, to see which one moves and how long it bounces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from gpiozero import Factory, InputDevice

from shutbox.core.errors import UserError
from shutbox.core.events import Millis
from shutbox.core.language import _
from shutbox.hardware.discovery.bench import Bench
from shutbox.hardware.pins import claiming
from shutbox.hardware.tca9555 import SHORT_ADVICE, ShortCircuitError, checked_levels_of, levels_of

Input: TypeAlias = int | tuple[int, int]  # a GPIO, or an expander's address and one of its inputs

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
        self._bench, self.bus, self.expanders = bench, bus, expanders
        self.while_still: Callable[[], object] = lambda: (
            None
        )  # called between readings in which nothing moves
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
        for address in self.expanders:
            try:
                if (bits := levels_of(self.bus, address)) != self._bits.get(address):
                    bits = self._bits[address] = checked_levels_of(self.bus, address)
            except ShortCircuitError as error:
                raise UserError(f"The I2C bus has a short: {error}. {SHORT_ADVICE}") from None
            except OSError:
                raise UserError(
                    _("The expander at {address} has stopped answering. Check its plug.").format(
                        address=hex(address)
                    )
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

    def movement(self, before: dict[Input, bool], patience: Millis, quiet: Millis) -> Movement | None:
        """Returns the next change from `before`. It ignores one that lasts less than `quiet`."""
        end, last = self._bench.now() + patience, before
        first_edge = last_edge = None
        while (now := self._bench.now()) < end or first_edge is not None:
            was, last = last, self.levels()
            if last != was:
                first_edge, last_edge = now if first_edge is None else first_edge, now
            if first_edge is None or last_edge is None:
                self.while_still()
                continue
            if now - first_edge > LONGEST_BOUNCE_MS and last != was:
                raise UserError(
                    _("{input} never settles. Check that wire's joints.").format(
                        input=where(self._differing(was, last)[0])
                    )
                )
            if now - last_edge > quiet:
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
