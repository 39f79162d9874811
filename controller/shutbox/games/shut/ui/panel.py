"""Chooses the game's screen."""

from shutbox.core.language import _
from shutbox.core.values import replace
from shutbox.display.canvas import Named
from shutbox.games.description import Description
from shutbox.games.shut.coach import Coach
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import between_turns, hints, in_turn, words
from shutbox.games.shut.ui.highlights import TUMBLE
from shutbox.games.shut.ui.presentation import Presentation
from shutbox.games.shut.ui.screens import CallScreen, ResultScreen, TurnScreen
from shutbox.rules.seats import BOX_ROW


def screen(
    state: State, moment: Description, presentation: Presentation, coach: Coach
) -> TurnScreen | ResultScreen | CallScreen:
    if (flourish := presentation.flourish) and (rolled := flourish.tumbling):
        tiles = replace(in_turn.tile_row(state, state.row), standing=frozenset(rolled.standing), row=BOX_ROW)
        dice = TUMBLE[flourish.frame][: len(rolled.dice)]
        return TurnScreen("tumble", words.name_of(state.table, rolled.player), "", dice, "", "", tiles)
    if state.league.call and state.is_calling and not presentation.notice:
        players = tuple(words.on_row(state.table, player) for player in state.table.terms.players)
        how = _("{}: press ROLL") if state.thrower == "box" else _("{} throws first")
        return CallScreen(words.round_name(state.league.call.left), players, Named(how, moment.actor))
    row_lost = state.sensors.away and state.table.terms.rows > 1 and state.table.in_play
    shown: TurnScreen | ResultScreen
    if moment.last and not state.table.turn and not (moment.prompt == "key in" or row_lost):
        shown = between_turns.screen(state, moment, presentation, coach)
    elif presentation.hinting:
        shown = hints.hinted(in_turn.screen(state, moment), state, coach)
    else:
        shown = in_turn.screen(state, moment)
    if state.follows_a_pause and not presentation.hinting:
        shown = replace(shown, hint=words.for_a_new_visitor(state.awaits_a_new_visitor, state.thrower))
    notice = presentation.notice
    if notice == "too_soon" and state.table.turn:  # The hint is the only place that shows the dead roll.
        return shown
    return replace(shown, hint=words.NOTICES[notice], stressed=True) if notice else shown
