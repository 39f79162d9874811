"""Everything that has been decided at the table, as one value that can be kept or gone back to."""

from dataclasses import dataclass, field, replace
from typing import Literal

from shutbox.rules.chips import Purse
from shutbox.rules.house import NO_TILES, Roll, Rules, Tiles
from shutbox.rules.match import Match, Terms
from shutbox.rules.presets import Preset

Ending = Literal["dead roll", "shut box", "stray die", "given up", "left"]


@dataclass(frozen=True)
class Play:
    """A roll that counted, the tiles it fell on, and the move that was committed for it."""

    standing: Tiles
    roll: Roll
    shut: Tiles = NO_TILES


@dataclass(frozen=True)
class Turn:
    committed: Tiles
    roll: Roll | None = None  # the one being played
    plays: tuple[Play, ...] = ()

    def moved_to(self, standing: Tiles) -> "Turn":
        if self.roll is None:
            return self
        *earlier, play = self.plays
        return Turn(standing, None, (*earlier, replace(play, shut=self.committed - standing)))

    def rolled(self, roll: Roll) -> "Turn":
        return Turn(self.committed, roll, (*self.plays, Play(self.committed, roll)))


@dataclass(frozen=True)
class Result:
    player: str
    score: int
    ending: Ending
    turn: Turn
    new_best: bool = False


@dataclass(frozen=True)
class Table:
    rules: Rules
    terms: Terms
    purse: Purse = field(default_factory=Purse)  # as it stood before `match`
    match: Match | None = None  # a finished one stays until the next begins
    turn: Turn | None = None
    last: Result | None = None
    best: int | None = None  # the lowest score made under these rules
    preset: Preset = "classic"  # the last one chosen: its manner stays when a rule is altered
    coach: bool = True
    day: int = 1  # of a fair
    fouls: tuple[str, ...] = ()  # who made each one in this match

    @property
    def in_play(self) -> bool:
        return self.match is not None and not self.match.over

    @property
    def coached(self) -> bool:
        return self.coach and not self.terms.chips_at_stake

    @property
    def board(self) -> str:
        """Scores are comparable only under the same rules."""
        rules = " ".join(map(str, vars(self.rules).values()))
        return f"{rules}, day {self.day}" if self.preset == "fair" else rules

    @property
    def gentle(self) -> bool:
        return self.preset == "kids"

    @property
    def current_match(self) -> Match:
        """The match in play, or the one that the next roll would begin."""
        return self.match if self.match and self.in_play else Match.begin(self.terms, self.chips)

    @property
    def current_turn(self) -> Turn:
        return self.turn or Turn(self.rules.all_tiles)

    @property
    def latest_turn(self) -> Turn | None:
        return self.turn or (self.last.turn if self.last else None)

    @property
    def player(self) -> str:
        return self.current_match.player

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

    def without_player(self) -> "Table":
        turn, match = self.current_turn, self.current_match.without_player()
        left = Result(self.player, self.rules.score(turn.committed), "left", turn)
        return replace(self, match=match, turn=None, last=left)

    def cleared(self) -> "Table":
        """Ready for a new match. Chips stay where they are, those in the pool too."""
        return replace(self, purse=self.chips, match=None, turn=None, last=None, fouls=())

    def agreed(self, rules: Rules, terms: Terms) -> "Table":
        return replace(
            self.cleared(), rules=rules, terms=terms, best=self.best if rules == self.rules else None
        )
