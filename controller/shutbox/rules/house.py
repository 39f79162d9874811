"""House rules: which tiles a roll may shut, how many dice are thrown, and what a turn scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeAlias, get_args, get_type_hints

from shutbox.rules.verdict import Ruling, judge_move

Tiles: TypeAlias = frozenset[int]
Roll: TypeAlias = tuple[int, ...]
Rows: TypeAlias = tuple[Tiles, ...]  # The standing tiles of each row of the box, from row 1.

BoxSize = Literal[9, 10, 12]
Moves = Literal["any", "two-tiles", "strict", "kids", "thai", "subtract"]
OneDie = Literal["choice", "low-total", "never"]
Scoring = Literal["golf", "missionary", "digital"]
StrayDie = Literal["reroll", "end-turn", "reopen"]

ShutBy = Literal["down", "up", "slid"]  # How a tile is shut changes only the words and the pictures.

FACES = range(1, 7)
NO_TILES: Tiles = frozenset()


class RulesError(ValueError):
    """An impossible rule, position or roll. The message names it.

    >>> try:
    ...     Rules().score({1, 10})
    ... except RulesError as error:
    ...     print(error)
    This box has no tile 10. Its tiles are 1 to 9.
    """


@dataclass(frozen=True)
class Rules:
    """The house rules by which a turn is played and scored.

    >>> rules = Rules(tiles=12, scoring="missionary")
    >>> rules.score({3, 11, 12})
    3
    """

    tiles: BoxSize = 9
    moves: Moves = "any"
    one_die: OneDie = "choice"
    scoring: Scoring = "golf"
    stray_die: StrayDie = "reroll"
    start_shut: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices:
                raise RulesError(f"{name} cannot be {value!r}. Choose from: {', '.join(map(str, choices))}.")
        object.__setattr__(self, "start_shut", tuple(sorted(check_position(self, self.start_shut))))
        if not self.opening:
            raise RulesError("start_shut leaves no tile to play. Take some out.")

    @property
    def all_tiles(self) -> Tiles:
        """Every tile that the box has.

        >>> sorted(Rules(tiles=10).all_tiles)
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
        """
        return _FULL_BOXES[self.tiles]

    @property
    def opening(self) -> Tiles:
        """The tiles that a turn begins with.

        >>> sorted(Rules(start_shut=(8, 9)).opening)
        [1, 2, 3, 4, 5, 6, 7]
        """
        return self.all_tiles.difference(self.start_shut)

    def legal_moves(self, standing: Iterable[int], roll: Sequence[int]) -> list[Tiles]:
        """Returns every set of tiles that `roll` may shut, fewest tiles first. A dead roll has none.

        >>> [sorted(move) for move in Rules().legal_moves({1, 2, 3, 4, 7}, (4, 3))]
        [[7], [3, 4], [1, 2, 4]]
        """
        position = check_position(self, standing)
        return [move for move in _moves(self.moves, check_roll(roll)) if move <= position]

    def judge(self, at_roll: Iterable[int], roll: Sequence[int], standing: Iterable[int]) -> Ruling:
        """Judges the tiles that are now `standing`, given those that stood when `roll` was thrown.

        The verdict is "waiting", "partial", "legal" or "foul". A dead roll is "waiting" until a tile
        moves.

        >>> rules = Rules()
        >>> rules.judge(at_roll=range(1, 10), roll=(6, 3), standing=range(1, 9)).verdict == "legal"
        True
        >>> foul = rules.judge(at_roll=[1, 2, 7], roll=(2, 1), standing=[1, 2, 9])
        >>> foul.verdict == "foul", sorted(foul.lift), sorted(foul.shut)
        (True, [7], [9])
        """
        return _judge(self, check_position(self, at_roll), check_roll(roll), check_position(self, standing))

    def dice_allowed(self, standing: Iterable[int]) -> tuple[int, ...]:
        """Returns how many dice the next roll may have: (2,), (1, 2) or (1,).

        >>> Rules().dice_allowed({1, 2, 7}), Rules().dice_allowed({1, 2, 6})
        ((2,), (1, 2))
        """
        position = check_position(self, standing)
        if self.one_die == "choice" and max(position, default=0) < 7:
            return (1, 2)
        if self.one_die == "low-total" and sum(position) <= 6:
            return (1,)
        return (2,)

    def score(self, standing: Iterable[int]) -> int:
        """Returns the score of a turn that ends with these tiles standing. The lowest score wins.

        >>> Rules().score({1, 4, 7}), Rules(scoring="digital").score({1, 4, 7})
        (12, 147)
        """
        position = check_position(self, standing)
        if self.scoring == "digital":
            return int("".join(map(str, sorted(position))) or 0)
        if self.scoring == "golf":
            return sum(position)
        return len(position)

    def after_stray_die(self, standing: Iterable[int]) -> Tiles | None:
        """Returns the tiles to roll again from once a die has left the tray, or None if that ends the turn.

        >>> sorted(Rules(stray_die="reopen").after_stray_die({1, 2, 3}))
        [1, 2, 3, 9]
        """
        position = check_position(self, standing)
        shut = self.opening - position
        if self.stray_die == "end-turn":
            return None
        if self.stray_die == "reopen" and shut:
            return position | {max(shut)}
        return position


CHOICES = {name: get_args(kind) for name, kind in get_type_hints(Rules).items() if name != "start_shut"}
_FULL_BOXES = {size: frozenset(range(1, size + 1)) for size in CHOICES["tiles"]}


def check_position(rules: Rules, standing: Iterable[int]) -> Tiles:
    """Returns the tiles as a set. It raises a RulesError unless they are all tiles of this box."""
    try:
        position = frozenset(standing)
    except TypeError:
        raise RulesError(f"{standing!r} is not a set of tiles. Give numbers, such as [1, 2, 9].") from None
    if unknown := position - rules.all_tiles:
        numbers = [tile for tile in unknown if isinstance(tile, int)]
        named = min(numbers) if numbers else min(map(repr, unknown))
        raise RulesError(f"This box has no tile {named}. Its tiles are 1 to {rules.tiles}.")
    return position


def check_roll(roll: Sequence[int]) -> Roll:
    """Returns the roll as a tuple. It raises a RulesError unless it is the faces of one die or two."""
    try:
        dice = tuple(roll)
    except TypeError:
        raise RulesError(f"{roll!r} is not a roll. Give each die, such as (6, 3) or (5,).") from None
    if len(dice) not in (1, 2):
        raise RulesError(f"A roll is one die or two, not {len(dice)}.")
    for die in dice:
        if die not in FACES:
            raise RulesError(f"A die cannot show {die!r}. Its faces are 1 to 6.")
    return tuple(map(int, dice))


@lru_cache(maxsize=16)  # A game asks about the same position after every command.
def _judge(rules: Rules, at_roll: Tiles, roll: Roll, standing: Tiles) -> Ruling:
    return judge_move(rules.legal_moves(at_roll, roll), at_roll, standing)


@cache
def _moves(rule: Moves, roll: Roll) -> tuple[Tiles, ...]:
    moves = {frozenset(move) for move in _candidates(rule, roll)}
    return tuple(sorted(moves, key=lambda move: (len(move), -max(move), sorted(move))))


def _candidates(rule: Moves, roll: Roll) -> list[tuple[int, ...]]:
    total, each_die = sum(roll), [(die,) for die in roll]
    both_dice = [roll] if len(set(roll)) == 2 else []
    match rule:
        case "any":
            return [*_sums_to(total)]
        case "two-tiles":
            return [move for move in _sums_to(total) if len(move) <= 2]
        case "strict":
            return [(total,), *both_dice]
        case "kids":
            return [(total,), *each_die, *both_dice]
        case "thai":
            return [(total,), *each_die]
        case "subtract":
            return [*_sums_to(total), *_sums_to(max(roll) - min(roll))]


def _sums_to(total: int, lowest: int = 1) -> Iterator[tuple[int, ...]]:
    """Yields every way to make `total` from different tiles, none of them below `lowest`."""
    for tile in range(lowest, total + 1):
        if tile == total:
            yield (tile,)
        for rest in _sums_to(total - tile, tile + 1):
            yield (tile, *rest)
