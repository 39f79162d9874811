"""Judges positions, not edges, so that a missed or doubled flip can never put the box out of step."""

from enum import StrEnum, auto
from functools import lru_cache

from msgspec import Struct

from shutbox.rules.house import NO_TILES, Roll, Rules, Tiles


class Verdict(StrEnum):
    """What the referee makes of a position."""

    RESET = auto()
    READY = auto()
    WAITING = auto()
    PARTIAL = auto()
    LEGAL = auto()
    FOUL = auto()


class Ruling(Struct, frozen=True):
    """A verdict, and the flips that would end a foul or a reset."""

    verdict: Verdict
    lift: Tiles = NO_TILES
    shut: Tiles = NO_TILES
    needs: tuple[int, ...] = ()  # the sums that would finish a move, highest first
    row: int = 1  # that it is about

    @property
    def may_roll(self) -> bool:
        return self.verdict in (Verdict.READY, Verdict.LEGAL)


def judge_between_turns(opening: Tiles, standing: Tiles) -> Ruling:
    verdict = Verdict.READY if standing == opening else Verdict.RESET
    return Ruling(verdict, lift=opening - standing, shut=standing - opening)


@lru_cache(maxsize=16)  # every new state asks again
def judge(rules: Rules, committed: Tiles, roll: Roll | None, standing: Tiles) -> Ruling:
    """Judges the tiles now `standing`, given those `committed` when `roll` fell.

    With no roll, none may move.
    """
    down, lifted = committed - standing, standing - committed
    moves = rules.legal_moves(committed, roll) if roll else []
    wrong = _fewest_to_lift(down, moves)
    if wrong or lifted:
        return Ruling(Verdict.FOUL, lift=wrong, shut=lifted)
    if roll is None:
        return Ruling(Verdict.READY)
    if down in moves:
        return Ruling(Verdict.LEGAL)
    needs = sorted({sum(move - down) for move in moves if down < move}, reverse=True)
    return Ruling(Verdict.PARTIAL if down else Verdict.WAITING, needs=tuple(needs))


def _fewest_to_lift(down: Tiles, moves: list[Tiles]) -> Tiles:
    """Returns the fewest tiles to lift. It prefers a fix that leaves a whole move, and then higher tiles."""

    def effort(move: Tiles) -> tuple[int, bool, int]:
        return len(down - move), not move <= down, -sum(down - move)

    return down - min(moves, key=effort, default=NO_TILES)
