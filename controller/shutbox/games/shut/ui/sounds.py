"""What the buzzer says about a change."""

from collections.abc import Sequence

from shutbox.core.events import Sound
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import Fouled, Rolled, RollRefused, Scored
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.verdict import Verdict


def sound_of(before: State, state: State, facts: Sequence[Fact]) -> Sound | None:
    legal, table = state.ruling.verdict == Verdict.LEGAL, state.table
    for fact in reversed(facts):
        match fact:
            case Scored() if table.last and table.last.ending == "shut box":
                return Sound.SHUT_BOX
            case Scored():
                return Sound.WIN if table.match and table.match.winners else Sound.TURN_OVER
            case Rolled() if not table.current_turn.roll:  # a dead roll that only passes
                return Sound.TURN_OVER
            case Rolled():
                return Sound.LEGAL if legal else Sound.ROLL
            case RollRefused():
                return Sound.REFUSED
            case Fouled():
                return Sound.OOPS if table.setup.preset.has_gentle_fouls else Sound.FOUL
    return Sound.LEGAL if legal and state.position != before.position else None


def sound_of_flourish(presentation: Presentation) -> Sound | None:
    """Returns the sound for this frame of a flourish.

    A highlight's tune follows the one that ends the turn.
    """
    flourish = presentation.flourish
    if flourish and flourish.tumbling:
        return None if flourish.frame else Sound.TUMBLE
    tunes = {"new_leader": Sound.NEW_LEADER, "near_miss": Sound.NEAR_MISS}
    return tunes.get(presentation.highlight or "") if flourish and flourish.frame == 2 else None
