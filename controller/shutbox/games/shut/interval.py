"""The screen between turns: the last roll and score, who is next, and the standings in rotation."""

from collections.abc import Sequence

from shutbox.console.menu import Line
from shutbox.games.shut import sheets, words
from shutbox.games.shut.referee import Referee
from shutbox.games.shut.screens import ResultScreen
from shutbox.games.shut.table import Result, Table
from shutbox.games.shut.verdict import Verdict
from shutbox.games.shut.views import HOW_TO_ROLL
from shutbox.screen.canvas import WIDTH, shortened
from shutbox.screen.fonts import SMALL
from shutbox.screen.widgets import TileRow, named

ENDINGS = {
    "dead roll": "No move",
    "shut box": "Box shut!",
    "stray die": "Stray die",
    "given up": "Gave up",
    "left": "Skipped",
}
STRIP = WIDTH - 4


def view(referee: Referee, last: Result, remark: str, beat: int, high_score: bool) -> ResultScreen:
    """`beat` counts the changes of page since the turn ended, and `remark` is the coach's."""
    table, reset = referee.table, referee.ruling.verdict == Verdict.RESET
    strips = _strips(table) or [f"Round {table.current_match.round}"]
    if table.in_play:
        headline = "Stand tiles up" if reset else named(table.player, "{}: roll")
        hint = f"Next: {table.player}" if reset else words.stakes(table)
        if referee.thrower == "keys" and not reset and beat % 4 == 2:
            hint = HOW_TO_ROLL["keys"]
    else:
        headline, strips = words.outcome(table, last), ["", *strips]
        again = "Throw to play again" if referee.thrower == "reader" else "Press ROLL to play again"
        hint = "Stand all tiles up" if reset else again
    if high_score and (beat % 4 in (1, 2) or (table.preset == "fair" and beat % 4 == 0)):
        hint, remark = (
            f"{last.score} is a high score: NEXT"
            if table.in_play and last.score < 100
            else "High score! NEXT to sign",
            "",
        )
    return ResultScreen(
        dice=last.turn.plays[-1].roll if last.ending in ("dead roll", "shut box") else (),
        ending=ENDINGS[last.ending],
        player=last.player,
        score="" if last.ending == "left" else str(last.score),
        headline=headline,
        hint=remark or hint,
        tiles=TileRow(table.rules.tiles, referee.standing, referee.ruling.lift) if reset else None,
        strip=strips[beat % len(strips)],
        next_means="initials" if high_score else "players",
    )


def _strips(table: Table) -> list[str]:
    match = table.match or table.current_match
    lines = sheets.standings(match)
    if len(table.terms.players) == 1 and table.best is not None:
        lines.append(Line("Best", str(table.best)))
    return [*_packed(lines), *(_packed(sheets.chip_counts(table)) if table.terms.chips_at_stake else ())]


def _packed(lines: Sequence[Line]) -> list[str]:
    strips: list[str] = []
    for line in lines:
        entry = f"{shortened(line.label, SMALL, STRIP - SMALL.width(f': {line.value}'))}: {line.value}"
        if strips and SMALL.width(joined := f"{strips[-1]}   {entry}") <= STRIP:
            strips[-1] = joined
        else:
            strips.append(entry)
    return strips
