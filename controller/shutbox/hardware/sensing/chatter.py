"""Notices an input that changes faster than any hand could move it."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from shutbox.core.events import NEVER, Millis

Input = TypeVar("Input")

BOUNCE_MS = 10  # Edges that are closer together than this count as one.


class Chatter(Generic[Input]):
    """Counts each input's edges in a leaky bucket. An input chatters from overflowing until it has drained.

    Each bucket is kept as the time at which it will be empty.
    """

    def __init__(self, forgiven_a_second: int, too_many: int) -> None:
        self.chattering: frozenset[Input] = frozenset()
        self._drop, self._too_many = 1000 / forgiven_a_second, too_many
        self._drained: dict[Input, Millis] = {}
        self._last_edge: dict[Input, Millis] = {}

    def sample(self, edges: Iterable[Input], now: Millis) -> Iterator[tuple[Input, bool]]:
        """Yields each input that has begun or stopped chattering, and whether it chatters now."""
        for each in edges:
            if now - self._last_edge.get(each, -NEVER) >= BOUNCE_MS:
                self._last_edge[each] = now
                filled = max(self._drained.get(each, now), now) + self._drop
                self._drained[each] = min(filled, now + (self._too_many + 1) * self._drop)
                if filled - now > self._too_many * self._drop and each not in self.chattering:
                    self.chattering |= {each}
                    yield each, True
        for each in [each for each in self.chattering if self._drained[each] <= now]:
            self.chattering -= {each}
            yield each, False

    def deadline(self) -> Millis:
        """Returns when the next chattering input will be trusted again, if it stays still."""
        return min((self._drained[each] for each in self.chattering), default=NEVER)
