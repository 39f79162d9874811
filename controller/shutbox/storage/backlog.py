"""Holds the facts and snapshots that the box has handed over but that are not yet on the disk."""

from collections.abc import Iterator

from shutbox.core.batches import Batch, LeaderboardQuery, Snapshot
from shutbox.core.facts.common import (
    Abandoned,
    Fact,
    FaultFound,
    Forfeited,
    MatchBegun,
    MatchEnded,
    MatchesLost,
    Skipped,
    TurnEnded,
)
from shutbox.core.facts.liars import BidMade, TakenBack
from shutbox.core.facts.shut import (
    DieStrayed,
    Fouled,
    Moved,
    RollCorrected,
    Rolled,
    RollRefused,
    RowChanged,
    Scored,
    ThrowDoubted,
)
from shutbox.storage.ledger import amends_latest_turn

MAX_FACTS = 20_000  # about 2,000 turns, and 8 MiB
OF_A_MATCH = (
    *(MatchBegun, TurnEnded, Skipped, Forfeited, Abandoned, MatchEnded, FaultFound, BidMade, TakenBack),
    *(Rolled, RollRefused, ThrowDoubted, Moved, Fouled, RollCorrected, DieStrayed, RowChanged),
)


class Backlog:
    """Holds facts in memory while the card is full.

    Beyond MAX_FACTS it drops the oldest friendly matches, each one whole, and leaves a `MatchesLost` there.
    It never drops a match that counts for a cup or a season, nor any fact from outside a match.
    """

    def __init__(self, records_were_read: bool) -> None:
        self.snapshots: dict[str, Snapshot] = {}  # kept when written, in case the file is lost
        self.leaderboard: LeaderboardQuery | None = None
        self.latest_turn_is_lost = False
        self.facts: list[tuple[str, Fact]] = []
        self.matches_lost = 0
        self._waiting, self._trim_above = False, MAX_FACTS
        # Records that could not be read may yet be valid, so then only a real change replaces a snapshot.
        self._unchanged: dict[str, Snapshot] | None = {} if records_were_read else None

    def __bool__(self) -> bool:
        """Returns whether anything is waiting to be written."""
        return self._waiting

    def add(self, batch: Batch) -> None:
        """Queues a batch, and drops old friendly matches if too many facts are waiting."""
        if self._unchanged is None:
            self._unchanged = batch.snapshots
        for name, snapshot in batch.snapshots.items():
            if name in self.snapshots or snapshot != self._unchanged.get(name):
                self.snapshots[name] = snapshot
        self.leaderboard, self._waiting = batch.leaderboard or self.leaderboard, True
        self.facts += [(game, fact) for game, fact in batch.facts if self._belongs(fact)]
        if len(self.facts) > self._trim_above:
            self._trim()

    def written(self) -> None:
        """Empties the queue once it is on the disk. The snapshots are kept."""
        self.facts, self.leaderboard, self.matches_lost = [], None, 0
        self._waiting, self._trim_above = False, MAX_FACTS

    def _belongs(self, fact: Fact) -> bool:
        """Returns whether to keep a fact.

        A fact that amends a lost turn is dropped, or it would amend an older turn.
        """
        if isinstance(fact, Scored):
            self.latest_turn_is_lost = False
        return not (self.latest_turn_is_lost and amends_latest_turn(fact))

    def _trim(self) -> None:
        """Drops old friendly matches. It frees a tenth more than it must, so that it seldom has to run."""
        excess, kept = len(self.facts) - MAX_FACTS * 9 // 10, list[tuple[str, Fact]]()
        for run, is_over in self._runs():
            game, first = run[0]
            others = [(of, fact) for of, fact in run if of != game or not _is_of_a_match(fact)]
            ended = [fact for of, fact in run if of == game and isinstance(fact, MatchEnded)]
            if excess > 0 and is_over and _may_be_dropped(first, bool(ended)):
                lost = MatchesLost(1, ended[-1].chips if ended else None)
                if kept and kept[-1][0] == game and isinstance(earlier := kept[-1][1], MatchesLost):
                    lost = MatchesLost(earlier.count + 1, lost.chips or earlier.chips)
                    kept.pop()
                excess, self.matches_lost = excess - len(run) + len(others), self.matches_lost + 1
                run = [(game, lost), *others]
            kept += run
        self.facts, self._trim_above = kept, max(MAX_FACTS, len(kept) + MAX_FACTS // 10)

    def _runs(self) -> Iterator[tuple[list[tuple[str, Fact]], bool]]:
        """Splits the facts where each match begins, and says whether another of its game has begun since."""
        starts = [
            place for place, (_, fact) in enumerate(self.facts) if not place or isinstance(fact, MatchBegun)
        ]
        for start, end in zip(starts, [*starts[1:], len(self.facts)], strict=True):
            yield self.facts[start:end], end < len(self.facts) and self.facts[end][0] == self.facts[start][0]


def _is_of_a_match(fact: Fact) -> bool:
    return isinstance(fact, OF_A_MATCH) or amends_latest_turn(fact)


def _may_be_dropped(first: Fact, has_result: bool) -> bool:
    """Returns whether the match that begins with the fact `first` may be dropped.

    A match for a cup or a season is kept, and so is one that left its antes in the pool.
    """
    if not isinstance(first, MatchBegun) or first.cup or first.season:
        return False
    return has_result or not first.rules.get("ante")
