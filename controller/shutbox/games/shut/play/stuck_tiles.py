"""Detects a stuck sensor.

A pin cannot show that it is stuck, so the sign is a player who keeps trying to roll.
"""

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.values import replace
from shutbox.games.shut.play.sensors import Sensors
from shutbox.games.shut.play.table import Table
from shutbox.rules.verdict import Ruling

BETWEEN_TRIES_MS = 3000  # A try that comes any sooner is a double press.
INSISTING_MS = 8000
TRIES = 2
TRIES_BY_A_VISITOR = 4  # A visitor presses before reading, and finds tiles that others left down.
ENOUGH_FLIPS = 12  # After this many flips, it is odd for a tile never to have moved.


class StuckTileMonitor(Struct, frozen=True):
    """Counts the rolls that are refused for want of one tile, and then suspects that tile's sensor."""

    wanted: tuple[int, int] | None = None  # The row and the one tile that play is waiting for.
    tries: tuple[Millis, ...] = ()  # The times at which a roll was refused for want of that tile.
    due: Millis = NEVER  # When that tile's sensor will be suspected.
    suspect: tuple[int, int] | None = None

    def watching(self, wanted: tuple[int, int] | None, now: Millis) -> "StuckTileMonitor":
        """Starts afresh if another tile is wanted, and otherwise suspects this one when it is due."""
        if wanted != self.wanted:
            return StuckTileMonitor(wanted)
        if now >= self.due:
            return replace(self, suspect=wanted, due=NEVER)
        return self

    def after_refused_roll(self, table: Table, now: Millis) -> "StuckTileMonitor":
        """Counts a try to roll while the tile is wanted."""
        if self.wanted is None or self.suspect or (self.tries and now < self.tries[-1] + BETWEEN_TRIES_MS):
            return self
        tries = (*self.tries, now)
        is_a_new_visitor = table.setup.preset.walk_up and not table.turn
        needed = TRIES_BY_A_VISITOR if is_a_new_visitor else TRIES
        if len(tries) < needed:
            return replace(self, tries=tries, due=NEVER)
        return replace(self, tries=tries, due=tries[0] + INSISTING_MS)


def one_tile_wanted(table: Table, ruling: Ruling, sensors: Sensors) -> tuple[int, int] | None:
    """Returns the row and the one tile that play is waiting for, if there is only one.

    `sensors` are those of the row that the ruling is about.
    """
    wanted, turn = ruling.lift | ruling.shut, table.current_turn
    if turn.roll and ruling.needs:
        down = turn.committed - sensors.standing
        rests = [move - down for move in table.rules.legal_moves(turn.committed, turn.roll) if down < move]
        wanted = frozenset().union(*(rest for rest in rests if len(rest) == 1))
        if len(rests) > 1:  # With other ways to go on, impatience is likelier than a fault.
            if sensors.flips < ENOUGH_FLIPS:
                return None
            wanted -= sensors.seen_moving
    doubtful = len(wanted) == 1 and wanted.isdisjoint(sensors.by_button) and not sensors.away
    if doubtful:
        return (ruling.row, min(wanted))
    return None
