"""The lines of the staff's menu for phones and for the lock's code."""

from collections.abc import Iterable, Iterator

from shutbox.core.events import Millis, Phone, Sound
from shutbox.core.language import _
from shutbox.core.system import Wifi
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, Open
from shutbox.display.canvas import Named
from shutbox.display.code_pad import CodePad
from shutbox.display.menu import Item, Menu, confirm, does, opens
from shutbox.settings.commands import ForgetWifi, OfferPairing, SetCode, ShowWifi, Unpair
from shutbox.settings.preferences import Code, Preferences


def phone_items(preferences: Preferences, serving: bool, wifi: Wifi | None) -> Iterator[Item]:
    """Yields the lines for the Wi-Fi, for pairing a phone, and for unpairing each one."""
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


def ask_for_a_new_code(asked_by: Phone | None = None, title: str = "new-code") -> CodePad:
    """Returns a code pad that takes a new code twice, and then sets it."""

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


def lock_items(preferences: Preferences, options: Iterable[Item]) -> Iterator[Item]:
    """Yields the lines of the lock's menu. Its options matter only once there is a code."""
    yield opens("set-code", _("Set a code"), ask_for_a_new_code)
    if preferences.code:
        yield from options
        yield does("remove-code", _("Remove the code"), SetCode(()), Close())
