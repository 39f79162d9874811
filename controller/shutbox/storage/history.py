"""Matches and their turns, worked out from the facts, so that a correction corrects them too."""

import heapq
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from shutbox.core.facts.common import (
    Abandoned,
    CodeRemoved,
    Fact,
    Forfeited,
    Lost,
    MatchBegun,
    MatchEnded,
    MatchesLost,
    ResetSeen,
    TurnEnded,
)
from shutbox.core.facts.league import MatchVoided
from shutbox.core.facts.liars import TakenBack
from shutbox.core.facts.shut import RollCorrected, Signed
from shutbox.storage import league, rows

GAMES = ("shut", "liars")


@dataclass
class PastMatch:
    id: int  # of the fact that began it
    game: str
    clock: int
    begun: MatchBegun
    turns: dict[int, TurnEnded] = field(default_factory=dict)  # by id
    initials: dict[int, str] = field(default_factory=dict)  # by the turn's id
    outcome: Literal["unfinished", "finished", "forfeited", "abandoned"] = "unfinished"
    winners: list[str] = field(default_factory=list)
    forfeited_by: str | None = None
    facts_lost: int = 0  # while it was in play
    number: int = 0  # 1 for the box's first
    void: MatchVoided | None = None

    def take(self, id: int, fact: Fact) -> None:
        match fact:
            case TurnEnded() if self.outcome == "unfinished":  # or its own match's first fact is lost
                self.turns[id] = fact
            case MatchEnded(winners) if self.outcome == "unfinished":
                self.outcome, self.winners = "finished", winners
            case Forfeited(player):
                self.outcome, self.forfeited_by = "forfeited", player
            case Lost() if self.outcome == "unfinished":
                self.facts_lost += 1
            case Abandoned():
                self.outcome = "abandoned"
            case RollCorrected(reopens_turn=True) | TakenBack(reopens_turn=True):
                self.turns, self.outcome, self.winners = dict([*self.turns.items()][:-1]), "unfinished", []

    def as_json(self) -> dict[str, Any]:
        turns = [
            turn.details() | ({"initials": self.initials[id]} if id in self.initials else {})
            for id, turn in self.turns.items()
        ]
        return {
            **{"id": self.id, "number": self.number, "game": self.game, "clock": self.clock, "date": None},
            **self.begun.details(),
            **{"turns": turns, "outcome": self.outcome, "winners": self.winners},
            **({"outcome": "void", "winners": [], "void_reason": self.void.reason} if self.void else {}),
            **({"forfeited_by": self.forfeited_by} if self.forfeited_by else {}),
            **({"facts_lost": self.facts_lost} if self.facts_lost else {}),
        }


def listed(connection: sqlite3.Connection, last_matches: int | None = None) -> Iterator[dict[str, Any]]:
    """The facts as they are stored. One that is garbled is listed as lost."""
    query = f"""
        SELECT id, clock, {rows.content_columns(connection)} FROM facts
        WHERE id >= ? AND kind != 'erased' ORDER BY id
    """
    for id, clock, *content in connection.execute(query, (_first(connection, last_matches),)):
        _, game, kind, details, *_ = (
            content if rows.sound_fact(tuple(content)) else rows.Content.of("", Lost())
        )
        yield {"id": id, "game": game, "kind": kind, "clock": clock, "details": json.loads(details)}


def matches(connection: sqlite3.Connection, last: int | None = None) -> Iterator[PastMatch]:
    """In the order in which they began. Each game is read by itself, since their facts may interleave."""
    first = _first(connection, last)
    in_order = heapq.merge(
        *(matches_of(game, connection, first) for game in GAMES), key=lambda match: match.id
    )
    for number, match in enumerate(in_order, _matches_before(connection, first) + 1):
        match.number = number
        yield match


def unseen_reset(connection: sqlite3.Connection) -> int | None:
    """How many matches came before a removal of the code that staff have not seen, if there is one."""
    query = "SELECT max(id) FROM facts WHERE kind = ?"
    removed, seen = (
        connection.execute(query, (each.kind,)).fetchone()[0] or 0 for each in (CodeRemoved, ResetSeen)
    )
    return _matches_before(connection, removed) if removed > seen else None


def matches_lost(connection: sqlite3.Connection) -> int:
    """Returns how many whole matches were dropped while the card was full."""
    found = rows.select(connection, "kind = ?", MatchesLost.kind)
    return sum(fact.count for _, fact in found if isinstance(fact, MatchesLost))


def _matches_before(connection: sqlite3.Connection, id: int) -> int:
    count: int = connection.execute(
        "SELECT count(*) FROM facts WHERE kind = 'match' AND id < ?", (id,)
    ).fetchone()[0]
    return count


def matches_of(game: str, connection: sqlite3.Connection, first: int) -> Iterator[PastMatch]:
    """From the fact `first` on."""
    match, voids = None, {void.match: void for _, void in league.of_kind(connection, MatchVoided, first)}
    query = f"""
        SELECT id, clock, {rows.content_columns(connection)} FROM facts
        WHERE game IN (?, '') AND id >= ? AND kind NOT IN ('roll', 'move', 'bid') ORDER BY id
    """
    for id, clock, *content in connection.execute(query, (game, first)):
        if isinstance(fact := rows.sound_fact(tuple(content)) or Lost(), MatchBegun):
            yield from [_signed(connection, match)] if match else ()
            match = PastMatch(id, game, clock, fact, void=voids.get(id))
        elif match:
            match.take(id, fact)
    yield from [_signed(connection, match)] if match else ()


def match_at(connection: sqlite3.Connection, id: int) -> PastMatch | None:
    """The one that began with this fact."""
    row = connection.execute("SELECT game FROM facts WHERE id = ? AND kind = 'match'", (id,)).fetchone()
    match = next(matches_of(row[0], connection, id), None) if row else None
    return match if match and match.id == id else None


def _signed(connection: sqlite3.Connection, match: PastMatch) -> PastMatch:
    """A visitor may sign after the next match has begun."""
    query = (
        "SELECT id, amends FROM facts WHERE amends BETWEEN ? AND ? AND kind = 'initials' ORDER BY amends, id"
    )
    for id, turn in connection.execute(query, (match.id, max(match.turns, default=0))).fetchall():
        for _, fact in rows.select(connection, "id = ?", id):
            match.initials |= {turn: fact.initials} if isinstance(fact, Signed) else {}
    return match


def _first(connection: sqlite3.Connection, last_matches: int | None) -> int:
    """The id of the fact that began the earliest of them."""
    query = "SELECT id FROM facts WHERE kind = 'match' ORDER BY id DESC LIMIT 1 OFFSET ?"
    row = last_matches and connection.execute(query, (last_matches - 1,)).fetchone()
    return row[0] if row else 0
