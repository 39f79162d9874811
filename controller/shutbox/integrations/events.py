"""The events that outside programs receive. docs/events.schema.json is generated from these types."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from shutbox.core.facts.shut import Ending, RefusalReason, Thrower

EventJson: TypeAlias = dict[str, Any]


class Event(Struct, frozen=True, kw_only=True, tag_field="type"):
    """Something that has happened at the box."""

    id: str
    game: Literal["shut", "liars"]


class MatchStarted(Event, frozen=True, tag="match_started"):
    """A match has begun, with the players in this order."""

    players: list[str]


class TurnStarted(Event, frozen=True, tag="turn_started"):
    """The dice, or the bidding, have passed to this player."""

    player: str


class Roll(Event, frozen=True, tag="roll"):
    """A roll has counted."""

    player: str
    dice: list[int]
    by: Thrower


class RollRefused(Event, frozen=True, tag="roll_refused"):
    """Dice were thrown, and did not count."""

    player: str
    reason: RefusalReason


class Flip(Event, frozen=True, tag="flip"):
    """A physical tile has been shut or opened, whether or not that was allowed."""

    row: int
    tile: int
    shut: bool


class Move(Event, frozen=True, tag="move"):
    """A move has become final."""

    player: str
    tiles: list[int]


class Foul(Event, frozen=True, tag="foul"):
    """A foul has been counted. Lifting and shutting these tiles would put it right."""

    player: str
    lift: list[int]
    shut: list[int]


class FoulCleared(Event, frozen=True, tag="foul_cleared"):
    """The player's foul is over."""

    player: str


class StrayDie(Event, frozen=True, tag="stray_die"):
    """A die has left the tray."""

    player: str


class Correction(Event, frozen=True, tag="correction"):
    """The latest roll or bid has been taken back, and with it the end of the turn if `reopens_turn`."""

    reopens_turn: bool
    player: str | None = None
    was: list[int] | None = None
    dice: list[int] | None = None


class Bid(Event, frozen=True, tag="bid"):
    """In Liar's Dice, the player says that there are at least `count` dice of this face."""

    player: str
    count: int
    face: int


class Call(Event, frozen=True, tag="call"):
    """In Liar's Dice, the player has challenged a bid, and this many dice were found."""

    player: str
    call: str
    bidder: str
    found: int


class TurnEnded(Event, frozen=True, tag="turn_ended"):
    """A turn has been scored. In Liar's Dice, the player has lost a round and has `score` dice left."""

    player: str
    score: int
    ending: Ending | Literal["lost a die", "out"]


class BoxShut(Event, frozen=True, tag="box_shut"):
    """The player has shut every tile."""

    player: str


class NewLeader(Event, frozen=True, tag="new_leader"):
    """The player has taken the lead in a match that is not over."""

    player: str


class NearMiss(Event, frozen=True, tag="near_miss"):
    """The player has left one tile, and has not won."""

    player: str


class PlayerSkipped(Event, frozen=True, tag="player_skipped"):
    """The player has left, and the match goes on without them."""

    player: str


class MatchEnded(Event, frozen=True, tag="match_ended"):
    """A match has been finished. A lone player who has not shut the box is no winner."""

    winners: list[str]


class MatchAbandoned(Event, frozen=True, tag="match_abandoned"):
    """A match has ended with no result. It names the player if one forfeited it."""

    player: str | None


class Void(Event, frozen=True, tag="void"):
    """A match no longer counts. `match` is its `id` in `shutbox history --json`."""

    match: int
    reason: str


class Fault(Event, frozen=True, tag="fault"):
    """A part has failed."""

    part: str
    title: str


class FaultCleared(Event, frozen=True, tag="fault_cleared"):
    """A part works again."""

    part: str


class Trial(Event, frozen=True, tag="test"):
    """The host has asked to try the connection. Only MQTT is sent this."""


class Summary(Struct, frozen=True):
    """The state that MQTT retains."""

    game: str
    in_play: bool
    player: str
    score: int | None
    leader: str | None
    winners: tuple[str, ...]
    faults: list[str]


KINDS: list[type[Event]] = Event.__subclasses__()
