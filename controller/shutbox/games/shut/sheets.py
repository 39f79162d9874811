"""The scores and the rules in force, as lines to read on the panel."""

from shutbox.console.menu import Line
from shutbox.games.shut.table import Table

MOVES = {
    "any": "Any that add up",
    "two-tiles": "1 or 2 tiles",
    "strict": "Total or both dice",
    "kids": "Total or any dice",
    "thai": "Total or one die",
    "subtract": "Sum or difference",
}
ONE_DIE = {"choice": "Once 7+ are shut", "low-total": "At 6 or less", "never": "Never"}
SCORING = {"golf": "Sum of tiles left", "missionary": "Count tiles left", "digital": "Tiles as digits"}
STRAY_DIE = {"reroll": "Roll again", "end-turn": "Ends the turn", "reopen": "Top tile back up"}


def rules_in_force(table: Table) -> list[Line]:
    rules = table.rules
    return [
        Line("Shut", MOVES[rules.moves]),
        Line("Score", SCORING[rules.scoring]),
        Line("One die", ONE_DIE[rules.one_die]),
        Line("Stray die", STRAY_DIE[rules.stray_die]),
        Line("Menu", "Hold BACK"),
    ]


def standings(table: Table) -> list[Line]:
    latest = {turn.player: turn.score for turn in table.match.turns} if table.match else {}
    return [Line(player, str(score)) for player, score in sorted(latest.items(), key=lambda item: item[1])]
