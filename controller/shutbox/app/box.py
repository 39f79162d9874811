"""Turns events into effects. This module knows no particular game, and never sleeps or blocks."""

import logging
from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from shutbox.app.idle import DarkScreen
from shutbox.app.saving import Saving
from shutbox.app.shell import Shell
from shutbox.core.batches import Batch, LeaderboardQuery
from shutbox.core.commands import Command
from shutbox.core.events import (
    Answer,
    Covered,
    DiceEvent,
    DiceRead,
    Event,
    Flipped,
    Health,
    Held,
    Millis,
    Pressed,
    Requested,
    Saved,
    Settling,
    Sound,
    Thrown,
    Tick,
)
from shutbox.core.facts.common import Fact
from shutbox.core.language import _, speaking
from shutbox.core.troubles import Trouble
from shutbox.display.activity import (
    Activity,
    Close,
    Confirmed,
    Effects,
    Open,
    PowerOff,
    Rebuild,
    Reply,
    RollDice,
    View,
    Work,
)
from shutbox.display.camera_trial import CameraTrial
from shutbox.display.canvas import BLANK, Frame
from shutbox.hardware.sensing.input_decoder import InputDecoder
from shutbox.hardware.sensing.reading import Reading
from shutbox.rules.house import Roll

POLL_MS = 16
POLL_WHEN_BUSY_MS, BUSY_MS = 3, 2000  # a flip is likeliest just after a roll, or after another flip
POLL_WHEN_DARK_MS = 50  # still shorter than a press

log = logging.getLogger(__name__)


class Ports(Struct, frozen=True):
    """The box's whole view of the hardware. None of these may block."""

    read_inputs: Callable[[Millis], Reading]
    inbox: deque[Event]  # what the drivers have to report
    show: Callable[[Frame], None]
    play: Callable[[Sound, int], None]  # at this volume
    throw: Callable[[int], Roll]
    save: Callable[[Batch], None] | None
    power_off: Callable[[], object]
    rebuild: Callable[[Rebuild], object]
    work: Callable[[Command], object]
    publish: Callable[[list[Flipped | Fact]], object]  # is given what has happened, once it has been saved


