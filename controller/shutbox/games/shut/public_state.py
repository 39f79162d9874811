"""The game as outside programs and the scoreboard see it. docs/simulator.md lists the keys."""

from typing import Any

from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.play.verdict import Verdict
from shutbox.games.shut.ui import between_turns, moments, panel, words
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.match import Score
from shutbox.rules.seats import BOX_NAME, BOX_ROW


def public_state(state: State, presentation: Presentation, coach: Coach) -> dict[str, Any]:
    table, ruling, match = state.table, state.ruling, state.table.match
    turn, screen = table.latest_turn, panel.screen(state, presentation, coach)
    moved_to = state.standing if ruling.verdict == Verdict.LEGAL else None
    last = table.last if not table.turn else None
    needed = moments.last_roll(state)
    board = state.board
    return {
        "verdict": ruling.verdict.value,
        "open": sorted(state.standing),
        "rows": [sorted(row.standing) for row in state.rows],
        "row": state.row,
        "roll": list(table.current_turn.roll or ()) or None,
        "dice_allowed": list(state.dice_allowed),
        "fix": {"lift": sorted(ruling.lift), "shut": sorted(ruling.shut), "row": ruling.row},
        "player": table.player.name,
        "turns": [_score(each) for each in match.turns] if match else [],
        "winners": [winner.name for winner in match.winners] if match else [],
        "over": bool(match and match.over),
        "chips": table.chips.by_name(),
        "pool": table.chips.pool,
        # The rest is for the scoreboard.
        "seats": [{"player": seat.player.name, "row": seat.row} for seat in table.terms.seats],
        "shut_by": state.config.shut_by,
        "tiles": table.rules.tiles,
        "last_roll": list(table.last_roll) or None,
        "last_turn": last and _score(Score(last.player, last.score)),
        "score": table.rules.score(
            table.current_turn.committed if ruling.lift | ruling.shut else state.standing
        ),
        "goal": words.goal(table.terms),
        "standings": [
            {
                "player": line.player.name,
                "score": words.standing(line),
                "fouls": table.fouls.count(line.player),
            }
            for line in table.standings
        ],
        "best_of_the_rest": [{"name": score.name, "score": score.score} for score in board.scores],
        "shut_boxes": {
            "names": [each.name for each in board.shut],
            "today": board.shut_today,
            "all": board.shut_in_all,
        },
        "better_than": between_turns.better_than(state) if last and last.ending != "left" else None,
        "tumbling": presentation.is_tumbling,
        "moment": presentation.moment if last else None,
        "needs": needed
        and {"words": words.needs(needed), "chance": None if table.setup.preset.gentle else needed.chance},
        "opponent": _opponent(state),
        "in_play": table.in_play,
        "champion": state.league.champion,
        "headline": str(screen.headline),
        "hint": str(screen.hint),
        "chances": coach.chances(turn, moved_to)
        if turn and coach.ready and table.setup.shows_chances and not table.order.passes_dice
        else None,
    }


def _score(score: Score) -> dict[str, Any]:
    return {"player": score.player.name, "score": score.score}


def _opponent(state: State) -> dict[str, Any] | None:
    """Returns the computer opponent's tiles, while they are worth showing."""
    table, last = state.table, state.table.last
    if last and not table.turn and table.is_the_box(last.player):
        return {"name": BOX_NAME, "open": sorted(last.turn.committed)}
    return (
        {"name": BOX_NAME, "open": sorted(state.standing_on(BOX_ROW))}
        if table.turn and BOX_ROW in state.judged
        else None
    )
