"""The settings for the kit's boards, whose wiring is known."""

from collections.abc import Sequence
from typing import Any

from shutbox.core.errors import UserError
from shutbox.core.events import Button
from shutbox.core.language import _
from shutbox.hardware.tca9555 import checked_levels_of, has_signature
from shutbox.settings.wiring import ButtonsSettings, BuzzerSettings

INTERRUPT_PIN, RESET_PIN = 4, 7
# The bonnet has its buttons and its buzzer on the default pins.
BUTTON_PINS: dict[Button, int] = {button: getattr(ButtonsSettings(), button) for button in Button}
BUZZER_PIN = BuzzerSettings().pin
NO_STRIP = (
    "No strip answers. Check the cable from the bonnet's STRIP socket to the first strip's IN,"
    " and that you have rebooted since installing."
)


def is_recognised(bus: Any, addresses: Sequence[int]) -> bool:
    """Returns whether every expander has a strip's signature. The first strips had none."""
    try:
        return bool(addresses) and all(has_signature(checked_levels_of(bus, each)) for each in addresses)
    except OSError:
        return False


def tile_settings(bus: Any, addresses: Sequence[int], tiles: int) -> dict[str, dict[str, Any]]:
    """Returns the tiles' settings, from what each strip's expander reads. Every tile must be open."""
    try:
        open_levels = {address: checked_levels_of(bus, address) for address in addresses}
    except OSError:
        raise UserError(
            _("A strip has stopped answering. Push its plugs home, look for a short, and try again.")
        ) from None
    expanders = {
        "addresses": list(open_levels),
        "inputs": None,
        "shut_levels": [
            _shut_level(row, levels, tiles) for row, levels in enumerate(open_levels.values(), 1)
        ],
        "interrupt_pin": INTERRUPT_PIN,
    }
    box = {"rows": len(open_levels), "tile_pins": None, "shut_level": None, "loom_pin": None}
    return {"box": box, "expanders": expanders}


def _shut_level(row: int, levels: int, tiles: int) -> str:
    """Returns the level of a shut tile, which is the opposite of what the row's open tiles all read.

    It can be either level, because on a box whose tiles flip up to shut, the open tile lies on its sensor.
    """
    high = {tile for tile in range(1, tiles + 1) if levels >> (tile - 1) & 1}
    low = set(range(1, tiles + 1)) - high
    if high and low:
        minority = min(low, high, key=len)
        odd = ", ".join(map(str, sorted(minority)))
        raise UserError(
            _(
                "On row {row}, these tiles read differently from the rest: {tiles}. Check that they are"
                " open, and that each one's magnet or switch is fitted as the others are. Then try again."
            ).format(row=row, tiles=odd)
        )
    return "low" if high else "high"
