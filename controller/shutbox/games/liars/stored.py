"""The form in which the game is stored. To change a released one, raise VERSION and add to `upgraded`."""

from typing import Any

from msgspec import Struct

from shutbox.games.liars.questions import Question
from shutbox.games.players import StoredSeat, seats_of_version_1
from shutbox.rules.liars import Call
from shutbox.rules.seats import UNIDENTIFIED

VERSION = 3


class Options(Struct):
    """The stored form of the options."""

    seats: list[StoredSeat]
    dice: int
    wild_ones: bool
    spot_on: bool
    aloud: bool
    odds: bool


class Bid(Struct):
    """The stored form of a bid."""

    count: int
    face: int


class Round(Struct):
    """The stored form of a round."""

    dice: int
    wild_ones: bool
    spot_on: bool
    cups: dict[str, int]
    player: str
    bid: Bid | None
    bidder: str | None
    ones_bid: bool


class Showdown(Struct):
    """The stored form of what was found under the cups."""

    bid: Bid
    bidder: str
    call: Call
    caller: str
    count: int
    loser: str


class Prompt(Struct):
    """The stored form of a question."""

    round: Round
    asks: Question
    count: int
    call: Call
    aloud: bool
    showdown: Showdown | None


class Game(Struct):
    """The stored form of the whole game."""

    options: Options
    options_from_file: Options
    prompts: list[Prompt]
    leavers: list[str] = []


def upgraded(version: int, stored: dict[str, Any]) -> dict[str, Any]:
    """Returns the stored game in the latest form. Version 2 differs only in having unidentified players."""
    if version == 1:
        return _from_version_1(stored)
    return stored


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    def by_id(people: dict[str, Any], *keys: str) -> None:
        people |= {key: people[key] and UNIDENTIFIED + people[key] for key in keys}

    for prompt in old["talks"]:
        table = prompt["round"]
        table |= table["rules"] | {
            "cups": {UNIDENTIFIED + name: dice for name, dice in table["cups"].items()}
        }
        # Version 1 could switch to bidding aloud over a standing bid, which left no answer to give.
        if prompt["aloud"] and prompt["asks"] in ("who", "count", "face"):
            table["bid"] = table["bidder"] = None
        by_id(table, "player", "bidder")
        if prompt["showdown"]:
            by_id(prompt["showdown"], "bidder", "caller", "loser")
    options, from_file = (
        old[key] | {"seats": seats_of_version_1(old[key]["players"])} for key in ("agreed", "settings")
    )
    return {"options": options, "options_from_file": from_file, "prompts": old["talks"]}
