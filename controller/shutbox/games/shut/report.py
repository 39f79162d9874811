"""The game as outside programs and the scoreboard see it. docs/simulator.md lists the keys."""

from typing import Any

from shutbox.games.shut import sheets
from shutbox.games.shut.high_scores import Board
from shutbox.games.shut.referee import Referee


def position(referee: Referee) -> dict[str, Any]:
    table = referee.table
    roll, match = table.current_turn.roll, table.match
    return {
        "verdict": referee.ruling.verdict.value,
        "open": sorted(referee.standing),
        "roll": list(roll) if roll else None,
        "dice_allowed": list(referee.dice_allowed),
        "fix": {"lift": sorted(referee.ruling.lift), "shut": sorted(referee.ruling.shut)},
        "player": table.player,
        "turns": [{"player": turn.player, "score": turn.score} for turn in match.turns] if match else [],
        "winners": list(match.winners) if match else [],
        "over": bool(match and match.over),
        "chips": dict(table.chips.chips),
        "pool": table.chips.pool,
    }


def for_the_crowd(referee: Referee, board: Board) -> dict[str, Any]:
    table, turn = referee.table, referee.table.latest_turn
    scores = {line.label: line.value for line in sheets.standings(table.match)} if table.match else {}
    scores |= {player: "" for player in table.terms.players if player not in scores}
    return {
        "tiles": table.rules.tiles,
        "last_roll": list(turn.plays[-1].roll) if turn and turn.plays else None,
        "last_turn": {"player": table.last.player, "score": table.last.score}
        if table.last and not table.turn
        else None,
        "score": table.rules.score(
            table.current_turn.committed if referee.ruling.lift | referee.ruling.shut else referee.standing
        ),
        "goal": sheets.how_it_is_won(table.terms),
        "standings": [
            {"player": name, "score": score, "fouls": table.fouls.count(name)}
            for name, score in scores.items()
        ],
        "high_scores": [{"name": score.name, "score": score.score} for score in board.scores],
    }
