"""The big moments, and the flourishes: tumbling dice, and a flashing result."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Literal, TypeAlias

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import Rolled, Scored
from shutbox.core.values import replace
from shutbox.games.shut.play.state import State
from shutbox.rules.house import FACES, Roll, Rules, Tiles

BigMoment: TypeAlias = Literal["shut_box", "new_leader", "near_miss"]

TUMBLE: tuple[Roll, ...] = ((3, 6), (5, 2), (1, 4), (6, 3), (2, 5))  # the same whatever has been rolled
TUMBLE_MS, FLASH_MS = 80, 350  # a frame. Flashing stays under three a second
FLASHES: dict[BigMoment, int] = {"shut_box": 10, "new_leader": 4, "near_miss": 4}
MOST_TILES_FOR_A_LAST_ROLL = 3


class Flourish(Struct, frozen=True):
    """An animation that changes nothing in the game. Any flip or press ends it."""

    tumbling: Rolled | None = None
    flashes: int = 0
    frame: int = 0
    next_frame: Millis = NEVER

    @classmethod
    def of(cls, facts: Sequence[Fact], moment: BigMoment | None, now: Millis) -> "Flourish | None":
        rolled = next((fact for fact in facts if isinstance(fact, Rolled) and fact.by == "box"), None)
        if not (rolled or moment):
            return None
        return cls(rolled, FLASHES[moment] if moment else 0, 0, now + (TUMBLE_MS if rolled else FLASH_MS))

    def at(self, now: Millis) -> "Flourish | None":
        if now < self.next_frame:
            return self
        if self.frame + 1 < (len(TUMBLE) if self.tumbling else self.flashes):
            return replace(
                self, frame=self.frame + 1, next_frame=now + (TUMBLE_MS if self.tumbling else FLASH_MS)
            )
        return Flourish(None, self.flashes, 0, now + FLASH_MS) if self.tumbling and self.flashes else None

    @property
    def is_lit(self) -> bool:
        return not self.tumbling and self.frame % 2 == 1


class LastRoll(Struct, frozen=True):
    """The number that would shut the box, and the chance of rolling it."""

    number: int
    chance: float


def moment_of(before: State, state: State, facts: Sequence[Fact]) -> BigMoment | None:
    table, last = state.table, state.table.last
    if not (last and any(isinstance(fact, Scored) for fact in facts)):
        return None
    if not last.turn.committed:
        return "shut_box"
    led, (leader, second, *_others) = before.table.standings[0], [*table.standings, None]
    overtook = leader and second and led.score is not None and led.player != last.player == leader.player
    if table.in_play and overtook and leader and second and leader.score != second.score:
        return "new_leader"
    return "near_miss" if last.ending == "dead roll" and len(last.turn.committed) == 1 else None


def last_roll(state: State) -> LastRoll | None:
    """Returns what the player needs, if the roll that is due could shut the box."""
    if not (state.table.turn and state.ruling.may_roll):
        return None
    standing = state.rolling_from(state.standing)
    if not 0 < len(standing) <= MOST_TILES_FOR_A_LAST_ROLL:
        return None
    counts = (state.dice,) if state.thrower != "reader" and not state.awaits_the_box else state.dice_allowed
    chance = max(_chance_of_shutting(state.table.rules, standing, count) for count in counts)
    return LastRoll(sum(standing), chance) if chance else None


@lru_cache(maxsize=8)
def _chance_of_shutting(rules: Rules, standing: Tiles, dice: int) -> float:
    rolls = list(product(FACES, repeat=dice))
    return sum(standing in rules.legal_moves(standing, roll) for roll in rolls) / len(rolls)
