"""Decides when an untouched box asks whether anyone is still playing, and when it goes idle."""

from shutbox.app.idle import Idle
from shutbox.app.state import Context, Outcome
from shutbox.app.still_playing import StillPlaying
from shutbox.core.events import NEVER, LeftAlone, Millis, Sound
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, Open


def deadline(context: Context) -> Millis:
    """Returns when `tick` next has something to do."""
    return min(_idle_at(context), _asks_at(context))


def tick(context: Context) -> Outcome:
    """Opens the idle screen, or warns that it is about to clear something, if either is due."""
    state = context.state
    if context.now >= _idle_at(context):
        return Outcome(replace(state, attention=replace(state.attention, is_idle=True)), _go_idle(context))
    if context.now >= _asks_at(context):
        return Outcome(replace(state, attention=replace(state.attention, has_asked=True)), _warn(context))
    return Outcome(state)


def _idle_at(context: Context) -> Millis:
    """Returns when the idle screen comes up. At a fair it comes sooner, unless a turn would be lost."""
    state, game = context.state, context.game
    if state.is_updating or state.attention.is_idle:
        return NEVER
    display = state.settings.display
    if game.lost_when_left == "turn":
        seconds: float = display.walk_off_s
    elif game.preset.walk_up:
        seconds = min(display.idle_s, display.walk_off_s / 2)
    else:
        seconds = display.idle_s
    return state.attention.last_touch + seconds * 1000


def _asks_at(context: Context) -> Millis:
    """Returns when to warn: halfway to losing a turn, or two thirds of the way to losing a signature."""
    attention, loss = context.state.attention, context.game.lost_when_left
    if attention.has_asked or not loss:
        return NEVER
    share = 1 / 2 if loss == "turn" else 2 / 3
    return attention.last_touch + (_idle_at(context) - attention.last_touch) * share


def _go_idle(context: Context) -> Effects:
    yield from context.game.handle(LeftAlone(), context.now)
    yield Close(everything=True)
    yield Open(Idle(context.game, context.state.settings.display, context.now))


def _warn(context: Context) -> Effects:
    if context.game.lost_when_left == "turn":
        yield Close(everything=True)
        yield Open(StillPlaying("turn", _idle_at(context), context.now))
        yield Sound.OOPS
    else:  # Any initials that are half entered stay open, so that an answer goes back to them.
        yield Open(StillPlaying("signature", _idle_at(context), context.now))
