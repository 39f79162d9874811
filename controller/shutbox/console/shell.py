"""Looks after the box while a game looks after the rules: the menu, the lock, the idle screen and faults."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from shutbox.common.errors import MatchInPlayError, UserError
from shutbox.common.language import Translated, _
from shutbox.common.values import replace
from shutbox.console import commands
from shutbox.console.activity import Activity, Close, Effects, Open, PowerOff, Rebuild, View
from shutbox.console.address import address_pages
from shutbox.console.faults import Faults
from shutbox.console.game import Game, Organiser
from shutbox.console.idle import DarkScreen, Idle, IdleTimes
from shutbox.console.lock import Lock
from shutbox.console.main_menu import main_menu
from shutbox.console.menu import Item, Pager, choice, confirm, grouped, opens, submenu
from shutbox.console.pairing import START_AGAIN, Pairing, offer_pairing
from shutbox.console.preferences import Equipment, Preferences
from shutbox.console.resume import ResumeOffer
from shutbox.console.sensor_test import SensorTest
from shutbox.console.shutting_down import ShuttingDownScreen
from shutbox.console.staff_menu import phone_items, staff_items
from shutbox.facts.common import CodeSet
from shutbox.messages.batches import Snapshot
from shutbox.messages.commands import Command
from shutbox.messages.events import (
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
    Pressed,
    Requested,
    Serving,
    Sound,
    Tick,
)
from shutbox.screen.widgets import TileRow

WALK_OFF_MS = 45_000
# Whatever the preset, or anyone could get in first. A paired phone can change the code.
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
            case Requested() if isinstance(top, Idle):  # so that the panel shows what was asked for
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

    def request(self, command: Command, top: Activity, now: Millis) -> Effects:
        """From the web, which has checked who asks. If it cannot be obeyed, an error says why."""
        if isinstance(command, commands.Pair):
            if not isinstance(top, Pairing):
                raise UserError(_("The box is not showing a code.") + " " + _(START_AGAIN))
            top.admit(command.code)
        elif self.game.in_play and (isinstance(command, commands.SwitchGame) or _equips(command, "dice")):
            raise MatchInPlayError
        elif not (isinstance(command, commands.Command) or self._organiser.takes(command)):
            self.game.check(command)
        yield from self._obey(command, now)
        self._lock.opened &= not isinstance(command, commands.SetCode)  # not for whoever is at the box
        if isinstance(top, ResumeOffer) and not self.game.in_play:
            yield Close(everything=True)

    def review_faults(self, now: Millis) -> Effects:
        return self.faults.review([*self.game.faults, *self._lock.faults], now)

    def with_warning(self, view: View, now: Millis) -> View:
        return view if isinstance(view, DarkScreen) else self.faults.over(view, now)

    def deadline(self, shown: View, now: Millis) -> Millis:
        return min(
            self._idle_at,
            self._lock.deadline,
            NEVER if isinstance(shown, DarkScreen) else self.faults.next_change(now),
        )

    def public_state(self, top: Activity) -> dict[str, Any]:
        demo = top.demonstration.public_state() if isinstance(top, Idle) and top.demonstration else None
        idle = top.teasers if isinstance(top, Idle) else None
        shown = {"language": self.equipment.language, "teasers": idle}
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
    def _locked(self) -> bool:
        wanted = self.preferences.always_locked or any(game.preset.locked for game in self._games.values())
        return wanted and bool(self.preferences.code)

    def _obey(self, command: Command, now: Millis) -> Effects:
        match command:
            case commands.SwitchGame() if self.game.in_play:
                pass
            case commands.SetCode(code):
                self._lock.preferences = replace(self.preferences, code=code)
                self._lock.opened = True  # whoever set it knows it
                yield CodeSet(removed=not code)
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
            self._touched_at = now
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
