"""One TCA9555 or PCA9555 expander: setting it up, and reading its inputs in a way that can be trusted.

When SDA is shorted, a Pi sees every address answer and reads all zeros or all ones, with no error. So a known
pattern is kept in the output register, which has no effect while every pin is an input.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

OpenSmbus: TypeAlias = Callable[[int], Any]

# A read of two bytes from register 1 gives port 1 and then port 0. A PCA9555 that was last asked for
# register 0 can drop its interrupt when another part is read (TI's SCPS131J, 8.4.1.1).
INPUT_PORTS = 1
OUTPUTS, POLARITY, DIRECTION = 2, 4, 6
# The direction is written first, so that the pattern never drives a pin.
SET_UP = {DIRECTION: [0xFF, 0xFF], POLARITY: [0, 0], OUTPUTS: [0xA5, 0x5A]}
# A strip wires its inputs 12 to 15 in this pattern. On the first strips they all read high.
SPARE_INPUTS, SIGNATURE = range(12, 16), 0b0101
SHORT_ADVICE = "Look for a pinched cable or a bent pin that joins SDA to ground or to 3.3 V."


class ShortCircuitError(OSError):
    """The expander seems to answer, but does not return what was written to it."""


def open_smbus(bus: int) -> Any:
    import smbus2  # It needs fcntl, which Windows lacks.

    return smbus2.SMBus(bus)


def levels_of(bus: Any, address: int) -> int:
    """Returns a bit for each of the 16 inputs, unchecked. Reading them ends the interrupt."""
    return int.from_bytes(bus.read_i2c_block_data(address, INPUT_PORTS, 2), "big")


def has_signature(levels: int) -> bool:
    """Returns whether the spare inputs show the pattern that marks one of the kit's strips."""
    return levels >> SPARE_INPUTS.start == SIGNATURE


def check_for_short(bus: Any, address: int) -> None:
    """Raises a ShortCircuitError if the registers read as all zeros or all ones, as no expander's do.

    It writes nothing, so it is safe on an unknown chip.
    """
    found = {byte for register in SET_UP for byte in bus.read_i2c_block_data(address, register, 2)}
    if found == {0}:
        raise ShortCircuitError(f"{address:#x} reads as all zeros")
    if found == {0xFF}:
        raise ShortCircuitError(f"{address:#x} reads as all ones")


def is_set_up(bus: Any, address: int) -> bool:
    """Returns whether the expander's registers still hold what was written to them."""
    return all(bus.read_i2c_block_data(address, register, 2) == pair for register, pair in SET_UP.items())


def checked_levels_of(bus: Any, address: int) -> int:
    """Reads the inputs between two checks. An expander that has lost its set-up is set up again."""
    if not is_set_up(bus, address):
        for register, pair in SET_UP.items():
            bus.write_i2c_block_data(address, register, pair)
    levels = levels_of(bus, address)
    if not is_set_up(bus, address):
        raise ShortCircuitError(f"{address:#x} does not return what was written to it")
    return levels
