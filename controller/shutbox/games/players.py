"""Stores and replaces the players in a game's state."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct, convert, json
from msgspec.structs import asdict

from shutbox.core.values import replace
from shutbox.rules.chips import Purse
from shutbox.rules.seats import UNIDENTIFIED, PlayedBy, Player, PlayerId, Seat

PLAIN = (str, int, frozenset, type(None))
PlayerChange: TypeAlias = Callable[[Player], Player]
Roster: TypeAlias = Callable[[], Sequence[str]]  # Those who have played lately come first.


class StoredSeat(Struct):
    """A seat, as a snapshot stores it."""

    player: PlayerId
    row: int
    played_by: PlayedBy
    start_shut: tuple[int, ...] = ()


def encode_as(stored_form: type[Struct], value: object) -> bytes:
    """Encodes a value as JSON, with ids for its players. It keeps only the fields of the stored form."""
    return json.encode(convert(_with_ids(value), stored_form))


def _with_ids(value: Any) -> Any:
    if isinstance(value, PLAIN):
        return value
    if isinstance(value, Player):
        return value.id
    if isinstance(value, tuple):
        return tuple(map(_with_ids, value))
    if isinstance(value, dict):
        return {_with_ids(key): _with_ids(each) for key, each in value.items()}
    if fields := _fields_of(value):
        return {name: _with_ids(each) for name, each in fields.items()}
    return value


def _fields_of(value: Any) -> dict[str, Any]:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Struct):
        return asdict(value)
    return {}


def load_seats(seats: list[StoredSeat]) -> tuple[Seat, ...]:
    """Converts stored seats. Their players get their names when the league identifies them."""
    return tuple(
        Seat(Player.with_id(seat.player), seat.row, seat.played_by, seat.start_shut) for seat in seats
    )


def seats_of_version_1(names: list[str]) -> list[dict[str, object]]:
    """Converts the list of names that version 1 stored into stored seats."""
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
    changed = {name: with_players(each, change) for name, each in _fields_of(value).items()}
    if changed:
        return replace(value, **changed)
    return value
