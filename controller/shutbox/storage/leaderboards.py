"""The best turns under one set of rules, the roll of those who shut the box, and how a turn compares."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from shutbox.core.events import HighScore, Leaderboard
from shutbox.core.facts.common import MatchBegun
from shutbox.core.facts.shut import InitialsRemoved, Scored, Signed
from shutbox.storage import ledger, rows
from shutbox.storage.league import Amendments

PLACES = 8
SIGNABLE_TURNS = 3  # a visitor may still be typing while the next ones play
FEWEST_TO_COMPARE = 10
DAY_BEGINS = timedelta(hours=5)  # so that an evening runs past midnight

# A corrected turn drops off its board.
STANDS = "NOT EXISTS (SELECT 1 FROM facts WHERE amends = turn.id AND kind = 'correction')"


class Board:
    """One board, as the records stand now."""

    def __init__(self, connection: sqlite3.Connection, key: str) -> None:
        self._connection, self._key, self._amendments = connection, key, Amendments(connection)
        self.void_turns = {turn for void in self._amendments.voids.values() for turn in void.turns}
        self.latest = ledger.latest_turns(connection, SIGNABLE_TURNS)

    def best(self) -> Iterator[int]:
        """Of those that did not shut the box."""
        return self._turns("score > 0 ORDER BY score, id")

    def shut(self, before: int = 2**62) -> Iterator[int]:
        """The latest first."""
        return self._turns(f"score = 0 AND id < {before:d} ORDER BY id DESC")

    def entry(self, turn: int) -> HighScore:
        signing = "SELECT max(id) FROM facts WHERE amends = ? AND kind = 'initials'"
        (signed,) = self._connection.execute(signing, (turn,)).fetchone()
        found = dict(rows.select(self._connection, "id IN (?, ?)", turn, signed))
        match found.get(turn), found.get(signed):
            case Scored(_, score), Signed(name):
                pass
            case Scored(player, score), None if not signed:
                name = self._amendments.name_now(player, turn)
            case _:
                raise sqlite3.DatabaseError("a high score is garbled")
        recent = turn in self.latest
        return HighScore(
            turn,
            name,
            score,
            bool(signed),
            [turn] == self.latest[:1],
            recent,
            recent and self._is_barred(turn),
        )

    def day_of(self, fact: int) -> date | None:
        """Of the match that it is in."""
        for _, match in rows.select(
            self._connection, "kind = 'match' AND id <= ? ORDER BY id DESC LIMIT 1", fact
        ):
            if isinstance(match, MatchBegun) and match.date:
                return (datetime.fromisoformat(match.date) - DAY_BEGINS).date()
        return None

    def _is_barred(self, turn: int) -> bool:
        removals = rows.select(self._connection, "id > ? AND kind = ?", turn, InitialsRemoved.kind)
        return any(fact == InitialsRemoved(turn) for _, fact in removals)

    def _turns(self, where: str) -> Iterator[int]:
        query = f"SELECT id FROM facts AS turn WHERE board = ? AND {STANDS} AND {where}"
        return (id for (id,) in self._connection.execute(query, (self._key,)) if id not in self.void_turns)


class Leaderboards:
    """It keeps a count of each score on the board in use, so that only new turns are read."""

    def __init__(self, switched_on_at: int) -> None:
        self._switched_on_at = switched_on_at  # the last fact then
        self._counted: tuple[str, int] = "", 0  # the board, and to which fact
        self._scores = Counter[int]()

    def of(self, connection: sqlite3.Connection, key: str) -> Leaderboard:
        board = Board(connection, key)
        lists = board.best(), board.shut()
        best, shut = (tuple(map(board.entry, [*islice(turns, PLACES)])) for turns in lists)
        scores = self._count(connection, key, board.void_turns)
        today = scores[0] if ", day " in key else self._shut_today(board)
        query = f"SELECT score FROM facts AS turn WHERE id = ? AND board = ? AND {STANDS}"
        latest = board.latest and connection.execute(query, (board.latest[0], key)).fetchone()
        better_than = None
        if latest and (others := scores.total() - 1) >= FEWEST_TO_COMPARE:
            better_than = 100 * sum(count for score, count in scores.items() if score > latest[0]) // others
        return Leaderboard(key, best, shut, scores[0], today, better_than)

    def _count(self, connection: sqlite3.Connection, key: str, void_turns: set[int]) -> Counter[int]:
        (counted, up_to), last = self._counted, rows.last_id(connection)
        if counted != key or up_to > last:
            query = "SELECT score, count(*) FROM facts WHERE board = ? GROUP BY score"
            self._scores = Counter(dict(connection.execute(query, (key,))))
        else:
            query = "SELECT score FROM facts WHERE id > ? AND +board = ?"
            self._scores.update(score for (score,) in connection.execute(query, (up_to, key)))
        self._counted = key, last
        corrected = connection.execute("SELECT amends FROM facts WHERE amends > 0 AND kind = 'correction'")
        query = "SELECT score FROM facts WHERE id = ? AND board = ?"
        struck = (connection.execute(query, (id, key)).fetchone() for id in void_turns.union(*corrected))
        return self._scores - Counter(row[0] for row in struck if row)

    def _shut_today(self, board: Board) -> int:
        """Where the date is not known, since the box was switched on."""
        this_run = board.latest and board.latest[0] > self._switched_on_at
        today = board.day_of(board.latest[0]) if this_run else None

        def is_todays(turn: int) -> bool:
            day = today and board.day_of(turn)
            return day == today if day else turn > self._switched_on_at

        return sum(1 for _ in takewhile(is_todays, board.shut()))
