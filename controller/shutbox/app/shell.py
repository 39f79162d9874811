"""Looks after the box while a game looks after the rules: the menu, the lock, the idle screen and faults."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from shutbox.app.idle import DarkScreen, Idle, IdleTimes
from shutbox.app.lock import Lock
from shutbox.app.resume import ResumeOffer
from shutbox.core.batches import Snapshot
from shutbox.core.commands import Command
from shutbox.core.errors import MatchInPlayError, UserError
from shutbox.core.events import (
    NEVER,
    Button,
    DiceEvent,
    Event,
    Flipped,
    Health,
    Held,
    Imported,
    LeftAlone,
    Millis,
    Phone,
    Pressed,
    Requested,
    Serving,
    Sound,
    Tick,
)
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import Translated, _
from shutbox.core.values import replace
from shutbox.display.activity import (
    Activity,
    Close,
    Confirmed,
    Effect,
    Effects,
    Open,
    PowerOff,
    Rebuild,
    Reply,
    View,
)
from shutbox.display.code_pad import CodePad
from shutbox.display.confirmation import ANSWER_WITHIN_MS, Confirmation
from shutbox.display.faults import SPELL_MS, Faults, WarningScreen
from shutbox.display.main_menu import main_menu
from shutbox.display.menu import Item, Pager, choice, confirm, grouped, opens, submenu
from shutbox.display.pairing import START_AGAIN, Pairing, offer_pairing
from shutbox.display.qr_screen import address_pages
from shutbox.display.sensor_test import SensorTest
from shutbox.display.shutting_down import ShuttingDownScreen
from shutbox.display.staff_menu import ask_for_a_new_code, phone_items, staff_items, suggest_a_code
from shutbox.display.widgets import TileRow
from shutbox.games.game import Game, Organiser
from shutbox.rules.house import RulesError
from shutbox.settings import commands
from shutbox.settings.preferences import Equipment, Preferences

WALK_OFF_MS = 45_000
# These need the code whatever the preset, or anyone could get in first.
GUARD_THE_CODE = (commands.SetCode, commands.LockAlways, commands.OfferPairing, commands.Unpair)


class ShellConfig(Struct, frozen=True):
    idle: IdleTimes
    equipment: Equipment  # as the settings file has it
    rows: Sequence[TileRow]  # as they stand at the start


class Shell:
    """It is not on the stack, and hears every event before those who are. The first game is the default."""

    def __init__(
        self, games: Sequence[Game], organiser: Organiser, lock: Lock, config: ShellConfig, now: Millis
    ) -> None:
        self._organiser, self._in_file = organiser, config.equipment
        self._games = {game.id: game for game in games}
        self.titles = Translated({game.id: game.title for game in games})
        self.faults, self._lock = Faults(), lock
        self.serving: Serving | None = None
        self._idle, self._touched_at = config.idle, now
        self._rows = list(config.rows)
        self._last_touch = self._confirm_by = now
        self._unconfirmed: Requested | None = None

    @property
    def preferences(self) -> Preferences:
        return self._lock.preferences

    @property
    def game(self) -> Game:
        return self._games.get(self.preferences.game or "") or next(iter(self._games.values()))

    @property
    def equipment(self) -> Equipment:
        return self.preferences.in_force(self._in_file)

    def switched_on(self, buttons_down: frozenset[Button]) -> Effects:
        if buttons_down == set(Button) and self.preferences.code and self._lock.may_be_reset:
            yield from self._lock.reset()
        if self.game.in_play:
            yield Open(ResumeOffer(self.game))

    def handle(self, event: Event, top: Activity, now: Millis) -> Effects:
        self._keep_up(event, now)
        if top is self.game or top.gives_way:
            self._lock.opened = False
        match event:
            case Tick() if now >= self._idle_at:
                self._touched_at = NEVER
                yield from self.game.handle(LeftAlone(), now)
                yield from (Close(everything=True), Open(Idle(self.game, self._idle, now)))
            case Imported(fact):
                self._organiser.note(fact)
            case Requested(command) if (
                isinstance(top, Idle) and command != commands.SetDate()
            ):  # so that the panel shows what was asked for
                yield Close(everything=True)
            case _ if isinstance(event, DiceEvent):
                yield Close(everything=True)
            case Held(Button.BACK):
                yield from (Sound.CLICK, Close(everything=True))
                if top is self.game or top.gives_way:
                    yield Open(main_menu(self._items))

    def submit(self, command: Command, now: Millis) -> Effects:
        """Every command from the box itself passes through here, so this is the whole of the lock."""
        if self._needs_code(command):
            yield self._lock.ask(lambda: [command], gives_way=True)
        else:
            yield from self._obey(command, now)

    def request(self, request: Requested, top: Activity, now: Millis) -> Effects:
        """Obeys a command from the web, which has checked who asks, or first has it confirmed at the box."""
        try:
            self._check(request.command, top)
            if request.question and self._unconfirmed:
                raise UserError(
                    _("The box is waiting for the answer to another question. Try again in a minute.")
                )
        except (UserError, RulesError) as refusal:
            yield Reply(request, str(refusal))
            return
        if request.question and request.phone:
            self._unconfirmed, self._confirm_by, self._lock.opened = request, now + ANSWER_WITHIN_MS, False
            asking = Confirmation(request.phone.name, request.question, self._confirm)
            yield from (Close(everything=True), Open(asking), Sound.OOPS)
            return
        yield from [PhoneAsked(request.phone.name, request.change)] if request.phone else ()
        yield from self._obey(request.command, now, request.phone)
        if isinstance(top, ResumeOffer) and not self.game.in_play:
            yield Close(everything=True)
        yield Reply(request)

    def confirmed(self, top: Activity, now: Millis) -> Effects:
        request, self._unconfirmed = self._unconfirmed, None
        yield from self.request(replace(request, question=None), top, now) if request else ()

    def review_question(self, top: Activity, now: Millis) -> Effects:
        """Tells the phone when its question has been turned down, pushed aside by play, or left too long."""
        if self._unconfirmed and (now >= self._confirm_by or not isinstance(top, Confirmation | CodePad)):
            request, self._unconfirmed = self._unconfirmed, None
            yield from [Close(everything=True)] if now >= self._confirm_by else ()
            yield Reply(request, _("That was not confirmed on the box, so nothing was changed."))

    def review_faults(self, now: Millis) -> Effects:
        return self.faults.review([*self.game.faults, *self._lock.faults], now)

    def with_warning(self, view: View, top: Activity, now: Millis) -> View:
        if isinstance(view, DarkScreen):
            return view
        if self._shows_unlocked(view, top, now):
            view = WarningScreen(view, _("Unlocked: no code"))
        return self.faults.over(view, now)

    def deadline(self, shown: View, now: Millis) -> Millis:
        due = [self._idle_at, self._lock.deadline, self._confirm_by if self._unconfirmed else NEVER]
        if not isinstance(shown, DarkScreen):
            next_spell = now + SPELL_MS - (now - self._last_touch) % SPELL_MS
            due += [self.faults.next_change(now), next_spell if self.needs_a_code else NEVER]
        return min(due)

    @property
    def needs_a_code(self) -> bool:
        """Whether the box is meant to be locked, and has no code to lock it with."""
        return self._wants_the_lock and not self.preferences.code

    def public_state(self, top: Activity) -> dict[str, Any]:
        demo = top.demonstration.public_state() if isinstance(top, Idle) and top.demonstration else None
        idle = top.teasers if isinstance(top, Idle) else None
        shown = {"language": self.equipment.language, "teasers": idle, "unlocked": self.needs_a_code}
        faults = sorted(fault.part for fault in self.faults.current)
        return self.game.public_state() | {"game": self.game.id, "faults": faults, "demo": demo} | shown

    def snapshots(self) -> dict[str, Snapshot]:
        snapshots: list[Snapshot] = [self.preferences, *(game.snapshot() for game in self._games.values())]
        return {snapshot.name: snapshot for snapshot in snapshots}

    @property
    def _idle_at(self) -> Millis:
        return self._touched_at + min(
            self._idle.attract_after, WALK_OFF_MS if self.game.preset.walk_up else NEVER
        )

    @property
    def _wants_the_lock(self) -> bool:
        return self.preferences.always_locked or any(game.preset.locked for game in self._games.values())

    @property
    def _locked(self) -> bool:
        return self._wants_the_lock and bool(self.preferences.code)

    def _shows_unlocked(self, view: View, top: Activity, now: Millis) -> bool:
        """The banner covers the top line, so in play it waits for a pause."""
        spell = (now - self._last_touch) // SPELL_MS
        is_due = spell % 2 == 0 if view.id in ("start", "attract") else spell % 4 == 2
        return (
            self.needs_a_code and is_due and view.id != "demo" and (top is self.game or isinstance(top, Idle))
        )

    def _check(self, command: Command, top: Activity) -> None:
        """Raises an error that says why a phone's command cannot be obeyed."""
        if isinstance(command, commands.Pair):
            if not isinstance(top, Pairing):
                raise UserError(_("The box is not showing a code.") + " " + _(START_AGAIN))
            top.admit(command.code)
        elif isinstance(command, commands.SwitchGame | commands.Restore) or _equips(command, "dice"):
            if self.game.in_play:
                raise MatchInPlayError
        elif self._organiser.takes(command):
            self._organiser.check(command)
        elif not isinstance(command, commands.Command):
            self.game.check(command)

    def _confirm(self) -> list[Effect]:
        """A box with a code asks for that too, since whoever copied the pairing may be standing there."""
        return [self._lock.ask(lambda: [Confirmed()]) if self.preferences.code else Confirmed()]

    def _obey(self, command: Command, now: Millis, phone: Phone | None = None) -> Effects:
        preset = self.game.preset
        yield from self._carry_out(command, now, phone)
        if self.needs_a_code and self.game.preset != preset and not isinstance(command, commands.SwitchGame):
            yield Open(suggest_a_code(phone))

    def _carry_out(self, command: Command, now: Millis, phone: Phone | None) -> Effects:
        match command:
            case commands.SwitchGame() if self.game.in_play:
                pass
            case commands.SetCode(code, asked_by):
                yield from self._lock.set_code(code, asked_by)
            case commands.OfferCode():
                yield Open(ask_for_a_new_code(phone))
            case commands.OfferPairing():
                yield Open(offer_pairing(self.preferences, self.serving, now))
            case commands.ShutDown():
                yield from (Open(Pager([ShuttingDownScreen()])), PowerOff())
            case commands.Restart():
                yield Rebuild()
            case commands.Command():
                self._lock.preferences = commands.preferred(self.preferences, command, self._in_file)
            case _ if self._organiser.takes(command):
                yield from self._organiser.submit(command, now)
            case _:
                yield from self._organiser.follow(self.game.submit(command, now), now)

    def _keep_up(self, event: Event, now: Millis) -> None:
        match event:
            case Flipped(standing, row):
                self._rows[row - 1] = replace(self._rows[row - 1], standing=standing)
            case Serving():
                self.serving = event if event.address else None
            case Health():
                self.faults.note(event)
            case Tick():
                self._lock.pass_time(now)
        if isinstance(event, Flipped | Pressed | Held | DiceEvent | Requested):
            self._touched_at = self._last_touch = now
        if isinstance(event, Flipped | Health):  # the other games must still know how things stand
            for game in self._games.values():
                if game is not self.game:
                    game.handle_unseen(event, now)

    def _needs_code(self, command: Command) -> bool:
        if self._lock.opened or not self.preferences.code:
            return False
        if isinstance(command, GUARD_THE_CODE):
            return True
        harmless = isinstance(command, commands.Mute) or _equips(command, "size")
        return self._locked and not (harmless or self.game.is_open(command))

    def _items(self) -> Iterator[Item]:
        for item in self._all_items():
            if item.group == "results" and self.game.in_play:  # so that the first page holds everything
                item = replace(item, group="this-match")
            yield self._code_first(item) if item.leads_to and self._needs_code(item.leads_to) else item

    def _code_first(self, item: Item) -> Item:
        """Asking at once spares a walk through a list that would end in the question."""
        return replace(item, choose=lambda: [self._lock.ask(item.choose)])

    def _all_items(self) -> Iterator[Item]:
        if self.preferences.removed_code:
            yield Item("lock-reset", _("Lock reset"), lambda: [self._lock.ask_to_dismiss_notice()])
        if self.needs_a_code and not self.game.in_play:
            yield opens("set-code", _("Set a code"), ask_for_a_new_code)
        phones = submenu("phones", _("Phones and TV"), self._phone_items)
        yield from grouped(
            "staff",
            [
                *self.faults.items(),
                phones,
                *staff_items(lambda: self.preferences, self.equipment, self._locked),
            ],
        )
        yield from self.game.menu()
        if not self.game.in_play:
            yield from grouped(
                "setup", [choice("game", _("Game"), self.game.id, self.titles, commands.SwitchGame, True)]
            )
        if self.serving:
            yield from grouped(
                "results", [opens("scoreboard", _("Scoreboard"), partial(Pager, address_pages(self.serving)))]
            )
        test = opens("sensor-test", _("Sensor test"), partial(SensorTest, self._rows))
        yield from grouped(
            "staff", [test, confirm("shut-down", _("Shut down"), _("Shut the Pi down?"), commands.ShutDown())]
        )

    def _phone_items(self) -> Iterator[Item]:
        return phone_items(self.preferences, self.equipment.scoreboard, bool(self.serving))


def _equips(command: Command, part: str) -> bool:
    return isinstance(command, commands.Equip) and command.part == part
