"""The settings that connect the box to other things, and keeping their passwords out of sight."""

import ipaddress
import re
from typing import Annotated, ClassVar, Literal, Self, TypeAlias
from urllib.parse import SplitResult, unquote, urlsplit

from msgspec import Struct

from shutbox.core.values import replace
from shutbox.settings.declarations import Key

Preset = Annotated[int, range(251)]
Reach: TypeAlias = Literal["off", "pi", "network"]

STRINGS = "|".join([r'""".*?"{3,5}', r"'''.*?'{3,5}", r'"(?:[^"\\\n]|\\.)*"', r"'[^'\n]*'"])
PASSWORD = rf"""(?is)(password["']?[ \t]*=[ \t]*)(?:(?:{STRINGS})(?=[ \t]*(?:[,}}#\r\n]|$))|[^\r\n]*)"""
PASSWORD_IN_A_URL = r"""(?i)((?:://|url["']?\s*=\s*["']+\s*(?!\w+://))[^:\s"]*):[^\s"]*@"""


class WebSettings(Struct, frozen=True):
    """The [web] section."""

    enabled: bool = False
    host: Annotated[str, Key('only the Pi itself; "0.0.0.0" lets phones in')] = "127.0.0.1"
    port: Annotated[int, range(65536)] = 8080
    names: Annotated[tuple[str, ...], Key("host names that it answers to, besides the Pi's own")] = ()

    @property
    def reach(self) -> Reach:
        """Who can reach the server: nobody, the Pi itself, or the network."""
        if not self.enabled:
            return "off"
        return "pi" if is_loopback(self.host) else "network"

    def with_reach(self, reach: Reach) -> Self:
        """Returns the section with that reach. Its own host is kept if it has that reach already."""
        if reach == "off":
            return replace(self, enabled=False)
        enabled = replace(self, enabled=True)
        if enabled.reach == reach:
            return enabled
        return replace(enabled, host="127.0.0.1" if reach == "pi" else "0.0.0.0")


class Connection(Struct, frozen=True):
    """An address, which is off until it is set. The user name and password may also be part of it."""

    schemes: ClassVar[tuple[str, str]]  # the first is assumed

    url: str = ""
    username: Annotated[str, Key(is_private=True)] = ""
    password: str = ""

    @property
    def address(self) -> SplitResult:
        return urlsplit(self.split().url)

    def split(self) -> Self:
        """Returns the same connection, with a scheme in its URL and no user name or password there."""
        scheme, rest = "", self.url
        if "://" in self.url:
            scheme, rest = self.url.split("://", 1)
        user, _at, place = rest.rpartition("@")
        username, _colon, password = user.partition(":")
        return replace(
            self,
            url=self.url and f"{scheme.lower() or self.schemes[0]}://{place}",
            username=self.username or unquote(username),
            password=self.password or unquote(password),
        )

    def public(self) -> Self:
        """Returns the same connection without its password."""
        return replace(self.split(), password="")

    @property
    def is_valid(self) -> bool:
        """Whether the URL is empty, or is an address that can be connected to."""
        try:
            address = self.address
            is_plain = not re.search(r'[\s"]', self.url) and (address.hostname or "").encode("idna")
            return not self.url or bool(is_plain and address.scheme in self.schemes and address.port != 0)
        except ValueError:
            return False


class MqttSettings(Connection, frozen=True):
    """The [mqtt] section."""

    schemes = ("mqtt", "mqtts")

    url: Annotated[str, Key('such as "mqtt://broker.local:1883", or mqtts:// for TLS')] = ""
    name: Annotated[str, Key("in the topics, in place of the box's random id", is_private=True)] = ""
    ca_file: Annotated[str | None, Key("names the certificate of a broker that has signed its own.")] = None


class WledSettings(Connection, frozen=True):
    """The [wled] section. Each moment may have one of the owner's presets."""

    schemes = ("http", "https")

    url: Annotated[str, Key('such as "http://wled.local"')] = ""
    username: Annotated[str, Key("for a proxy that is in front of the lights", is_private=True)] = ""
    roll: Annotated[Preset, Key("the number of your own preset, or 0 for the box's effect")] = 0
    foul: Preset = 0
    new_leader: Preset = 0
    box_shut: Preset = 0


class PluginsSettings(Struct, frozen=True):
    """The [plugins] section."""

    enabled: Annotated[tuple[str, ...], Key('the names of their entry points, such as ["my-lights"]')] = ()


def is_loopback(host: str | None) -> bool:
    """Returns whether a host name or an address leads only to this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def without_what_looks_like_a_password(text: str) -> str:
    """Empties passwords by their look, which also works in comments and in a file that has a mistake."""
    return re.sub(PASSWORD_IN_A_URL, r"\1@", re.sub(PASSWORD, r'\1""', text))


def as_quoted(line: str, text: str) -> str:
    """Returns a line of a settings file for a message. If it could hold a password, only its key stays."""
    heading = [*re.findall(r"(?m)^\s*\[(.*)", text.partition(line)[0])][-1:]
    may_hold_one = re.search(r"(?i)mqtt|wled|pass|://|@", " ".join([*heading, line]))
    quoted = line.strip()[:80]
    if may_hold_one:
        return re.sub(r"(?<=\w)[^\w.].*", " ...", quoted, count=1)
    return quoted
