"""Detects a stuck sensor.

A pin cannot show that it is stuck, so the sign is a player who keeps trying to roll.
"""

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.values import replace
from shutbox.games.shut.play.sensors import Sensors
from shutbox.games.shut.play.table import Table
from shutbox.rules.verdict import Ruling

BETWEEN_TRIES_MS = 3000  # any sooner is a double press
INSISTING_MS = 8000
TRIES = 2
TRIES_BY_A_VISITOR = 4  # who presses first and reads later, and finds tiles that others left down
ENOUGH_FLIPS = 12  # for a tile that has never moved to be odd


class StuckTileMonitor(Struct, frozen=True):
    """Counts the rolls that are refused for want of one tile, and then suspects that tile's sensor."""

    wanted: tuple[int, int] | None = None  # the row and the one tile that play is waiting for
    tries: tuple[Millis, ...] = ()  # when a roll was refused for want of it
    due: Millis = NEVER  # when it will be suspected
    suspect: tuple[int, int] | None = None

    def watching(self, wanted: tuple[int, int] | None, now: Millis) -> "StuckTileMonitor":
        if wanted != self.wanted:
            return StuckTileMonitor(wanted)
        return replace(self, suspect=wanted, due=NEVER) if now >= self.due else self

    def after_refused_roll(self, table: Table, now: Millis) -> "StuckTileMonitor":
        if self.wanted is None or self.suspect or (self.tries and now < self.tries[-1] + BETWEEN_TRIES_MS):
            return self
        tries = (*self.tries, now)
        needed = TRIES_BY_A_VISITOR if table.setup.preset.walk_up and not table.turn else TRIES
        return replace(self, tries=tries, due=tries[0] + INSISTING_MS if len(tries) >= needed else NEVER)


def one_tile_wanted(table: Table, ruling: Ruling, sensors: Sensors) -> tuple[int, int] | None:
    """Returns the row and the one tile that play is waiting for, if any. `sensors` are the ruling's row's."""
    wanted, turn = ruling.lift | ruling.shut, table.current_turn
    if turn.roll and ruling.needs:
        down = turn.committed - sensors.standing
        rests = [move - down for move in table.rules.legal_moves(turn.committed, turn.roll) if down < move]
        wanted = frozenset().union(*(rest for rest in rests if len(rest) == 1))
        if len(rests) > 1:  # with other ways to go on, impatience is likelier than a fault
            wanted = wanted - sensors.seen_moving if sensors.flips >= ENOUGH_FLIPS else frozenset()
    doubtful = len(wanted) == 1 and wanted.isdisjoint(sensors.by_button) and not sensors.away
    return (ruling.row, min(wanted)) if doubtful else None
