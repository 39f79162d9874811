"""What has been chosen on the box itself, outside any game, and what the lock must remember."""

from typing import ClassVar, Literal, Self, TypeAlias

from msgspec import Struct, json

from shutbox.core.events import Button, Phone
from shutbox.core.language import Language
from shutbox.core.values import replace
from shutbox.settings.model import DiceSource

Code: TypeAlias = tuple[Button, ...]
Reach: TypeAlias = Literal["off", "pi", "network"]

CODE_LENGTH = 6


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

    def in_force(self, in_file: Equipment) -> Equipment:
        chosen = {
            part: each.chosen
            for part, each in self.overrides.items()
            if each.in_file == getattr(in_file, part)
        }
        return replace(in_file, **chosen)  # type: ignore[arg-type]

    def encode(self) -> bytes:
        return json.encode(self)

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        preferences = json.decode(kept, type=cls)
        if {len(preferences.code), len(preferences.removed_code)} - {0, CODE_LENGTH}:
            raise ValueError("a code is not six presses")
        return preferences
