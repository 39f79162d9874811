"""Sends the store what has changed, and knows when the box must keep something back until it has answered."""

from collections.abc import Callable

from shutbox.core.batches import Batch, LeaderboardQuery, Snapshot
from shutbox.core.events import NEVER, Millis, Saved
from shutbox.core.facts.common import Fact, FaultFound
from shutbox.core.facts.league import GAME, LeagueFact, MatchVoided, PlayerMerged, PlayersNamed
from shutbox.core.facts.liars import BidMade
from shutbox.core.facts.shut import (
    Fouled,
    InitialsRemoved,
    RollCorrected,
    Rolled,
    RollRefused,
    Scored,
    Signed,
)

TIMEOUT_MS = 1000
CHANGE_HIGH_SCORES = (Scored, RollCorrected, Signed, InitialsRemoved, PlayersNamed, PlayerMerged, MatchVoided)
PLAY = (Rolled, BidMade)
NOISE = (RollRefused, Fouled, FaultFound)
SPARE_WRITES, MS_A_WRITE, WRITES_A_ROLL = 300, 60_000, 10


def _rolls_in(fact: Fact) -> int:
    """Returns how many rolls a fact records. Unknown rolls are recorded only as their turn ends."""
    if isinstance(fact, Scored):
        return sum(not play.dice for play in fact.plays)
    return int(isinstance(fact, PLAY))


class Allowance:
    """Limits the writes that are not play, so that no faulty part or phone can wear the SD card out.

    It is a token bucket, kept as the time when it will be full. Time refills it slowly, and play quickly.
    """

    def __init__(self) -> None:
        self._full_at = -NEVER

    @property
    def next_write_at(self) -> Millis:
        return self._full_at - (SPARE_WRITES - 1) * MS_A_WRITE

    def spend(self, writes: int, now: Millis) -> None:
        self._full_at = max(self._full_at, now) + writes * MS_A_WRITE


class Saving:
    """Collects facts into batches for the store.

    Beyond the allowance, refusals, fouls and faults go unrecorded, and other changes wait for a later write.
    """

    def __init__(self, save: Callable[[Batch], None] | None) -> None:
        self._save, self._allowance = save, Allowance()
        self._facts: list[tuple[str, Fact]] = []
        self._sent: dict[str, Snapshot] = {}
        self.leaderboard: LeaderboardQuery | None = None
        self._number = self._awaited = self._written = 0
        self.gives_up_at = self._held_until = NEVER

    @property
    def waiting(self) -> bool:
        """Whether a roll or a finished turn could still be undone by pulling the plug."""
        return self.gives_up_at != NEVER

    @property
    def has_written_all_awaited(self) -> bool:
        return self._written >= self._awaited

    @property
    def deadline(self) -> Millis:
        return min(self.gives_up_at, self._held_until)

    def has_allowance(self, now: Millis) -> bool:
        return now >= self._allowance.next_write_at

    def add(self, game: str, fact: Fact, now: Millis) -> None:
        if self.has_allowance(now) or not isinstance(fact, NOISE):
            self._facts.append((GAME if isinstance(fact, LeagueFact) else game, fact))

    def send(
        self, snapshots: dict[str, Snapshot], leaderboard: LeaderboardQuery | None, now: Millis, awaited: bool
    ) -> None:
        """Sends a batch if anything has changed. An `awaited` one is sent at once, and waited for."""
        facts, self._held_until = [fact for _, fact in self._facts], NEVER
        if self._save is None or not (facts or snapshots != self._sent or leaderboard != self.leaderboard):
            self._facts = []
            return
        if awaited or any(fact.decisive for fact in facts):
            self._awaited, self.gives_up_at = self._number + 1, min(self.gives_up_at, now + TIMEOUT_MS)
        elif not self.has_allowance(now):
            self._held_until = self._allowance.next_write_at
            return
        rolls = sum(map(_rolls_in, facts))
        self._allowance.spend(-WRITES_A_ROLL * rolls if rolls else 1, now)
        rerank = leaderboard != self.leaderboard or any(
            isinstance(fact, CHANGE_HIGH_SCORES) for fact in facts
        )
        self._sent, self.leaderboard, self._number = snapshots, leaderboard, self._number + 1
        self._save(Batch(self._number, tuple(self._facts), snapshots, leaderboard if rerank else None))
        self._facts = []

    def answered(self, answer: Saved) -> None:
        """Notes how far the store has got."""
        if answer.written:
            self._written = answer.batch
        if answer.batch >= self._awaited:
            self.gives_up_at = NEVER

    def begin_again(self) -> None:
        """Makes the next batch ask for the leaderboard, which games that were just built do not have."""
        self.leaderboard = None

    def give_up(self) -> None:
        """Stops waiting for a slow disk."""
        self.gives_up_at = NEVER
