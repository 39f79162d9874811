"""Keeps a loose ground wire or cable from being taken for a player's hand.

Without its ground, a whole row reads as open at one instant. A bar that resets the tiles looks the same, so
such a reading is believed wherever it blames nobody, as it does between turns.
"""

from shutbox.core.events import NEVER, Millis
from shutbox.core.values import replace
from shutbox.games.shut.play.sensors import LooseWire
from shutbox.games.shut.play.state import State

NAMED_AFTER_MS = 2000


def suspect(before: State, believed: State, row: int) -> State:
    """Returns the state after a reading like that of a loose wire. `believed` has taken it for true."""
    if not (before.table.turn and row in before.judged) or believed.guess_is_played:
        return believed
    reading = believed.sensors_on(row).sensed
    if row in believed.fouled_rows:
        return _with_wire(before, row, LooseWire(reading, before.now + NAMED_AFTER_MS))
    if believed.ruling.may_roll:
        return believed
    return _with_wire(believed, row, LooseWire(reading, NEVER))  # The player may be changing their move.


def after_refused_roll(state: State) -> State:
    """Names any wire that is suspected, because a player is trying to go on and cannot."""
    for row, sensors in enumerate(state.rows, 1):
        if wire := sensors.loose_wire:
            state = _with_wire(state, row, replace(wire, named_at=min(wire.named_at, state.now)))
    return state


def after_the_turn(state: State) -> State:
    """Believes each doubted reading once no turn depends on it, so that a reset is never waited for twice."""
    for row, sensors in enumerate(state.rows, 1):
        wire = sensors.loose_wire
        if wire and not state.table.turn and sensors.sensed != wire.reading:
            state = state.with_sensors(row, replace(sensors, sensed=wire.reading))
    return state


def named_rows(state: State) -> list[int]:
    """Returns the rows whose wire has been suspected for long enough to be a fault."""
    return [row for row, named_at in _times(state).items() if named_at <= state.now]


def next_naming(state: State) -> Millis:
    """Returns when the next suspected wire becomes a fault."""
    return min((named_at for named_at in _times(state).values() if named_at > state.now), default=NEVER)


def _times(state: State) -> dict[int, Millis]:
    return {row: each.loose_wire.named_at for row, each in enumerate(state.rows, 1) if each.loose_wire}


def _with_wire(state: State, row: int, wire: LooseWire) -> State:
    return state.with_sensors(row, replace(state.sensors_on(row), loose_wire=wire))
