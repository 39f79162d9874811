"""The menu's lines for rows and their sensors."""

from collections.abc import Callable, Iterator
from functools import partial

from shutbox.core.language import _, shown_name
from shutbox.display.menu import Item, choice, confirm, does, submenu
from shutbox.games.shut.play import commands
from shutbox.games.shut.play.state import State
from shutbox.rules.seats import Seat


def change_rows(latest: Callable[[], State]) -> Iterator[Item]:
    def players() -> Iterator[Item]:
        state = latest()
        lost_first = sorted(
            enumerate(state.table.terms.people, 1), key=lambda each: not state.sensors_on(each[1].row).away
        )
        return (_row_of(state, place, seat) for place, seat in lost_first)

    if latest().table.terms.rows > 1:
        yield submenu("change-rows", _("Change rows"), players)


def doubted_sensors(state: State) -> Iterator[Item]:
    for row, sensors in enumerate(state.rows, 1):
        suspect = [state.stuck.suspect[1]] if state.stuck.suspect and state.stuck.suspect[0] == row else []
        for tile in sorted(sensors.chattering.union(suspect).difference(sensors.by_button)):
            label = (
                _("Play without sensor {tile}").format(tile=tile)
                if len(state.rows) == 1
                else _("Row {row}: no sensor {tile}").format(row=row, tile=tile)
            )
            yield confirm(
                f"without-sensor-{tile}",
                label,
                _("Flip {tile} with NEXT?").format(tile=tile),
                commands.SwitchSensor(row, tile),
            )


def sensors_in_use(latest: Callable[[], State]) -> Item:
    def tiles(row: int) -> Iterator[Item]:
        for tile in sorted(latest().table.rules.all_tiles):
            how = _("By button") if tile in latest().sensors_on(row).by_button else _("Sensor")
            yield does(
                f"tile-{tile}",
                _("Tile {tile}").format(tile=tile),
                commands.SwitchSensor(row, tile),
                value=how,
            )

    rows = [
        submenu(f"row-{row}", _("Row {row}").format(row=row), partial(tiles, row))
        for row in range(1, len(latest().rows) + 1)
    ]
    lines = partial(tiles, 1) if len(rows) == 1 else rows.copy
    return submenu("sensors", _("Sensors in use"), lines, leads_to=commands.SwitchSensor(1, 1))


def _row_of(state: State, place: int, seat: Seat) -> Item:
    table, names = state.table, {}
    for row in range(1, table.terms.rows + 1):
        shared = any(other.row == row and other is not seat for other in table.terms.seats)
        lost = state.sensors_on(row).away
        if row == seat.row or not (lost or (shared and not state.order.allows_shared_rows)):
            names[row] = (
                _("Row {row}, lost") if lost else _("Row {row}, shared") if shared else _("Row {row}")
            ).format(row=row)
    change = partial(commands.ChangeRow, seat.player)
    return choice(f"seat-{place}", shown_name(seat.player.name), seat.row, names, change, leave=table.in_play)
