"""Explains a pin or an address that was written in another common convention, such as a header position."""

import re

# The GPIO at each position on the 40-pin header, from Raspberry Pi's documentation.
GPIO_AT = {
    3: 2, 5: 3, 7: 4, 8: 14, 10: 15, 11: 17, 12: 18, 13: 27, 15: 22, 16: 23, 18: 24, 19: 10, 21: 9, 22: 25,
    23: 11, 24: 8, 26: 7, 27: 0, 28: 1, 29: 5, 31: 6, 32: 12, 33: 13, 35: 19, 36: 16, 37: 26, 38: 20, 40: 21,
}  # fmt: skip


def cure_for_pin(value: object) -> str:
    if isinstance(value, int) and value in range(28, 41):
        there = f"GPIO {GPIO_AT[value]}" if value in GPIO_AT else "ground"
        return f"Pins are BCM numbers, not positions on the header. Header pin {value} is {there}."
    if named := re.fullmatch(r"(?:gpio|bcm|gp|d)[ _]?(\d\d?)", str(value), re.IGNORECASE):
        return f"Pins are plain BCM numbers: write {int(named[1])}."
    return ""


def cure_for_address(value: object) -> str:
    written = (
        re.fullmatch(r"(?:0x)?([0-9a-f]{2})h?", value, re.IGNORECASE) if isinstance(value, str) else None
    )
    address = int(written[1], 16) if written else value
    if isinstance(address, int) and address in (0x78, 0x7A):
        return f"Panels often print the address doubled, as 0x{address:X}. Use 0x{address // 2:X}."
    return f"Write it in hexadecimal, with no quotes: 0x{address:X}." if written else ""


def cure_for_expander(value: object) -> str:
    return "An expander's address is 0x20 to 0x27, with no quotes, as its A0 to A2 set it."
