"""What Liar's Dice keeps through a power cut, to and from its stored form."""

from typing import ClassVar, Self

from msgspec import Struct, convert, json
from msgspec.structs import asdict

from shutbox.games.liars import stored
from shutbox.games.liars.play.prompt import Prompt
from shutbox.games.liars.play.state import LiarsOptions, State
from shutbox.games.liars.questions import Showdown
from shutbox.games.players import PlayerChange, encode_as, load_seats
from shutbox.rules.house import FACES
from shutbox.rules.liars import Bid, LiarsRules, Round
from shutbox.rules.seats import Player


class LiarsSnapshot(Struct, frozen=True):
    """The state of Liar's Dice, all of which outlasts a power cut."""

    name: ClassVar[str] = "liars"
    version: ClassVar[int] = stored.VERSION

    state: State

    def with_players(self, change: PlayerChange) -> "LiarsSnapshot":
        return LiarsSnapshot(self.state.with_players(change))

    def encode(self) -> bytes:
        prompts = tuple(
            asdict(each) | {"round": vars(each.round) | vars(each.round.rules)} for each in self.state.prompts
        )
        return encode_as(stored.Game, asdict(self.state) | {"prompts": prompts})

    @classmethod
    def decode(cls, version: int, kept: bytes) -> Self:
        game = convert(stored.upgraded(version, json.decode(kept)), stored.Game)
        options, from_file = (_load_options(each) for each in (game.options, game.options_from_file))
        prompts = tuple(_load_prompt(prompt) for prompt in game.prompts)
        state = State(options, from_file, prompts, tuple(map(Player.with_id, game.leavers)))
        if not (len(options.seats) > 1 and options.dice in FACES and all(map(_makes_sense, state.prompts))):
            raise ValueError("the match does not add up")
        return cls(state)


def _makes_sense(prompt: Prompt) -> bool:
    """Checks a prompt by its meaning, since format 1 had no checksums."""
    table, found = prompt.round, prompt.showdown
    return (
        all(0 <= dice <= table.rules.dice <= max(FACES) for dice in table.cups.values())
        and table.cups.get(table.player, 0) > 0
        and all(bid.face in FACES for bid in (table.bid, found and found.bid) if bid)
        and (table.bid is None or table.bidder in table.cups)
        and (found is None or found.loser in table.cups)
        and (prompt.asks == "result" or bool(prompt.options()))
    )


def _load_options(o: stored.Options) -> LiarsOptions:
    return LiarsOptions(load_seats(o.seats), o.dice, o.wild_ones, o.spot_on, o.aloud, o.odds)


def _load_prompt(prompt: stored.Prompt) -> Prompt:
    kept, found, player = prompt.round, prompt.showdown, Player.with_id
    table = Round(
        LiarsRules(kept.dice, kept.wild_ones, kept.spot_on),
        {player(id): dice for id, dice in kept.cups.items()},
        player(kept.player),
        Bid(kept.bid.count, kept.bid.face) if kept.bid else None,
        player(kept.bidder) if kept.bidder else None,
        kept.ones_bid,
    )
    showdown = (
        Showdown(
            Bid(**asdict(found.bid)),
            player(found.bidder),
            found.call,
            player(found.caller),
            found.count,
            player(found.loser),
        )
        if found
        else None
    )
    return Prompt(table, prompt.asks, prompt.count, prompt.call, prompt.aloud, showdown)
