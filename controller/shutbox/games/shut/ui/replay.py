"""Steps through the last turn."""

from shutbox.core.events import Button, Event, Millis, Pressed, Sound
from shutbox.core.language import N_, Translated, _, pgettext, shown_name
from shutbox.display.activity import Activity, Close, Effects, View
from shutbox.display.canvas import Named
from shutbox.display.menu import is_next
from shutbox.display.motions import Motion, motion_of
from shutbox.display.widgets import TileRow
from shutbox.games.shut.play.replay_log import ReplayStep
from shutbox.games.shut.play.state import State
from shutbox.games.shut.ui import words
from shutbox.games.shut.ui.screens import TurnScreen

CAPTIONS = Translated(
    {
        "roll": N_("Rolled"),
        "refusal": N_("Refused"),
        "foul": N_("Foul"),
        "correction": N_("Corrected"),
        "stray die": N_("Stray die"),
    }
)


class Replay(Activity):
    """Shows the last turn one step at a time."""

    def __init__(self, state: State) -> None:
        self._state, self._steps, self._place = state, state.replay.steps, 0

    def handle(self, event: Event, now: Millis) -> Effects:
        if is_next(event):
            self._place = (self._place + 1) % len(self._steps)
            yield Sound.CLICK
        elif event == Pressed(Button.BACK):
            yield from (Close(), Sound.CLICK)

    def view(self, now: Millis) -> View:
        step, note = (
            self._steps[self._place],
            _("{number} of {count}").format(number=self._place + 1, count=len(self._steps)),
        )
        table, shut_by = self._state.table, self._state.config.shut_by
        tiles = TileRow(table.rules.tiles, step.standing, shut_by=shut_by)
        who = Named(
            "{}" + _(", row {row}").format(row=step.row) * (table.terms.rows > 1 and step.row > 0),
            shown_name(step.player.name),
        )
        caption = _caption(step, motion_of(shut_by))
        return TurnScreen("replay", who, note, step.dice, caption, _("BACK: out. NEXT: step"), tiles)


def _caption(step: ReplayStep, motion: Motion) -> str:
    if step.kind == "flip":
        which = str(min(step.flipped)) if len(step.flipped) == 1 else words.tile_count(len(step.flipped))
        return (
            motion.opened.format(which)
            if step.flipped <= step.standing
            else pgettext("done", "Shut {tiles}").format(tiles=which)
        )
    if step.kind == "score":
        return _("Scored {score}").format(score=step.score) if step.score < 10**6 else _("Scored")
    return CAPTIONS[step.kind]
