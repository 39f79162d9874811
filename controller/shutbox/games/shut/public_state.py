"""The game as outside programs and the scoreboard see it. docs/simulator.md lists the keys."""

from typing import Any

from shutbox.core.language import shown_name
from shutbox.games.description import for_the_pages
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import panel, words
from shutbox.games.shut.ui.captions import captions
from shutbox.games.shut.ui.describing import describe
from shutbox.games.shut.ui.presentation import Presentation


def public_state(state: State, presentation: Presentation, coach: Coach) -> dict[str, Any]:
    table, ruling, match, board = state.table, state.ruling, state.table.match, state.board
    moment = describe(state, presentation)
    last, screen = moment.last, panel.screen(state, moment, presentation, coach)
    headline, hint = str(screen.headline), str(screen.hint)
    said = captions(state, moment, presentation, coach, headline, hint)
    return {
        "verdict": ruling.verdict.value,
        "open": sorted(state.standing),
        "rows": [sorted(row.standing) for row in state.rows],
        "row": state.row,
        "roll": list(table.current_turn.roll or ()) or None,
        "dice_allowed": list(state.dice_allowed),
        "fix": {"lift": sorted(ruling.lift), "shut": sorted(ruling.shut), "row": ruling.row},
        "player": table.player.name,
        "turns": [{"player": each.player.name, "score": each.score} for each in match.turns] if match else [],
        "winners": [winner.name for winner in match.winners] if match else [],
        "over": moment.is_over,
        "chips": table.chips.by_name(),
        "pool": table.chips.pool,
        # The rest is for the scoreboard.
        "now": for_the_pages(moment, said),
        "seats": [{"player": shown_name(seat.player.name), "row": seat.row} for seat in table.terms.seats],
        "shut_by": state.config.shut_by,
        "tiles": table.rules.tiles,
        "last_roll": list(state.order.last_roll) or None,
        "last_turn": {"player": last.player, "score": last.score}
        if last and last.score is not None
        else None,
        "best_of_the_rest": [
            {"name": shown_name(score.name), "score": score.score} for score in board.scores
        ],
        "shut_boxes": {
            "names": [shown_name(each.name) for each in board.shut],
            "today": board.shut_today,
            "all": board.shut_in_all,
        },
        "tumbling": presentation.is_tumbling,
        "in_play": table.in_play,
        "goal": words.goal(table.terms),
        # These are parts of `now` in a form that a scenario can easily expect.
        "headline": headline,
        "hint": hint,
        "score": table.rules.score(table.current_turn.committed) if moment.score is None else moment.score,
        "standings": [
            {"player": line.name, "score": words.standing(line), "fouls": line.fouls}
            for line in moment.standings
        ],
        "moment": moment.highlight,
        "better_than": last and last.better_than,
        "chances": said.chances,
    }
