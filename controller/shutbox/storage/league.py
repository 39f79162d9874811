"""Reads the league back from the records."""

import heapq
import sqlite3
from collections.abc import Iterator
from functools import reduce
from typing import TypeVar

from shutbox.core.facts.common import Fact
from shutbox.core.facts.league import MatchVoided, PlayerRenamed
from shutbox.league.state import League
from shutbox.rules.seats import same_name
from shutbox.storage import rows

F = TypeVar("F", bound=Fact)

RECENT_MATCHES = 50  # enough to say who has played lately


def read(connection: sqlite3.Connection) -> League:
    own = sorted(rows.select(connection, "game = 'league'"), key=lambda each: each[0])
    matches = [*rows.select(connection, "kind = 'match' ORDER BY id DESC LIMIT ?", RECENT_MATCHES)][::-1]
    in_order = (fact for _, fact in heapq.merge(own, matches, key=lambda each: each[0]))
    return reduce(League.after, in_order, League())


def of_kind(connection: sqlite3.Connection, kind: type[F], after: int = 0) -> Iterator[tuple[int, F]]:
    found = rows.select(connection, "game = 'league' AND kind = ? AND id > ? ORDER BY id", kind.kind, after)
    return ((id, fact) for id, fact in found if isinstance(fact, kind))


class Amendments:
    """What the staff have changed since a match was played."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.renames = dict(of_kind(connection, PlayerRenamed))
        self.voids = {void.match: void for _, void in of_kind(connection, MatchVoided)}

    def name_now(self, name: str, then: int) -> str:
        """Of whoever had that name at the fact `then`."""
        for id, renamed in self.renames.items():
            name = renamed.to if id > then and same_name(name, renamed.name) else name
        return name
