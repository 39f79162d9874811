"""The two ways in which the dice go round the table."""

from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from shutbox.core.facts.shut import Ending
from shutbox.core.values import replace
from shutbox.rules.house import FACES, Rules, Tiles
from shutbox.rules.match import Match
from shutbox.rules.seats import Player

if TYPE_CHECKING:
    from shutbox.games.shut.play.table import Table, Turn


class WholeTurns:
    """The usual order: a player keeps the dice until their turn ends, and is scored then."""

    passes_dice = False

    def others_in_turn(self, table: "Table") -> tuple[Player, ...]:
        """Returns the players who are in the middle of a turn, but do not have the dice."""
        return ()

    def roller(self, table: "Table") -> Player:
        """Returns who will make the next roll, if the move in hand stands."""
        return table.player

    def last_rolled(self, table: "Table") -> "Turn | None":
        """Returns the turn that the latest roll belongs to."""
        return table.latest_turn

    def match_so_far(self, table: "Table") -> Match:
        """Returns the match with the scores that the standings go by."""
        return table.match or table.current_match

    def is_stalled(self, table: "Table") -> bool:
        """Returns whether the match cannot go on, because nobody can ever move again."""
        return False

    def continued(self, table: "Table", ending: Ending) -> "Table | None":
        """Returns the table as the next roll finds it, or None if it is time to score."""
        return table if ending == "passed" else None

    def finished(self, table: "Table", ending: Ending) -> tuple["Table", dict[Player, Ending]]:
        """Returns the table after scoring, and how each turn that was scored ended."""
        return table.finished(ending), {table.player: ending}


class OneRollEach(WholeTurns):
    """The dice pass after every roll, and everyone's turn is scored at the same moment."""

    passes_dice = True

    def others_in_turn(self, table: "Table") -> tuple[Player, ...]:
        return table.current_match.still_in[1:]

    def roller(self, table: "Table") -> Player:
        return table.current_match.passed().player if table.turn and table.turn.roll else table.player

    def last_rolled(self, table: "Table") -> "Turn | None":
        return table.last.turn if table.last and not (table.turn and table.turn.roll) else table.latest_turn

    def match_so_far(self, table: "Table") -> Match:
        match = super().match_so_far(table)
        return replace(match, this_round=table.scores_now()) if table.in_play else match

    def is_stalled(self, table: "Table") -> bool:
        positions = (table.turn_of(player).committed for player in table.current_match.still_in)
        return not any(_can_ever_move(table.rules, position) for position in positions)

    def continued(self, table: "Table", ending: Ending) -> "Table | None":
        return table.passed(ending) if table.current_turn.committed and not table.stalled else None

    def finished(self, table: "Table", ending: Ending) -> tuple["Table", dict[Player, Ending]]:
        scores = table.scores_now()
        left_open: Ending = "stalled" if min(scores.values()) else "beaten"
        return table.finished_together(), {
            player: left_open if score else "shut box" for player, score in scores.items()
        }


@lru_cache(maxsize=16)
def _can_ever_move(rules: Rules, position: Tiles) -> bool:
    rolls = (roll for count in rules.dice_allowed(position) for roll in product(FACES, repeat=count))
    return any(rules.legal_moves(position, roll) for roll in rolls)


WHOLE_TURNS, ONE_ROLL_EACH = WholeTurns(), OneRollEach()
