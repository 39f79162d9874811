"""Manages everything that is not a game: the menu, idling, warnings and the lock's prompts."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from shutbox.app.dispatcher import Dispatcher, Refusal
from shutbox.app.idle import DarkScreen, Idle, IdleTimes
from shutbox.app.phone_requests import PhoneRequests
from shutbox.app.resume import ResumeOffer
from shutbox.app.still_playing import StillPlaying
from shutbox.core.batches import Snapshot
from shutbox.core.commands import Command
from shutbox.core.events import (
    NEVER,
    Button,
    CopyLeft,
    DiceEvent,
    Event,
    Flipped,
    Health,
    Held,
    Imported,
    LeftAlone,
    Millis,
    Pressed,
    Requested,
    Serving,
    Sound,
    Synchronised,
    Tick,
)
from shutbox.core.facts.common import Fact
from shutbox.core.language import _
from shutbox.core.system import SystemState
from shutbox.core.troubles import Trouble
from shutbox.core.values import replace
from shutbox.display.activity import (
    Activity,
    Close,
    Effects,
    Open,
    Rebuild,
    View,
)
from shutbox.display.camera_trial import CameraTrial
from shutbox.display.faults import SPELL_MS, Faults, WarningScreen
from shutbox.display.jobs import UpdateNotice
from shutbox.display.menu import Pager
from shutbox.display.message import message_pages
from shutbox.display.staff_menu import suggest_a_code
from shutbox.display.widgets import TileRow
from shutbox.games.game import Game
from shutbox.settings import commands
from shutbox.settings.preferences import Equipment, LastCopy, Preferences

UNSAVED = (Trouble.NOT_SAVING, Trouble.LOSING_MATCHES, Trouble.RECORDS_TOO_NEW)


class Shell:
    """Handles each event before any activity does. It opens the menu and idle screen, and shows faults."""

    def __init__(self, dispatcher: Dispatcher, idle: IdleTimes, rows: Sequence[TileRow], now: Millis) -> None:
        self.dispatcher, self._lock = dispatcher, dispatcher.lock
        self.faults, self.requests = Faults(), PhoneRequests(dispatcher)
        self._idle, self._rows = idle, list(rows)
        self._touched_at = self._last_touch = now
        self._has_asked = False  # whether the visitor is still playing

    @property
    def preferences(self) -> Preferences:
        return self._lock.preferences

    @property
    def game(self) -> Game:
        return self.dispatcher.game

    @property
    def equipment(self) -> Equipment:
        return self.dispatcher.equipment

    def switched_on(self, buttons_down: frozenset[Button], now: Millis) -> Effects:
        yield from (each for each in self.dispatcher.organiser.adopt((), now) if isinstance(each, Fact))
        if buttons_down == set(Button) and self.preferences.code and self._lock.may_be_reset:
            yield from self._lock.reset()
        if self.game.in_play:
            yield Open(ResumeOffer(self.game))
        if self.preferences.code_left_out:
            yield Open(suggest_a_code(None))

    def handle(self, event: Event, top: Activity, now: Millis) -> Effects:
        if isinstance(event, SystemState):
            yield from self._follow_the_system(event, now)
        self._keep_up(event, now)
        if top is self.game or top.gives_way:
            self._lock.opened = False
        match event:
            case Tick() if now >= self._idle_at:
                self._touched_at = NEVER
                yield from self.game.handle(LeftAlone(), now)
                yield from (Close(everything=True), Open(Idle(self.game, self._idle, now)))
            case Tick() if now >= self._asks_at:
                self._has_asked = True
                yield from self._warn_of_clearing(now)
            case Imported(facts):
                yield from self.dispatcher.organiser.imported(facts, now)
            case Requested(command) if isinstance(top, Idle) and not isinstance(
                command, commands.SetDate | commands.SetTimeZone
            ):
                yield Close(everything=True)  # so that the panel shows what was asked for
            case _ if isinstance(top, CameraTrial) and isinstance(event, DiceEvent):
                pass
            case _ if isinstance(event, DiceEvent) and (self.game.uses_the_reader or isinstance(top, Idle)):
                yield Close(everything=True)
            case Held(Button.BACK):
                yield from (Sound.CLICK, Close(everything=True))
                if top is self.game or top.gives_way:
                    yield Open(self._main_menu())

    def submit(self, command: Command, now: Millis) -> Effects:
        """Passes a command from the box's own controls through the lock, and shows any refusal."""
        if self._lock.needs_code(command, self.game):
            yield self._lock.ask(lambda: [command], gives_way=True)
        elif isinstance(outcome := self.dispatcher.dispatch(command, now), Refusal):
            yield from (Open(Pager(message_pages(_("Not done"), outcome.reason))), Sound.REFUSED)
        elif isinstance(command, commands.Equip) and command.part == "dice":
            yield from (*outcome, Rebuild())
        else:
            yield from outcome

    def review_faults(self, now: Millis) -> Effects:
        return self.faults.review([*self.game.faults, *self._lock.faults], now)

    def with_warning(self, view: View, top: Activity, now: Millis) -> View:
        if isinstance(view, DarkScreen):
            return view
        if self._shows_unlocked(view, top, now):
            view = WarningScreen(view, _("Unlocked: no code"))
        return self.faults.over(view, now)

    def deadline(self, shown: View, now: Millis) -> Millis:
        due = [
            self._idle_at,
            self._asks_at,
            self._lock.deadline,
            self.requests.deadline,
            self.dispatcher.calendar.next_day_at(now),
        ]
        if not isinstance(shown, DarkScreen):
            next_spell = now + SPELL_MS - (now - self._last_touch) % SPELL_MS
            due += [self.faults.next_change(now), next_spell if self._lock.lacks_a_code else NEVER]
        return min(due)

    def public_state(self, top: Activity, now: Millis) -> dict[str, Any]:
        demo = top.demonstration.public_state() if isinstance(top, Idle) and top.demonstration else None
        idle = top.teasers if isinstance(top, Idle) else None
        shown: dict[str, Any] = {
            "language": self.equipment.language,
            "teasers": idle,
            "unlocked": self._lock.lacks_a_code,
        }
        shown["still_playing"] = top.view(now).lines if isinstance(top, StillPlaying) else None
        faults = sorted(fault.part for fault in self.faults.current)
        shown |= {"fault_titles": [fault.title for fault in self.faults.current]}
        return (
            self.game.public_state()
            | {"game": self.game.id, "faults": faults, "demo": demo, "volume": self.preferences.loudness}
            | shown
        )

    def snapshots(self) -> dict[str, Snapshot]:
        snapshots: list[Snapshot] = [self.preferences, *(game.snapshot() for game in self.dispatcher.games)]
        return {snapshot.name: snapshot for snapshot in snapshots}

    @property
    def _idle_at(self) -> Millis:
        """When the idle screen comes up. At a fair it comes sooner, unless a turn would be lost."""
        times = self._idle
        if self.dispatcher.is_updating:
            return NEVER
        if self.game.lost_when_left == "turn":
            return self._touched_at + times.walk_off_after
        return self._touched_at + min(
            times.attract_after, times.walk_off_after / 2 if self.game.preset.walk_up else NEVER
        )

    @property
    def _asks_at(self) -> Millis:
        loss = self.game.lost_when_left
        if self._has_asked or not loss:
            return NEVER
        if loss == "turn":
            return self._touched_at + self._idle.walk_off_after / 2
        return (self._touched_at + 2 * self._idle_at) / 3

    def _warn_of_clearing(self, now: Millis) -> Effects:
        """Asks over any initials that are half entered, so that an answer goes back to them."""
        if self.game.lost_when_left == "turn":
            yield from (Close(everything=True), Open(StillPlaying("turn", self._idle_at, now)), Sound.OOPS)
        else:
            yield Open(StillPlaying("signature", self._idle_at, now))

    def _shows_unlocked(self, view: View, top: Activity, now: Millis) -> bool:
        """Returns whether to show the "Unlocked" banner.

        It covers the top line, so in play it waits for a pause.
        """
        spell = (now - self._last_touch) // SPELL_MS
        is_due = spell % 2 == 0 if view.id in ("start", "attract") else spell % 4 == 2
        return (
            self._lock.lacks_a_code
            and is_due
            and view.id != "demo"
            and (top is self.game or isinstance(top, Idle))
        )

    def _main_menu(self) -> Activity:
        from shutbox.app.menus import menu_items  # the box starts sooner without the menus
        from shutbox.display.main_menu import main_menu

        return main_menu(partial(menu_items, self.dispatcher, self.faults, self._rows))

    def _follow_the_system(self, state: SystemState, now: Millis) -> Effects:
        before, self.dispatcher.system = self.dispatcher.system or SystemState(), state
        if state.update and state.update != before.update:
            self._touched_at = now
            yield from (Close(everything=True), Open(UpdateNotice(state.update)))

    def _keep_up(self, event: Event, now: Millis) -> None:
        match event:
            case Flipped(standing, row):
                self._rows[row - 1] = replace(self._rows[row - 1], standing=standing)
            case Serving():
                self.dispatcher.serving = event if event.address else None
            case Health():
                self.faults.note(event)
                if event.part == "records":
                    self.dispatcher.holds_unsaved_play = event.trouble in UNSAVED
            case Synchronised(seconds):
                self.dispatcher.calendar = self.dispatcher.calendar.synchronised(seconds, now)
            case CopyLeft(to):
                copy = LastCopy(to, self.dispatcher.calendar.day(now))
                self._lock.preferences = replace(self.preferences, last_copy=copy)
            case Tick():
                self._lock.pass_time(now)
        if isinstance(event, Flipped | Pressed | Held | DiceEvent | Requested):
            self._touched_at, self._last_touch, self._has_asked = now, now, False
        if isinstance(event, Flipped | Health):  # the other games must still know how things stand
            for game in self.dispatcher.games:
                if game is not self.game:
                    game.handle_unseen(event, now)
