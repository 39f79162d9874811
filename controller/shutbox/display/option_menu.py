"""Turns the options in the table of settings into the lines of a menu."""

from collections.abc import Callable, Iterator
from functools import partial

from shutbox.core.events import Sound
from shutbox.core.language import _
from shutbox.display.menu import Item, choice, does, submenu
from shutbox.settings.commands import SetOption
from shutbox.settings.declarations import ON_OR_OFF, MenuId, Option
from shutbox.settings.entries import OPTIONS
from shutbox.settings.model import Settings


def option_items(latest: Callable[[], Settings], menu: MenuId, in_play: bool) -> list[Item]:
    """Returns a line for each option that belongs in a menu, and that can be changed now."""
    settings, items = latest(), []
    for option in OPTIONS.values():
        can_change = option.is_listed(settings) and not (in_play and option.between_matches)
        if option.menu == menu and option.names and can_change:
            items.append(_item(option, latest, in_play))
    return items


def _item(option: Option, latest: Callable[[], Settings], in_play: bool) -> Item:
    settings, label = latest(), _(option.label)
    current, names = option.value_in(settings), option.offered(settings)
    change_to = partial(SetOption, option.id, current)
    if option.id == "volume":
        return submenu(option.id, label, partial(_volume_items, option, latest, in_play), names[current])
    if option.names is ON_OR_OFF:
        return does(option.id, label, change_to(not current), value=names[current])
    return choice(option.id, label, current, names, change_to, leave=option.between_matches)


def _volume_items(option: Option, latest: Callable[[], Settings], in_play: bool) -> Iterator[Item]:
    """Lists the levels in a menu that stays open, and plays each one as it is chosen."""
    current = option.value_in(latest())
    for level, name in option.offered(latest()).items():
        mark = _("On") if level == current else ""
        yield does(f"volume-{level}", name, SetOption(option.id, current, level), Sound.LEGAL, value=mark)
    yield from option_items(latest, "volume", in_play)