class Box:
    """Keeps the stack of activities, hands each event down it, and carries out the effects."""

    def __init__(self, shell: Shell, inputs: InputDecoder, ports: Ports, now: Millis) -> None:
        self.shell, self.inputs, self._ports = shell, inputs, ports
        self._saving = Saving(ports.save)
        self._overlays: list[Activity] = []
        self._sound: Sound | None = None
        self._unpublished: list[Flipped | Fact] = []
        self._answers: list[Callable[[Answer], object]] = []  # to requests that are being saved
        self.view: View = DarkScreen()  # the one on the panel
        self._frame, self._row_shown = BLANK, 1
        self._drawn_for: Flipped | None = None
        self._drawn_ahead: tuple[View, Frame] | None = None
        self._due = self._busy_until = now
        self.public_state: dict[str, Any] = {}  # replaced whole, so that another thread may read it
        self._language, self._covered = shell.equipment.language, False
        self._apply(shell.switched_on(inputs.buttons_down, now), None, now)

    def poll_ms(self, now: Millis) -> Millis:
        """Returns how long the pins may go unread."""
        if now < self._busy_until:
            return POLL_WHEN_BUSY_MS
        return POLL_WHEN_DARK_MS if self._frame == BLANK else POLL_MS

    @property
    def top(self) -> Activity:
        """The activity that has the buttons and the display."""
        return self._stack[-1]

    @property
    def trial_throws(self) -> tuple[DiceRead, ...] | None:
        """The camera's latest trial throws, or None if no trial is on."""
        return self.top.throws if isinstance(self.top, CameraTrial) else None

    @property
    def is_saving(self) -> bool:
        """Whether something has happened that must not be shown yet."""
        return self._saving.waiting

    def step(self, now: Millis) -> Millis:
        """Does whatever is due. Returns when to step again if no pin moves and no driver reports."""
        events = self.inputs.sample(self._ports.read_inputs(now), now)
        if events or self._ports.inbox or now >= self._due or self.inputs.settling_to:
            with speaking(self._language):
                self._step(events, now)
        return min(self._due, self.inputs.deadline())

    def close(self) -> None:
        """Hands the store anything that was waiting for the write allowance."""
        self._saving.send(self.shell.snapshots(), self._saving.leaderboard, 0, awaited=True)

    def _step(self, events: list[Event], now: Millis) -> None:
        while self._ports.inbox:
            events.append(self._ports.inbox.popleft())
        if now >= self._due:
            events.insert(0, Tick())
        if self.view.content.is_fleeting and self.inputs.settling_to:
            events.append(Settling())  # so that the panel is put back while the tile settles, and not after
        if events:
            for event in events:
                self._handle(event, now)
            self._apply(self.shell.requests.review(self.top, now), None, now)
            self._tell_the_game_if_covered(now)
            self._save(now)
            self._change_language()
            with speaking(self._language):
                self._present(now)
            while self._answers and not self.is_saving:
                self._answers.pop(0)(Answer(saved=self._saving.has_written_all_awaited))
            waits = (activity.deadline() for activity in self._stack)
            self._due = min(self.shell.deadline(self.view, now), self._saving.deadline, *waits)
        elif (flip := self.inputs.settling_to) and flip != self._drawn_for:
            self._draw_ahead(flip, now)

    @property
    def _stack(self) -> list[Activity]:
        return [self.shell.game, *self._overlays]

    def _handle(self, event: Event, now: Millis) -> None:
        if isinstance(event, Saved):
            self._saving.answered(event)
            event = Health("disk", None)
        elif isinstance(event, Flipped | Thrown | DiceRead):
            self._busy_until = now + BUSY_MS
            self._unpublished += [event] if isinstance(event, Flipped) else []
        if isinstance(event, DiceEvent | Held) and self.shell.dispatcher.is_updating:
            return  # whatever is played now could be undone with the update
        top = self.top
        self._apply(self.shell.handle(event, top, now), None, now)
        if isinstance(event, Requested):
            self._apply(self._request(event, now), None, now)
        is_a_trial = isinstance(top, CameraTrial) and isinstance(event, DiceEvent)
        for activity in [top] if isinstance(event, Pressed | Held) or is_a_trial else self._stack:
            if activity in self._stack and not (isinstance(event, Tick) and now < activity.deadline()):
                self._apply(activity.handle(event, now), activity, now)

    def _tell_the_game_if_covered(self, now: Millis) -> None:
        if self._covered != bool(self._overlays):
            self._covered = not self._covered
            self._apply(self.shell.game.handle(Covered(self._covered), now), self.shell.game, now)

    def _change_language(self) -> None:
        if self._language != self.shell.equipment.language:
            self._language, self._drawn_ahead = self.shell.equipment.language, None
            self.view = DarkScreen()  # so that even the same view is drawn again
            self._close(None)  # their words are in the old one

    def _request(self, request: Requested, now: Millis) -> Effects:
        if request.phone and not self._saving.has_allowance(now):
            yield Reply(request, _("That is too many changes. Wait a minute, and try again."))
        else:
            yield from self.shell.requests.handle(request, self.top, now)

    def _apply(self, effects: Effects, source: Activity | None, now: Millis) -> None:
        for effect in effects:
            match effect:
                case Command():
                    self._apply(self.shell.submit(effect, now), None, now)
                case Sound():
                    self._sound = effect
                case Open(activity):
                    self._overlays.append(activity)
                case Close(everything):
                    self._close(None if everything else source)
                case RollDice(count):
                    self._handle(Thrown(self._ports.throw(count), "box"), now)
                case Fact():
                    log.debug("%s", effect)
                    self._saving.add(self.shell.game.id, effect, now)
                    self._unpublished.append(effect)
                case Pressed():
                    self._handle(effect, now)
                case _:
                    self._apply_rarer(effect, now)

    def _apply_rarer(self, effect: PowerOff | Rebuild | Work | Reply | Confirmed, now: Millis) -> None:
        match effect:
            case PowerOff():
                self._ports.power_off()
            case Rebuild():
                self._ports.rebuild(effect)
            case Work(job):
                self._ports.work(job)
            case Reply(request, refusal) if refusal:
                request.answer(Answer(refusal))
            case Reply(request):
                self._answers.append(request.answer)
            case Confirmed():
                self._apply(self.shell.requests.confirmed(self.top, now), None, now)

    def _close(self, activity: Activity | None) -> None:
        """Closes this overlay and those above it. Anything that is not an overlay closes them all."""
        lowest = self._overlays.index(activity) if activity and activity in self._overlays else 0
        del self._overlays[lowest:]

    def _save(self, now: Millis) -> None:
        if now >= self._saving.gives_up_at:
            self._saving.give_up()
            self._handle(Health("disk", Trouble.DISK_SLOW), now)
        self._apply(self.shell.review_faults(now), None, now)
        key = self.shell.game.leaderboard_key
        query = LeaderboardQuery(key, self.shell.dispatcher.calendar.day(now)) if key else None
        self._saving.send(self.shell.snapshots(), query, now, bool(self._answers))

    def _present(self, now: Millis) -> None:
        if self._saving.waiting and self.public_state:  # then only the tiles may be seen to move
            self._show(self.view.moved(self.inputs.standing))
            rows = [sorted(standing) for standing in self.inputs.standing]
            in_play = (
                {"open": rows[self._row_shown - 1]} if self._row_shown else {}
            )  # the computer opponent has no physical tiles
            self.public_state = self.public_state | {"rows": rows} | in_play
            return
        self._show(self.shell.with_warning(self.top.view(now), self.top, now))
        if self._sound and not self.shell.preferences.muted:
            self._ports.play(self._sound, self.shell.preferences.loudness)
        self._sound, self._row_shown = None, self.shell.game.row
        screen = {"screen": list(self._frame.words), "screen_id": self.view.content.id}
        self.public_state = self.shell.public_state(self.top, now) | screen
        happened, self._unpublished = self._unpublished, []
        self._ports.publish(happened)

    def _show(self, view: View) -> None:
        if view != self.view:
            ahead = self._drawn_ahead
            self.view, self._frame = ahead if ahead and ahead[0] == view else (view, view.frame())
            self._drawn_for = None
            self._ports.show(self._frame)

    def _draw_ahead(self, flip: Flipped, now: Millis) -> None:
        """Draws the screen that a flip will probably lead to, while that flip is still settling."""
        self._drawn_for = flip
        if preview := self.top.preview(flip, now):
            view = self.shell.with_warning(preview, self.top, now)
            self._drawn_ahead = view, view.frame()
