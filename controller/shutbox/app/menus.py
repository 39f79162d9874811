"""Collects the main menu's lines from the game, the lock and the faults."""

from collections.abc import Iterator, Sequence
from functools import partial

from shutbox.app.dispatcher import Dispatcher
from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.faults import Faults
from shutbox.display.menu import Item, Pager, choice, confirm, grouped, opens, submenu
from shutbox.display.qr_screen import address_pages
from shutbox.display.sensor_test import SensorTest
from shutbox.display.staff_menu import ask_for_a_new_code, dice_item, phone_items, staff_items
from shutbox.display.upkeep_menu import upkeep_items
from shutbox.display.widgets import TileRow
from shutbox.settings import commands


def menu_items(box: Dispatcher, faults: Faults, rows: Sequence[TileRow]) -> Iterator[Item]:
    for item in _all_items(box, faults, rows):
        if item.group == "results" and box.game.in_play:  # so that the first page holds everything
            item = replace(item, group="this-match")
        if item.leads_to and box.lock.needs_code(item.leads_to, box.game):
            item = _code_first(box, item)
        yield item


def _code_first(box: Dispatcher, item: Item) -> Item:
    """Asks for the code at once, which spares a walk through a list that would end in the same question."""
    return replace(item, choose=lambda: [box.lock.ask(item.choose)])


def _all_items(box: Dispatcher, faults: Faults, rows: Sequence[TileRow]) -> Iterator[Item]:
    lock, game = box.lock, box.game
    if lock.preferences.removed_code:
        yield Item("lock-reset", _("Lock reset"), lambda: [lock.ask_to_dismiss_notice()])
    if (lock.lacks_a_code or lock.preferences.code_left_out) and not game.in_play:
        yield opens("set-code", _("Set a code"), ask_for_a_new_code)
    phones = submenu(
        "phones",
        _("Phones and TV"),
        lambda: phone_items(lock.preferences, box.equipment.scoreboard, bool(box.serving), box.wifi),
    )
    yield from grouped(
        "staff",
        [*faults.items(), phones, *staff_items(lambda: lock.preferences, box.equipment, lock.is_locked)],
    )
    yield from game.menu()
    if not game.in_play:
        titles = {each.id: _(each.title) for each in box.games}
        yield from grouped("setup", [choice("game", _("Game"), game.id, titles, commands.SwitchGame, True)])
    if game.id == "shut" and not game.in_play:
        yield from grouped("staff", [dice_item(box.equipment.dice, box.has_plugins)])
    if box.serving:
        yield from grouped(
            "results", [opens("scoreboard", _("Scoreboard"), partial(Pager, address_pages(box.serving)))]
        )
    test = opens("sensor-test", _("Sensor test"), partial(SensorTest, rows))
    upkeep = submenu(
        "this-box", _("This box"), partial(upkeep_items, lambda: box.system, lambda: lock.preferences), ">"
    )
    question = _("Lose unsaved play?") if box.holds_unsaved_play else _("Shut the Pi down?")
    yield from grouped(
        "staff", [test, upkeep, confirm("shut-down", _("Shut down"), question, commands.ShutDown())]
    )
