"""The game as outside programs see it. docs/simulator.md lists the keys."""

from typing import Any

from shutbox.games.shut.referee import Referee


def state(referee: Referee) -> dict[str, Any]:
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
