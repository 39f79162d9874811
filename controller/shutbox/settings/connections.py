"""The settings that connect the box to other things, and keeping their passwords out of sight."""

import re
from typing import Annotated, ClassVar, Self
from urllib.parse import SplitResult, unquote, urlsplit

from msgspec import Struct

from shutbox.core.values import replace

Preset = Annotated[int, range(251)]

STRINGS = "|".join([r'""".*?"{3,5}', r"'''.*?'{3,5}", r'"(?:[^"\\\n]|\\.)*"', r"'[^'\n]*'"])
PASSWORD = rf"""(?is)(password["']?[ \t]*=[ \t]*)(?:(?:{STRINGS})(?=[ \t]*(?:[,}}#\r\n]|$))|[^\r\n]*)"""
PASSWORD_IN_A_URL = r"""(?i)((?:://|url["']?\s*=\s*["']+\s*(?!\w+://))[^:\s"]*):[^\s"]*@"""


class Connection(Struct, frozen=True):
    """An address, which is off until it is set. The user name and password may also be part of it."""

    schemes: ClassVar[tuple[str, str]]  # the first is assumed

    url: str = ""
    username: str = ""
    password: str = ""

    @property
    def address(self) -> SplitResult:
        return urlsplit(self.split().url)

    def split(self) -> Self:
        """Returns the same connection, with a scheme in its URL and no user name or password there."""
        scheme, _separator, rest = self.url.partition("://") if "://" in self.url else ("", "", self.url)
        user, _at, place = rest.rpartition("@")
        username, _colon, password = user.partition(":")
        return replace(
            self,
            url=self.url and f"{scheme.lower() or self.schemes[0]}://{place}",
            username=self.username or unquote(username),
            password=self.password or unquote(password),
        )

    def public(self) -> Self:
        return replace(self.split(), password="")

    @property
    def is_valid(self) -> bool:
        try:
            address = self.address
            is_plain = not re.search(r'[\s"]', self.url) and (address.hostname or "").encode("idna")
            return not self.url or bool(is_plain and address.scheme in self.schemes and address.port != 0)
        except ValueError:
            return False


class MqttSettings(Connection, frozen=True):
    """The [mqtt] section."""

    schemes = ("mqtt", "mqtts")

    name: str = ""
    ca_file: str | None = None


class WledSettings(Connection, frozen=True):
    """The [wled] section. Each moment may have one of the owner's presets."""

    schemes = ("http", "https")

    roll: Preset = 0
    foul: Preset = 0
    new_leader: Preset = 0
    box_shut: Preset = 0


class PluginsSettings(Struct, frozen=True):
    """The [plugins] section."""

    enabled: tuple[str, ...] = ()


def without_what_looks_like_a_password(text: str) -> str:
    """Empties passwords by their look, which also works in comments and in a file that has a mistake."""
    return re.sub(PASSWORD_IN_A_URL, r"\1@", re.sub(PASSWORD, r'\1""', text))


def as_quoted(line: str, text: str) -> str:
    """Returns a line of a settings file for a message. If it could hold a password, only its key stays."""
    heading = [*re.findall(r"(?m)^\s*\[(.*)", text.partition(line)[0])][-1:]
    may_hold_one = re.search(r"(?i)mqtt|wled|pass|://|@", " ".join([*heading, line]))
    return (
        re.sub(r"(?<=\w)[^\w.].*", " ...", line.strip()[:80], count=1) if may_hold_one else line.strip()[:80]
    )
