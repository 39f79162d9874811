"""The game as outside programs and the scoreboard see it. docs/liars-dice.md lists the keys."""

from dataclasses import asdict
from typing import Any

from shutbox.core.events import Millis
from shutbox.games.description import for_the_pages
from shutbox.games.liars.play.state import State
from shutbox.games.liars.ui.describing import captions, describe


def public_state(state: State, news_at: Millis | None) -> dict[str, Any]:
    moment = describe(state)
    table, prompt = state.round, state.prompt
    found = prompt and prompt.showdown
    return {
        "player": table.player.name,
        "winners": [table.winner.name] if table.winner else [],
        "over": bool(table.winner),
        "now": for_the_pages(moment, captions(state, moment, news_at)),
        "asks": prompt and prompt.asks,
        "cups": {player.name: dice for player, dice in table.cups.items()},
        "bid": table.bid and asdict(table.bid),
        "bidder": table.bidder and table.bidder.name,
        "call": prompt.call if prompt and prompt.asks == "reveal" else None,
        "wild": table.ones_are_wild,
        "chance": table.chance if state.options.odds else None,
        "showdown": found
        and {
            "bid": asdict(found.bid),
            "bidder": found.bidder.name,
            "call": found.call,
            "caller": found.caller.name,
            "count": found.count,
            "loser": found.loser.name,
        },
    }
