"""Stores seats, and replaces the players in a game's state."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Struct

from shutbox.core.values import replace
from shutbox.rules.chips import Purse
from shutbox.rules.seats import UNIDENTIFIED, PlayedBy, Player, PlayerId, Seat

PlayerChange: TypeAlias = Callable[[Player], Player]


class StoredSeat(Struct):
    """A seat, as a snapshot stores it."""

    player: PlayerId
    row: int
    played_by: PlayedBy
    start_shut: tuple[int, ...] = ()


def store_seats(seats: tuple[Seat, ...]) -> list[StoredSeat]:
    return [StoredSeat(seat.player.id, seat.row, seat.played_by, seat.start_shut) for seat in seats]


def load_seats(seats: list[StoredSeat]) -> tuple[Seat, ...]:
    return tuple(
        Seat(Player.with_id(seat.player), seat.row, seat.played_by, seat.start_shut) for seat in seats
    )


def seats_of_version_1(names: list[str]) -> list[dict[str, object]]:
    return [{"player": UNIDENTIFIED + name, "row": 1, "played_by": "person"} for name in names]


def with_players(value: Any, change: PlayerChange) -> Any:
    """Returns a copy of a frozen value in which `change` has replaced every player, however deeply nested.

    Where two players become one, their chips are added together and one of their seats is dropped.
    """
    match value:
        case Player():
            return change(value)
        case Purse(held):
            chips = Counter[Player]()
            for player, count in held.items():
                chips[change(player)] += count
            return Purse(dict(chips))
        case tuple([Seat(), *_]):
            return tuple({change(seat.player): with_players(seat, change) for seat in value}.values())
        case tuple():
            return tuple(with_players(each, change) for each in value)
        case dict():
            return dict(with_players(tuple(value.items()), change))
    fields = getattr(value, "__struct_fields__", ())
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value)]
    changed = {name: with_players(getattr(value, name), change) for name in fields}
    return replace(value, **changed) if changed else value
