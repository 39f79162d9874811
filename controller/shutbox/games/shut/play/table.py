"""Everything that has been decided at the table, as one value that can be kept or gone back to."""

from functools import lru_cache
from itertools import product

from msgspec import Struct, field

from shutbox.core.facts.shut import Ending
from shutbox.core.values import replace
from shutbox.games.shut.play.setup import Setup
from shutbox.rules.chips import Purse
from shutbox.rules.house import FACES, NO_TILES, Roll, Rules, Tiles
from shutbox.rules.match import Match, Standing, Terms
from shutbox.rules.seats import BOX_SEAT, Player, Seat

MAX_FOULS = 200


class Play(Struct, frozen=True):
    """A roll that counted, the tiles it fell on, and the move that was committed for it."""

    standing: Tiles
    roll: Roll
    shut: Tiles = NO_TILES


class Turn(Struct, frozen=True):
    committed: Tiles  # those that stand, not counting a move that may yet be changed
    roll: Roll | None = None  # the one being played
    plays: tuple[Play, ...] = ()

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
    setup: Setup
    purse: Purse = field(default_factory=Purse)  # as it stood before `match`
    match: Match | None = None  # a finished one stays until the next begins
    turn: Turn | None = None
    last: Result | None = None
    best: int | None = None  # the lowest score made under these rules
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
        """Scores compare only under the same rules. It is stored: a new rule at its default adds nothing."""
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
    def latest_turn(self) -> Turn | None:
        return self.turn or (self.last.turn if self.last else None)

    @property
    def last_roll(self) -> Roll:
        """Empty before a turn's first."""
        just_passed = self.one_roll_each and self.last and not (self.turn and self.turn.roll)
        turn = self.last.turn if just_passed and self.last else self.latest_turn
        return turn.plays[-1].roll if turn and turn.plays else ()

    @property
    def player(self) -> Player:
        return self.current_match.player

    @property
    def one_roll_each(self) -> bool:
        return self.terms.format.one_roll_each

    @property
    def roller(self) -> Player:
        """Who will make the next roll, if the move in hand stands."""
        passing = self.one_roll_each and self.turn and self.turn.roll
        return self.current_match.passed().player if passing else self.player

    @property
    def standings(self) -> list[Standing]:
        """Where each rolls once, they go by the tiles that are left."""
        match = self.match or self.current_match
        if self.one_roll_each and self.in_play:
            match = replace(match, this_round=self._scores_now())
        return match.standings

    @property
    def stalled(self) -> bool:
        """Whether, where each rolls once, nobody can ever move again."""
        positions = (self.turn_of(player).committed for player in self.current_match.still_in)
        return self.one_roll_each and not any(_can_ever_move(self.rules, position) for position in positions)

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
        result = Result(self.player, score, ending, turn, new_best=self.best not in (None, best))
        return replace(self, match=self.current_match.after(score), turn=None, last=result, best=best)

    def passed(self, ending: Ending = "passed") -> "Table":
        """Where each rolls once: the dice go on, and the turn waits for them to come round."""
        turn = replace(self.current_turn, roll=None)
        last = Result(self.player, self.rules.score(turn.committed), ending, turn)
        return replace(self, last=last)._handed_to(
            self.current_match.passed(), self.waiting | {self.player: turn}
        )

    def finished_together(self) -> "Table":
        match = self.current_match.scored_together(self._scores_now())
        best = min(match.turns, key=lambda turn: turn.score)
        last = Result(
            best.player, best.score, "stalled" if best.score else "shut box", self.turn_of(best.player)
        )
        return replace(self, match=match, turn=None, last=last, waiting={})

    def with_seat(self, seat: Seat) -> "Table":
        terms = self.terms.with_seat(seat)
        match = replace(self.match, terms=terms) if self.match else None
        return replace(self, setup=replace(self.setup, terms=terms), match=match)

    def fouled(self, player: Player) -> "Table":
        return replace(self, fouls=(*self.fouls, player)[-MAX_FOULS:])

    def without_player(self) -> "Table":
        turn, match = self.current_turn, self.current_match.without_player()
        left = Result(self.player, self.rules.score(turn.committed), "left", turn)
        table = replace(self, match=match, turn=None, last=left, waiting={})
        return table._handed_to(match, self.waiting) if self.one_roll_each and not match.over else table

    def cleared(self) -> "Table":
        """Ready for a new match. Chips stay where they are, those in the pool too."""
        return replace(self, purse=self.chips, match=None, turn=None, last=None, fouls=(), waiting={})

    def agreed(self, setup: Setup) -> "Table":
        return replace(self.cleared(), setup=setup, best=self.best if setup.rules == self.rules else None)

    def _handed_to(self, match: Match, turns: dict[Player, Turn]) -> "Table":
        turn = turns.get(match.player) or Turn(self.rules_for(match.player).opening)
        waiting = {player: turn for player, turn in turns.items() if player != match.player}
        return replace(self, match=match, turn=turn, waiting=waiting)

    def _scores_now(self) -> dict[Player, int]:
        playing = [player for player in self.terms.players if player in self.current_match.still_in]
        return {player: self.rules.score(self.turn_of(player).committed) for player in playing}


@lru_cache(maxsize=16)
def _can_ever_move(rules: Rules, position: Tiles) -> bool:
    rolls = (roll for count in rules.dice_allowed(position) for roll in product(FACES, repeat=count))
    return any(rules.legal_moves(position, roll) for roll in rolls)
