"""Builds the first page of the menu: whatever is urgent, and then a line for each group."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from shutbox.core.language import N_, Translated, _
from shutbox.display.menu import Group, Item, Menu, submenu

GROUPS: Translated[Group] = Translated(
    {
        "this-match": N_("This match"),
        "results": N_("Results"),
        "setup": N_("Rules"),
        "staff": N_("Staff"),
    }
)
MORE = ">"


def main_menu(items: Callable[[], Iterable[Item]]) -> Menu:
    """Returns a menu of the items that have no group, followed by a submenu for each group in use."""

    def within(group: Group | None) -> list[Item]:
        return [item for item in items() if item.group == group]

    def first_page() -> Iterator[Item]:
        yield from within(None)
        filled = {item.group for item in items()}
        for group, label in GROUPS.items():
            if group in filled:
                yield submenu(group, label, partial(within, group), MORE)

    return Menu("menu", _("Menu"), first_page)
