"""The highlights of a match, and the flourishes: tumbling dice, and a flashing result."""

from collections.abc import Sequence

from msgspec import Struct

from shutbox.core.events import NEVER, Millis
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import Rolled, Scored
from shutbox.core.values import replace
from shutbox.games.description import Highlight
from shutbox.games.shut.play.state import State
from shutbox.rules.house import Roll

TUMBLE: tuple[Roll, ...] = ((3, 6), (5, 2), (1, 4), (6, 3), (2, 5))  # the same whatever has been rolled
TUMBLE_MS, FLASH_MS = 80, 350  # a frame. Flashing stays under three a second
FLASHES: dict[Highlight, int] = {"shut_box": 10, "new_leader": 4, "near_miss": 4}


class Flourish(Struct, frozen=True):
    """An animation that changes nothing in the game. Any flip or press ends it."""

    tumbling: Rolled | None = None
    flashes: int = 0
    frame: int = 0
    next_frame: Millis = NEVER

    @classmethod
    def of(cls, facts: Sequence[Fact], highlight: Highlight | None, now: Millis) -> "Flourish | None":
        rolled = next((fact for fact in facts if isinstance(fact, Rolled) and fact.by == "box"), None)
        if not (rolled or highlight):
            return None
        return cls(
            rolled, FLASHES[highlight] if highlight else 0, 0, now + (TUMBLE_MS if rolled else FLASH_MS)
        )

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


def highlight_of(before: State, state: State, facts: Sequence[Fact]) -> Highlight | None:
    table, last, match = state.table, state.table.last, state.table.match
    if not (last and match and any(isinstance(fact, Scored) for fact in facts)):
        return None
    if not last.turn.committed:
        return "shut_box"
    led = before.table.current_match
    # The first to score leads until they are beaten. A lead that is only inherited is no news.
    was = led.leader or (led.turns[-1].player if len(led.terms.format.scores(led)) == 1 else None)
    is_earned = match.terms.format.adds_turns or match.leader == last.player
    if table.in_play and match.leader not in (None, was) and is_earned:
        return "new_leader"
    is_near = last.ending == "dead roll" and len(last.turn.committed) == 1
    return "near_miss" if is_near and last.player not in match.winners else None
