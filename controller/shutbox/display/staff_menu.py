"""The landlord's part of the menu."""

from collections.abc import Callable, Iterator
from functools import partial

from shutbox.core.events import Millis, Phone, Sound
from shutbox.core.language import N_, NAMES, Translated, _
from shutbox.core.system import Wifi
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, Open
from shutbox.display.canvas import Named
from shutbox.display.code_pad import CodePad
from shutbox.display.menu import Item, Menu, choice, confirm, does, opens, submenu
from shutbox.settings.commands import (
    ApproveNames,
    Equip,
    ForgetWifi,
    LetVisitorsSign,
    LimitVolume,
    LockAlways,
    Mute,
    OfferPairing,
    SetCode,
    SetVolume,
    ShowWifi,
    Unpair,
)
from shutbox.settings.model import DiceSource
from shutbox.settings.preferences import Code, Equipment, Preferences, Reach

WHEN_LOCKED = Translated({False: N_("In Pub and Fair"), True: N_("Always")})
REACHES: Translated[Reach] = Translated({"off": N_("Off"), "network": N_("On"), "pi": N_("TV only")})
VOLUMES = Translated({1: N_("Quiet"), 2: N_("Medium"), 3: N_("Loud")})
DICE: Translated[DiceSource] = Translated(
    {"button": N_("The box's own"), "keyed": N_("Keyed in"), "serial": N_("Tray"), "camera": N_("Camera")}
)


def staff_items(preferences: Callable[[], Preferences], equipment: Equipment, locked: bool) -> Iterator[Item]:
    muted = preferences().muted
    yield does("sound", _("Sound"), Mute(not muted), value=_("Off") if muted else _("On"))
    yield submenu(
        "volume", _("Volume"), lambda: _volume_items(preferences()), VOLUMES[preferences().loudness]
    )
    large = equipment.size == "large"
    yield does(
        "large",
        _("Large mode"),
        Equip("size", "usual" if large else "large"),
        value=_("On") if large else _("Off"),
    )
    yield choice("language", _("Language"), equipment.language, NAMES, partial(Equip, "language"))
    yield submenu(
        "lock", _("Lock"), lambda: _lock_items(preferences()), _("On") if locked else _("Off"), SetCode(())
    )


def dice_item(source: DiceSource, has_plugins: bool) -> Item:
    plugin: dict[DiceSource, str] = {"plugin": _("Plug-in")} if has_plugins or source == "plugin" else {}
    return choice("dice", _("Dice"), source, dict(DICE) | plugin, partial(Equip, "dice"), leave=True)


def phone_items(preferences: Preferences, reach: Reach, serving: bool, wifi: Wifi | None) -> Iterator[Item]:
    yield choice("reach", _("Scoreboard"), reach, REACHES, partial(Equip, "scoreboard"))
    if wifi:
        yield does(
            "wifi",
            _("Wi-Fi"),
            ShowWifi(),
            value={"hotspot": _("Hotspot"), "joined": _("Joined")}.get(wifi.mode, ""),
        )
    if wifi and wifi.knows_a_network:
        yield confirm("forget-wifi", _("Forget the Wi-Fi"), _("Be a hotspot again?"), ForgetWifi())
    if serving:
        yield does("pair", _("Pair a phone"), OfferPairing())
    for place, phone in enumerate(preferences.phones, 1):
        question = Named(_("Unpair {}?"), phone.name)
        yield replace(
            confirm(f"phone-{place}", phone.name, question, Unpair(phone.digest)), value=_("Paired")
        )
    allowed = preferences.visitors_sign
    yield does(
        "visitors",
        _("Visitors type names"),
        LetVisitorsSign(not allowed),
        value=_("Yes") if allowed else _("No"),
    )
    if allowed:
        needed = preferences.approve_names
        yield does(
            "approval", _("Approve names"), ApproveNames(not needed), value=_("Yes") if needed else _("No")
        )


def ask_for_a_new_code(asked_by: Phone | None = None, title: str = "new-code") -> CodePad:
    def ask_again(first: Code, now: Millis) -> Effects:
        def compare(second: Code, now: Millis) -> Effects:
            if second == first:
                yield SetCode(first, asked_by)
            else:
                yield from (Open(ask_for_a_new_code(asked_by, "codes-differ")), Sound.REFUSED)

        yield Open(CodePad("code-again", compare))

    return CodePad(title, ask_again)


def suggest_a_code(asked_by: Phone | None) -> Menu:
    """Returns the menu that offers to set a code, when Pub or Fair is chosen on a box without one."""
    answers = [
        does("not-now", _("Not now"), Close()),
        Item("set-code", _("Set a code"), lambda: [Close(), Open(ask_for_a_new_code(asked_by))]),
    ]
    return Menu("unlocked", _("Lock it with a code?"), lambda: answers)


def _volume_items(preferences: Preferences) -> Iterator[Item]:
    for level in range(1, preferences.volume_limit + 1):
        mark = _("On") if level == preferences.loudness else ""
        yield does(f"volume-{level}", VOLUMES[level], SetVolume(level), Sound.LEGAL, value=mark)
    yield choice("volume-limit", _("Limit"), preferences.volume_limit, VOLUMES, LimitVolume)


def _lock_items(preferences: Preferences) -> Iterator[Item]:
    yield opens("set-code", _("Set a code"), ask_for_a_new_code)
    if preferences.code:
        yield choice("always-locked", _("Locked"), preferences.always_locked, WHEN_LOCKED, LockAlways)
        yield does("remove-code", _("Remove the code"), SetCode(()), Close())
