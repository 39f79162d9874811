"""The options whose value is not simply one key of the settings."""

from typing import Any
from zlib import crc32

from msgspec import json

from shutbox.core.values import replace
from shutbox.settings.connections import Connection, Reach
from shutbox.settings.declarations import AnySettings, Option


class VolumeOption(Option, frozen=True, eq=False, kw_only=True):
    """The volume, which is shown no higher than its limit."""

    def value_in(self, settings: AnySettings) -> int:
        loudness: int = settings.sound.loudness
        return loudness

    def written_in(self, settings: AnySettings) -> int:
        volume: int = settings.sound.volume
        return volume


class ReachOption(Option, frozen=True, eq=False, kw_only=True):
    """Who can reach the scoreboard, which `enabled` and `host` decide together."""

    def value_in(self, settings: AnySettings) -> Reach:
        reach: Reach = settings.web.reach
        return reach

    def applied(self, settings: AnySettings, value: Reach) -> AnySettings:
        return replace(settings, web=settings.web.with_reach(value))


class ConnectionOption(Option, frozen=True, eq=False, kw_only=True):
    """A whole section that holds an address and a password, which a form on the host's page replaces."""

    def value_in(self, settings: AnySettings) -> Any:
        return getattr(settings, self.path[0])

    def applied(self, settings: AnySettings, value: Any) -> AnySettings:
        return replace(settings, **{self.path[0]: value})

    def without_secrets(self, value: Connection) -> Connection:
        return value.public()

    def fingerprint(self, value: Connection) -> str:
        """Returns the section as JSON, with eight bits of a checksum in place of the password."""
        public = json.encode(value.public()).decode()
        if password := value.split().password:
            return f"{public} {crc32(password.encode()) % 256}"
        return f"{public} "
