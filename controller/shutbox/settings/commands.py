"""Everything that can be asked of the shell."""

from typing import Literal

from shutbox.core import commands
from shutbox.core.events import Button, Phone
from shutbox.core.values import replace
from shutbox.settings.preferences import Equipment, Override, Preferences


class Command(commands.Command, frozen=True):
    """One of the shell's."""


class SwitchGame(Command, frozen=True):
    game: str


class Mute(Command, frozen=True):
    muted: bool


class SetCode(Command, frozen=True):
    """An empty one removes it."""

    code: tuple[Button, ...]
    asked_by: Phone | None = None  # the first code ends every pairing but this one


class OfferCode(Command, frozen=True):
    """Asks for a new code on the box's own buttons, since a code must never cross the network."""


class Restore(Command, frozen=True):
    """Changes nothing by itself. A phone may restore a backup once this has been obeyed."""


class SetDate(Command, frozen=True):
    """Changes nothing by itself. It has the records say which phone told the box the date."""


class LockAlways(Command, frozen=True):
    always: bool


class ShutDown(Command, frozen=True): ...


class Restart(Command, frozen=True):
    """Build the box again, from its records and its choices."""


class Equip(Command, frozen=True):
    part: Literal["dice", "scoreboard", "language", "size"]
    chosen: str


class LetVisitorsSign(Command, frozen=True):
    allowed: bool


class ApproveNames(Command, frozen=True):
    needed: bool


class OfferPairing(Command, frozen=True): ...


class Pair(Command, frozen=True):
    code: str
    phone: Phone


class Unpair(Command, frozen=True):
    digest: str


def preferred(kept: Preferences, command: Command, in_file: Equipment) -> Preferences:
    """After one of the commands that only change a preference."""
    match command:
        case SwitchGame(game):
            return replace(kept, game=game)
        case Mute(muted):
            return replace(kept, muted=muted)
        case LockAlways(always):
            return replace(kept, always_locked=always)
        case Equip(part, chosen):
            return replace(kept, overrides=kept.overrides | {part: Override(chosen, getattr(in_file, part))})
        case LetVisitorsSign(allowed):
            return replace(kept, visitors_sign=allowed)
        case ApproveNames(needed):
            return replace(kept, approve_names=needed)
        case Pair(_, phone):
            return replace(kept, phones=(*kept.phones, phone))
        case Unpair(digest):
            return replace(kept, phones=tuple(phone for phone in kept.phones if phone.digest != digest))
    return kept
