"""The standings and the rules in force, as lines to read on the panel."""

from shutbox.console.menu import Line
from shutbox.games.shut.table import Table
from shutbox.rules.match import Format, Match, Terms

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
# Each rule's label on the panel, and what its choices are called there.
HOUSE_RULES = {
    "moves": ("Shut", MOVES),
    "scoring": ("Score", SCORING),
    "one_die": ("One die", ONE_DIE),
    "stray_die": ("Stray die", STRAY_DIE),
}
FORMATS: dict[Format, str] = {
    "single": "One turn each",
    "rounds": "Rounds",
    "tournament": "Tournament",
    "knockout": "Knockout",
    "canoga": "Canoga",
    "race": "Race",
}


def rules_in_force(table: Table) -> list[Line]:
    lines = [Line(label, names[getattr(table.rules, rule)]) for rule, (label, names) in HOUSE_RULES.items()]
    lines += [Line("Match", FORMATS[table.terms.format]), Line("", how_it_is_won(table.terms))]
    if table.terms.chips_at_stake:
        lines.append(Line("Ante", chips(table.terms.ante)))
    elif table.coached:
        lines.append(Line("Hint", "BACK in a turn"))
    return [*lines, Line("Menu", "Hold BACK")]


def how_it_is_won(terms: Terms) -> str:
    return {
        "single": "Lowest score wins" if len(terms.players) > 1 else "Shut every tile to win",
        "rounds": f"Lowest total of {terms.rounds} turn{'s' * (terms.rounds > 1)}",
        "tournament": f"Lowest when one hits {terms.score_limit}",
        "knockout": f"At {terms.score_limit} you are out",
        "canoga": "Losers pay the difference",
        "race": "First to shut the box wins",
    }[terms.format]


def chips(count: int) -> str:
    return f"{count} chip{'s' * (count != 1)}"


def standings(match: Match) -> list[Line]:
    """Best first, with those who are out at the end."""
    if match.terms.adds_up:
        scores = {
            player: match.total(player) for player in dict.fromkeys(turn.player for turn in match.turns)
        }
    else:
        scores = {turn.player: turn.score for turn in match.turns}
    out = {player: player not in match.seats for player in scores}
    ranked = sorted(scores, key=lambda player: (out[player], scores[player]))
    return [Line(player, "out" if out[player] else str(scores[player])) for player in ranked]


def chip_counts(table: Table) -> list[Line]:
    purse = table.chips
    players = sorted({*purse.chips, *table.terms.players}, key=lambda player: (-purse.of(player), player))
    return [*(Line(player, f"{purse.of(player):+}") for player in players), Line("Pool", str(purse.pool))]
