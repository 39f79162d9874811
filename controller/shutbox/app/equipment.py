"""Converts between the settings file and the equipment that can be chosen on the box."""

from shutbox.core.values import replace
from shutbox.settings.model import Settings, WebSettings
from shutbox.settings.preferences import Equipment, Reach
from shutbox.web.address import is_loopback


def equipment_in(settings: Settings) -> Equipment:
    web = settings.web
    reach: Reach = "off" if not web.enabled else "pi" if is_loopback(web.host) else "network"
    return Equipment(
        settings.dice.source, reach, settings.box.language, "large" if settings.display.large else "usual"
    )


def reaching(web: WebSettings, reach: Reach) -> WebSettings:
    """Returns the web settings for that reach. The file's own host is kept if it already has it."""
    if reach == "off" or is_loopback(web.host) == (reach == "pi"):
        return replace(web, enabled=reach != "off")
    return replace(web, enabled=True, host="127.0.0.1" if reach == "pi" else "0.0.0.0")
