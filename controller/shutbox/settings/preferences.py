"""What has been chosen on the box itself, outside any game, and what the lock must remember."""

from typing import ClassVar, Literal, Self, TypeAlias
from zlib import crc32

from msgspec import Struct, json

from shutbox.core.events import Button, Phone
from shutbox.core.language import Language
from shutbox.core.values import replace
from shutbox.settings.connections import Connection
from shutbox.settings.model import CameraSettings, DiceSource, Settings

Code: TypeAlias = tuple[Button, ...]
Reach: TypeAlias = Literal["off", "pi", "network"]

CODE_LENGTH = 6
LOUDEST = 3


class Equipment(Struct, frozen=True):
    """The settings that can be changed with no keyboard."""

    dice: DiceSource = "button"
    scoreboard: Reach = "off"
    language: Language = "en"
    size: Literal["usual", "large"] = "usual"


class Override(Struct, frozen=True):
    """A choice that outranks a setting, until that is edited in the file."""

    chosen: str
    in_file: str


class LastCopy(Struct, frozen=True):
    """Where the latest backup to leave the SD card went, and on which day if that was known."""

    to: Literal["phone", "stick"]
    day: str | None


class Preferences(Struct, frozen=True):
    """The box's own choices, the lock's state and the paired phones.

    Its fields are stored as they are, so a new one needs a default, and none may be renamed.
    """

    name: ClassVar[str] = "choices"
    version: ClassVar[int] = 2

    muted: bool = False
    code: Code = ()
    always_locked: bool = False
    game: str | None = None
    wrong_codes: int = 0  # since the last right one
    removed_code: Code = ()  # by the three buttons, until staff have seen that
    hours_since_removal: int = 0  # for which the box has been on
    phones: tuple[Phone, ...] = ()  # that are paired
    overrides: dict[str, Override] = {}  # by `Equipment`'s fields
    visitors_sign: bool = False  # their own turns, from their own phones
    approve_names: bool = True  # such a name is shown only once the host has approved it
    box_id: str = ""  # random, and chosen at the first start
    volume: int = LOUDEST  # from 1
    volume_limit: int = LOUDEST
    time_zone: str = ""
    last_day: str | None = None  # the latest that a phone gave, to judge the next one by
    stick: str = ""  # the id of the USB stick that gets a backup each day
    last_copy: LastCopy | None = None
    code_left_out: bool = False  # of the backup that these came from, whose phones were paired under it
    sections: dict[str, Override] = {}  # whole sections of the settings, as JSON, from the host's page
    passwords: dict[str, str] = {}  # for those sections

    @property
    def loudness(self) -> int:
        return min(self.volume, self.volume_limit)

    def in_force(self, in_file: Equipment) -> Equipment:
        chosen = {
            part: each.chosen
            for part, each in self.overrides.items()
            if each.in_file == getattr(in_file, part)
        }
        return replace(in_file, **chosen)  # type: ignore[arg-type]

    def applied_to(self, settings: Settings) -> Settings:
        """Returns the settings with the sections that the host has chosen, unless the file's have changed."""
        for name, override in self.sections.items():
            if override.in_file == digest_of(in_file := getattr(settings, name)):
                section = json.decode(override.chosen, type=type(in_file))
                if isinstance(section, Connection):
                    section = replace(section, password=self.passwords.get(name, ""))
                if isinstance(section, CameraSettings):  # the host chooses only the area
                    section = replace(in_file, area=section.area)
                settings = replace(settings, **{name: section})
        return settings

    def encode(self) -> bytes:
        return json.encode(self)

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        preferences = json.decode(kept, type=cls)
        if {len(preferences.code), len(preferences.removed_code)} - {0, CODE_LENGTH}:
            raise ValueError("a code is not six presses")
        return preferences


def section_as_json(section: Struct) -> str:
    return json.encode(section.public() if isinstance(section, Connection) else section).decode()


def digest_of(section: Struct) -> str:
    """Shows whether a section has been edited. It holds too few bits of a password to reveal it."""
    if isinstance(section, CameraSettings):
        return str(section.area)
    password = section.split().password if isinstance(section, Connection) else ""
    return f"{section_as_json(section)} {crc32(password.encode()) % 256 if password else ''}"
