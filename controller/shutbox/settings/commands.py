"""The commands for the box itself, outside any game and the league."""

from datetime import datetime
from typing import Literal

from shutbox.core.commands import Command
from shutbox.core.events import Button, Phone
from shutbox.core.values import replace
from shutbox.settings.preferences import Equipment, Override, Preferences


class BoxCommand(Command, frozen=True):
    """A command for the box itself."""


class SwitchGame(BoxCommand, frozen=True):
    """Chooses the game."""

    game: str


class Mute(BoxCommand, frozen=True):
    """Switches the sound off or on."""

    muted: bool


class SetCode(BoxCommand, frozen=True):
    """Sets the lock code. An empty code removes it."""

    code: tuple[Button, ...]
    asked_by: Phone | None = None  # the first code ends every pairing but this one


class OfferCode(BoxCommand, frozen=True):
    """Asks for a new code on the box's own buttons, since a code must never cross the network."""


class Restore(BoxCommand, frozen=True):
    """Changes nothing by itself. A phone may restore a backup once this has been obeyed."""


class Forget(BoxCommand, frozen=True):
    """Changes nothing by itself. A phone may have a name erased once this has been obeyed."""


class EndMatch(BoxCommand, frozen=True):
    """Abandons the match in play, provided that it is still the one with this token."""

    token: str


class SetDate(BoxCommand, frozen=True):
    """Tells the box the local time. A synchronised clock outranks it."""

    local: datetime


class SetTimeZone(BoxCommand, frozen=True):
    """Chooses the time zone, by its IANA name."""

    zone: str


class SetVolume(BoxCommand, frozen=True):
    """Chooses the volume, up to the limit."""

    level: int


class LimitVolume(BoxCommand, frozen=True):
    """Chooses the highest volume that a player may set."""

    level: int


class ShowWifi(BoxCommand, frozen=True):
    """Shows the state of the Wi-Fi on the display, with the hotspot's password."""


class TryTheCamera(BoxCommand, frozen=True):
    """Begins or ends the camera's trial throws, which start no match."""

    is_on: bool


class Withdraw(BoxCommand, frozen=True):
    """Takes down the question that this phone has put to whoever is at the box."""

    phone: Phone


class SetUpAgain(BoxCommand, frozen=True):
    """Stops the game, and asks the questions of the first start again."""


class Job(BoxCommand, frozen=True):
    """A command that the system helper carries out, away from the game's thread."""


class BackUpToStick(Job, frozen=True):
    """Writes a backup to this USB stick, now and then each day."""

    stick: str


class FindUpdate(Job, frozen=True):
    """Verifies the update on a USB stick, and offers it."""


class InstallUpdate(Job, frozen=True):
    """Installs the update that has been verified."""

    version: str


class ForgetWifi(Job, frozen=True):
    """Forgets every network, so that the box is a hotspot again."""


class DismissUpdate(Job, frozen=True):
    """Says that the outcome of an update has been seen."""


class StopStickBackups(BoxCommand, frozen=True):
    """Withdraws the approval of the USB stick."""


class LockAlways(BoxCommand, frozen=True):
    """Chooses whether the box is locked under every preset."""

    always: bool


class ShutDown(BoxCommand, frozen=True):
    """Shuts the Pi down."""


class Restart(BoxCommand, frozen=True):
    """Builds the box again from its records and its choices, with the Pi left on."""


class Equip(BoxCommand, frozen=True):
    """Chooses the dice, the scoreboard's reach, the language or large mode."""

    part: Literal["dice", "scoreboard", "language", "size"]
    chosen: str


class ReplaceSection(BoxCommand, frozen=True):
    """Chooses a whole section of the settings, which takes effect at the next start."""

    name: str
    override: Override
    password: str = ""


class LetVisitorsSign(BoxCommand, frozen=True):
    """Chooses whether visitors may type their names on their own phones."""

    allowed: bool


class ApproveNames(BoxCommand, frozen=True):
    """Chooses whether a visitor's name waits for approval."""

    needed: bool


class OfferPairing(BoxCommand, frozen=True):
    """Shows a pairing code on the display. On a hotspot, it first shows how to join that."""

    has_joined: bool = False


class Pair(BoxCommand, frozen=True):
    """Pairs a phone that has typed the pairing code."""

    code: str
    phone: Phone


class Unpair(BoxCommand, frozen=True):
    """Unpairs the phone with this digest."""

    digest: str


def preferred(kept: Preferences, command: BoxCommand, in_file: Equipment) -> Preferences:
    """Returns the preferences after a command that only changes one of them."""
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
            return replace(kept, phones=(*kept.phones, phone), code_left_out=False)
        case Unpair(digest):
            return replace(kept, phones=tuple(phone for phone in kept.phones if phone.digest != digest))
    return _after_upkeep(kept, command)


def _after_upkeep(kept: Preferences, command: BoxCommand) -> Preferences:
    match command:
        case SetVolume(level):
            return replace(kept, volume=level)
        case LimitVolume(level):
            return replace(kept, volume_limit=level)
        case SetTimeZone(zone):
            return replace(kept, time_zone=zone)
        case SetDate(local):
            return replace(kept, last_day=local.date().isoformat())
        case BackUpToStick(stick):
            return replace(kept, stick=stick)
        case ReplaceSection(name, override, password):
            return replace(
                kept, sections=kept.sections | {name: override}, passwords=kept.passwords | {name: password}
            )
        case StopStickBackups():
            return replace(kept, stick="")
    return kept
