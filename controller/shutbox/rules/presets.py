"""Named ways to play. A preset sets every house rule and term, and only the fair's changes who plays."""

from dataclasses import replace
from typing import Any, Literal

from shutbox.rules.house import Rules
from shutbox.rules.match import Terms

Preset = Literal["classic", "pub", "strict", "kids", "fair"]

# What each changes in the default rules, and in the default terms.
PRESETS: dict[Preset, tuple[dict[str, Any], dict[str, Any]]] = {
    "classic": ({}, {}),
    "pub": ({"stray_die": "end-turn"}, {"ante": 1}),
    "strict": ({"moves": "strict", "one_die": "never", "stray_die": "reopen"}, {}),
    "kids": ({"moves": "kids", "scoring": "missionary"}, {"format": "rounds", "rounds": 3}),
    "fair": ({}, {"players": ("Visitor",)}),
}


def under(preset: Preset, rules: Rules, terms: Terms) -> tuple[Rules, Terms]:
    house, match = PRESETS[preset]
    return replace(Rules(rules.tiles), **house), replace(Terms(players=terms.players), **match)
