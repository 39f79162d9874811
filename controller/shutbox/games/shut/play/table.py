"""Everything that has been decided at the table, as one value that can be kept or gone back to."""

from msgspec import Struct, field

from shutbox.core.facts.shut import Ending
from shutbox.core.values import replace
from shutbox.games.players import PlayerChange, with_players
from shutbox.games.shut.play.setup import Setup
from shutbox.rules.chips import Purse
from shutbox.rules.house import NO_TILES, Roll, Rules, Tiles
from shutbox.rules.match import Match, Terms
from shutbox.rules.seats import BOX_SEAT, Player, Seat

MAX_FOULS = 200


class Play(Struct, frozen=True):
    """A roll that counted, the tiles it fell on, and the move that was committed for it."""

    standing: Tiles
    roll: Roll
    shut: Tiles = NO_TILES


class Turn(Struct, frozen=True):
    """One player's turn so far."""

    committed: Tiles  # those that stand, not counting a move that may yet be changed
    roll: Roll | None = None  # the one being played
    plays: tuple[Play, ...] = ()

    @property
    def last_roll(self) -> Roll:
        """The turn's latest roll, which is empty before its first."""
        return self.plays[-1].roll if self.plays else ()

    def moved_to(self, standing: Tiles) -> "Turn":
        if self.roll is None:
            return self
        *earlier, play = self.plays
        return Turn(standing, None, (*earlier, replace(play, shut=self.committed - standing)))

    def rolled(self, roll: Roll) -> "Turn":
        return Turn(self.committed, roll, (*self.plays, Play(self.committed, roll)))


class Result(Struct, frozen=True):
    """How a turn ended."""

    player: Player
    score: int
    ending: Ending
    turn: Turn
    new_best: bool = False


class Table(Struct, frozen=True):
    """The setup, the chips, the match and the turn in hand."""

    setup: Setup
    purse: Purse = field(default_factory=Purse)  # as it stood before `match`
    match: Match | None = None  # a finished one stays until the next begins
    turn: Turn | None = None
    last: Result | None = None
    best: int | None = None  # the lowest score that these players have made under these rules
    day: int = 1  # of a fair
    fouls: tuple[Player, ...] = ()  # who made each one in this match
    waiting: dict[Player, Turn] = field(default_factory=dict)  # the others' turns, where each rolls once

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def terms(self) -> Terms:
        return self.setup.terms

    @property
    def in_play(self) -> bool:
        return self.match is not None and not self.match.over

    @property
    def leaderboard_key(self) -> str:
        """Identifies the rules that scores compare under.

        It is stored, so a new rule's default must add nothing.
        """
        rules = self.rules
        key = f"{rules.tiles} {rules.moves} {rules.one_die} {rules.scoring} {rules.stray_die}"
        key += f", without {' '.join(map(str, rules.start_shut))}" if rules.start_shut else ""
        return f"{key}, day {self.day}" if self.setup.preset.daily_leaderboard else key

    @property
    def current_match(self) -> Match:
        """The match in play, or the one that the next roll would begin."""
        return self.match if self.match and self.in_play else Match.begin(self.terms, self.chips)

    @property
    def current_turn(self) -> Turn:
        return self.turn or Turn(self.rules_for(self.player).opening)

    @property
    def player(self) -> Player:
        return self.current_match.player

    def rules_for(self, player: Player) -> Rules:
        return self.terms.rules_for(player, self.rules)

    def is_the_box(self, player: Player) -> bool:
        return self.terms.opponent != "off" and player == BOX_SEAT.player

    def row_of(self, player: Player) -> int:
        return self.terms.seat_of(player).row

    def turn_of(self, player: Player) -> Turn:
        if player == self.player:
            return self.current_turn
        return self.waiting.get(player) or Turn(self.rules_for(player).opening)

    @property
    def chips(self) -> Purse:
        return self.match.purse if self.match else self.purse

    def playing(self, turn: Turn) -> "Table":
        table = self if self.in_play else self.cleared()
        return replace(table, match=table.current_match, turn=turn)

    def finished(self, ending: Ending) -> "Table":
        turn = self.current_turn
        score = self.rules.score(turn.committed)
        best = score if self.best is None else min(self.best, score)
        result = Result(
            self.player,
            score,
            ending,
            turn,
            new_best=self.best not in (None, best) and not self.setup.preset.walk_up,
        )
        return replace(
            self,
            match=self.current_match.after(score, shut_box_wins=self.rules.moves == "kids"),
            turn=None,
            last=result,
            best=best,
        )

    def with_seat(self, seat: Seat) -> "Table":
        terms = self.terms.with_seat(seat)
        match = replace(self.match, terms=terms) if self.match else None
        return replace(self, setup=replace(self.setup, terms=terms), match=match)

    def fouled(self, player: Player) -> "Table":
        return replace(self, fouls=(*self.fouls, player)[-MAX_FOULS:])

    def after_leaving(self) -> "Table":
        """Returns the table once the player in turn has left, with no turn in hand."""
        turn, match = self.current_turn, self.current_match.without_player()
        left = Result(self.player, self.rules.score(turn.committed), "left", turn)
        return replace(self, match=match, turn=None, last=left, waiting={})

    def cleared(self) -> "Table":
        """Returns the table ready for a new match. The chips, and the pool, stay as they are."""
        return replace(self, purse=self.chips, match=None, turn=None, last=None, fouls=(), waiting={})

    def agreed(self, setup: Setup) -> "Table":
        names, same = ([player.name for player in each.terms.players] for each in (setup, self))
        keeps_best = setup.rules == self.rules and names == same
        return replace(self.cleared(), setup=setup, best=self.best if keeps_best else None)

    def refunded(self, chips: dict[Player, int]) -> "Table":
        """Returns the table after a void. The league allows no chips to move while a match is in play."""
        table = self if self.in_play else self.cleared()
        for player, count in chips.items():
            table = replace(table, purse=table.purse.paid_in([player], -count))
        return table

    def with_players(self, change: PlayerChange) -> "Table":
        """Replaces every player. If two who are seated become one, their finished match is cleared away."""
        players = self.terms.players
        table: Table = with_players(
            self.cleared() if len({*map(change, players)}) < len(players) else self, change
        )
        return table
