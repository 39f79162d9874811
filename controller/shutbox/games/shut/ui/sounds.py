"""Chooses the buzzer's sound for a change in the game."""

from collections.abc import Sequence

from shutbox.core.events import Sound
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import Fouled, Rolled, RollRefused, Scored
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.rules.verdict import Verdict


def sound_of(before: State, state: State, facts: Sequence[Fact]) -> Sound | None:
    """Returns the sound for the last fact that has one, or else for a move that has become legal."""
    legal, table = state.ruling.verdict == Verdict.LEGAL, state.table
    for fact in reversed(facts):
        match fact:
            case Scored() if table.last and table.last.ending == "shut box":
                return Sound.SHUT_BOX
            case Scored():
                if table.match and table.match.winners:
                    return Sound.WIN
                return Sound.TURN_OVER
            case Rolled() if not table.current_turn.roll:  # A dead roll has only passed the dice on.
                return Sound.TURN_OVER
            case Rolled():
                return Sound.LEGAL if legal else Sound.ROLL
            case RollRefused():
                return Sound.REFUSED
            case Fouled():
                if table.setup.preset.has_gentle_fouls:
                    return Sound.OOPS
                return Sound.FOUL
    if legal and state.position != before.position:
        return Sound.LEGAL
    return None


def sound_of_flourish(presentation: Presentation) -> Sound | None:
    """Returns the sound for this frame of a flourish.

    A highlight's tune follows the one that ends the turn.
    """
    flourish = presentation.flourish
    if flourish and flourish.tumbling:
        if flourish.frame:
            return None
        return Sound.TUMBLE
    tunes = {"new_leader": Sound.NEW_LEADER, "near_miss": Sound.NEAR_MISS}
    if flourish and flourish.frame == 2:
        return tunes.get(presentation.highlight or "")
    return None
