"""The whole state of Liar's Dice, as a frozen value."""

from msgspec import Struct

from shutbox.core.values import replace
from shutbox.games.liars.play.prompt import Prompt
from shutbox.games.players import PlayerChange, with_players
from shutbox.rules.liars import LiarsRules, Round
from shutbox.rules.seats import Player, Seat, names_for, seats_for


class LiarsOptions(Struct, frozen=True):
    """Who plays Liar's Dice, and by what rules."""

    seats: tuple[Seat, ...]
    dice: int = 5
    wild_ones: bool = False
    spot_on: bool = False
    aloud: bool = False
    odds: bool = True

    @property
    def first_round(self) -> Round:
        return Round.first(
            LiarsRules(self.dice, self.wild_ones, self.spot_on), [seat.player for seat in self.seats]
        )


class State(Struct, frozen=True):
    """The options, and the questions of the match in play."""

    options: LiarsOptions
    options_from_file: LiarsOptions
    prompts: tuple[Prompt, ...] = ()  # The last is being asked, and BACK returns to the earlier ones.
    leavers: tuple[Player, ...] = ()  # These players have been skipped in this match, the latest last.

    @property
    def prompt(self) -> Prompt | None:
        """The question that is being asked, or None before a match."""
        if self.prompts:
            return self.prompts[-1]
        return None

    @property
    def round(self) -> Round:
        """The round in play, or else the one that would begin a match."""
        if self.prompts:
            return self.prompts[-1].round
        return self.options.first_round

    def has_left(self, player: Player) -> bool:
        """Returns whether a player was skipped in the match that is in play or on show."""
        return bool(self.prompts) and player in self.leavers

    @property
    def in_play(self) -> bool:
        return bool(self.prompts) and not self.round.winner

    def with_players(self, change: PlayerChange) -> "State":
        """Replaces every player. If two who are seated become one, a guest takes the empty seat."""
        options = with_players(self.options, change)
        if len(options.seats) == len(self.options.seats):
            prompts, leavers = with_players((self.prompts, self.leavers), change)
            return replace(self, options=options, prompts=prompts, leavers=leavers)
        names = [seat.player.name for seat in options.seats]
        seats = options.seats + seats_for(names_for(2, names)[len(names) :])
        return replace(self, options=replace(options, seats=seats), prompts=(), leavers=())
