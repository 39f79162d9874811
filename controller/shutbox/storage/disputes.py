"""What settles an argument: any turn step by step, and what it takes to undo a match."""

import sqlite3
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from shutbox.core.facts.common import Fact, MatchBegun, MatchesLost
from shutbox.core.facts.league import MatchVoided
from shutbox.core.facts.shut import (
    ChipsCleared,
    DieStrayed,
    Fouled,
    Moved,
    RollCorrected,
    Rolled,
    RollRefused,
    Scored,
)
from shutbox.games.shut.rebuilding import caught_up
from shutbox.rules.formats import FORMATS
from shutbox.rules.seats import Player
from shutbox.storage import rows
from shutbox.storage.history import PastMatch
from shutbox.storage.league import Amendments

STEPS = (Rolled, Moved, Fouled, RollRefused, RollCorrected, DieStrayed, Scored)


def steps_of(connection: sqlite3.Connection, match: PastMatch, turn: int) -> Iterator[dict[str, Any]]:
    """Each is a fact, with the dice and the tiles as they lay after it."""
    player = match.turns[turn].player
    earlier = [id for id, each in match.turns.items() if id < turn and each.player == player]
    found = rows.select(
        connection, "id > ? AND id <= ? AND +game = 'shut' ORDER BY id", max([match.id, *earlier]), turn
    )
    dice: list[int] = []
    standing: list[int] | None = None
    for _, fact in found:
        if isinstance(fact, STEPS) and fact.player == player:
            dice = fact.dice if isinstance(fact, Rolled | RollRefused) else dice
            if isinstance(fact, Rolled | Scored):
                standing = fact.standing
            elif isinstance(fact, Moved) and standing:
                standing = [tile for tile in standing if tile not in fact.shut]
            if standing is not None:
                yield {"kind": fact.kind, "dice": dice, "standing": standing, "details": fact.details()}


def void_of(connection: sqlite3.Connection, match: PastMatch, reason: str) -> MatchVoided:
    name_now = Amendments(connection).name_now
    refund: dict[str, int] = {}
    for name, chips in _winnings(connection, match).items():
        refund[name_now(name, match.id)] = refund.get(name_now(name, match.id), 0) - chips
    return MatchVoided(
        match.id, reason, list(match.turns), {name: chips for name, chips in refund.items() if chips}
    )


def _winnings(connection: sqlite3.Connection, match: PastMatch) -> dict[str, int]:
    """By playing it again from the last record of the chips. There are none once those are cleared."""
    rules = match.begun.rules
    if match.game != "shut" or not (rules["ante"] or FORMATS[rules["format"]].always_for_chips):
        return {}
    if any(rows.select(connection, "id > ? AND kind = ? LIMIT 1", match.id, ChipsCleared.kind)):
        return {}
    counted = "id < ? AND +game = 'shut' AND kind IN ('result', 'chips cleared', 'matches lost')"
    counted += " AND details LIKE '%chips%' ORDER BY id DESC LIMIT 1"
    since = next((id for id, _ in rows.select(connection, counted, match.id)), 0)
    before = caught_up(
        None, _facts(connection, "id >= ? AND id < ? AND +game IN ('shut', 'league')", since, match.id)
    )
    later = _facts(connection, "id > ? AND +game = 'shut'", match.id)
    after = caught_up(
        before, [match.begun, *takewhile(lambda fact: not isinstance(fact, MatchBegun | MatchesLost), later)]
    )
    players = map(Player.guest, match.begun.players)
    return {player.name: after.table.chips.of(player) - before.table.chips.of(player) for player in players}


def _facts(connection: sqlite3.Connection, where: str, *values: int) -> Iterator[Fact]:
    return (fact for _, fact in rows.select(connection, f"{where} ORDER BY id", *values))
