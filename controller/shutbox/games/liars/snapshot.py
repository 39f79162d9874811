"""Converts the state of Liar's Dice to and from the form that outlasts a power cut."""

from typing import ClassVar, Self

from msgspec import Struct, convert, json
from msgspec.structs import asdict

from shutbox.games.liars import stored
from shutbox.games.liars.play.prompt import Prompt
from shutbox.games.liars.play.state import LiarsOptions, State
from shutbox.games.liars.questions import Showdown
from shutbox.games.players import PlayerChange, encode_as, load_seats
from shutbox.games.registration import GameSnapshot
from shutbox.rules.house import FACES
from shutbox.rules.liars import Bid, LiarsRules, Round
from shutbox.rules.seats import Player


class LiarsSnapshot(Struct, GameSnapshot, frozen=True):
    """The state of Liar's Dice, all of which outlasts a power cut."""

    name: ClassVar[str] = "liars"
    version: ClassVar[int] = stored.VERSION

    state: State

    def with_players(self, change: PlayerChange) -> "LiarsSnapshot":
        return LiarsSnapshot(self.state.with_players(change))

    @property
    def has_a_match(self) -> bool:
        return bool(self.state.prompts)

    def encode(self) -> bytes:
        prompts = tuple(
            asdict(each) | {"round": vars(each.round) | vars(each.round.rules)} for each in self.state.prompts
        )
        return encode_as(stored.Game, asdict(self.state) | {"prompts": prompts})

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        """Reads a snapshot of any version. It raises ValueError if no match could have been like that."""
        game = convert(stored.upgraded(version, json.decode(kept)), stored.Game)
        options, from_file = (_load_options(each) for each in (game.options, game.options_from_file))
        prompts = tuple(_load_prompt(prompt) for prompt in game.prompts)
        state = State(options, from_file, prompts, tuple(map(Player.with_id, game.leavers)))
        if not (len(options.seats) > 1 and options.dice in FACES and all(map(_makes_sense, state.prompts))):
            raise ValueError("the match does not add up")
        return cls(state)


def _makes_sense(prompt: Prompt) -> bool:
    """Returns whether a prompt could have come from a real match. Version 1 had no checksums."""
    table, found = prompt.round, prompt.showdown
    return (
        all(0 <= dice <= table.rules.dice <= max(FACES) for dice in table.cups.values())
        and table.cups.get(table.player, 0) > 0
        and all(bid.face in FACES for bid in (table.bid, found and found.bid) if bid)
        and (table.bid is None or table.bidder in table.cups)
        and (found is None or found.loser in table.cups)
        and (prompt.asks == "result" or bool(prompt.options()))
    )


def _load_options(kept: stored.Options) -> LiarsOptions:
    return LiarsOptions(
        load_seats(kept.seats), kept.dice, kept.wild_ones, kept.spot_on, kept.aloud, kept.odds
    )


def _load_prompt(kept: stored.Prompt) -> Prompt:
    showdown = _load_showdown(kept.showdown) if kept.showdown else None
    return Prompt(_load_round(kept.round), kept.asks, kept.count, kept.call, kept.aloud, showdown)


def _load_round(kept: stored.Round) -> Round:
    return Round(
        rules=LiarsRules(kept.dice, kept.wild_ones, kept.spot_on),
        cups={Player.with_id(id): dice for id, dice in kept.cups.items()},
        player=Player.with_id(kept.player),
        bid=Bid(kept.bid.count, kept.bid.face) if kept.bid else None,
        bidder=Player.with_id(kept.bidder) if kept.bidder else None,
        ones_bid=kept.ones_bid,
    )


def _load_showdown(kept: stored.Showdown) -> Showdown:
    return Showdown(
        bid=Bid(kept.bid.count, kept.bid.face),
        bidder=Player.with_id(kept.bidder),
        call=kept.call,
        caller=Player.with_id(kept.caller),
        count=kept.count,
        loser=Player.with_id(kept.loser),
    )
