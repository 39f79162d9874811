"""Builds a box from its parts, which may be real or stand-ins."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gpiozero import Factory
from msgspec import Struct
from msgspec.structs import asdict

from shutbox.app.box import Box, Ports
from shutbox.app.dispatcher import Dispatcher
from shutbox.app.equipment import equipment_in, reaching
from shutbox.app.idle import IdleTimes
from shutbox.app.leftovers import find_leftovers
from shutbox.app.lock import Lock
from shutbox.app.shell import Shell
from shutbox.app.system_jobs import SystemJobs
from shutbox.app.system_watch import SystemWatch
from shutbox.core.batches import Snapshot
from shutbox.core.commands import Command
from shutbox.core.driver import Driver, Report, Wakeup
from shutbox.core.events import Button, Event, Flipped, Millis
from shutbox.core.facts.common import Fact
from shutbox.core.facts.shut import Thrower
from shutbox.core.ids import new_id
from shutbox.core.values import replace
from shutbox.display.activity import Rebuild
from shutbox.display.widgets import TileRow
from shutbox.games.liars.game import LiarsDice
from shutbox.games.liars.play.state import LiarsOptions
from shutbox.games.liars.snapshot import LiarsSnapshot
from shutbox.games.shut.game import ShutTheBox
from shutbox.games.shut.play.setup import Setup
from shutbox.games.shut.play.state import Config
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.hardware import dice
from shutbox.hardware.buzzer import Buzzer
from shutbox.hardware.oled import Oled, OpenBus, open_i2c
from shutbox.hardware.panel import Panel
from shutbox.hardware.pins import Pins
from shutbox.hardware.sensing.input_decoder import InputDecoder
from shutbox.hardware.sensing.reading import Reading
from shutbox.hardware.tile_inputs import HeaderRow, TileInputs
from shutbox.league.organiser import Organiser
from shutbox.league.state import League
from shutbox.rules.house import Roll, Rows
from shutbox.rules.presets import PRESETS
from shutbox.rules.seats import names_for, seats_for
from shutbox.settings.model import CameraSettings, Settings, WebSettings
from shutbox.settings.preferences import Preferences
from shutbox.storage.backups import Backups
from shutbox.storage.folder import Folder
from shutbox.storage.store import Store
from shutbox.system.installation import Installation
from shutbox.web.flip_timing import FlipTiming
from shutbox.web.scoreboard import Routes, Scoreboard, Site
from shutbox.web.status import Status

if TYPE_CHECKING:
    from shutbox.app.outputs import Outputs
    from shutbox.hardware.dice_reader import Referee
    from shutbox.hardware.tray import OpenPort
    from shutbox.integrations.wled_link import Strip

D = TypeVar("D", bound=Driver)
S = TypeVar("S", bound=Snapshot)

THROWERS: dict[str, Thrower] = {"button": "box", "keyed": "keys"}  # any other source is a reader


class Hardware(Struct, frozen=True):
    """The hardware access that a simulator replaces, beneath the real libraries."""

    pin_factory: Factory
    open_bus: OpenBus = open_i2c
    throw: Callable[[int], Roll] = dice.throw
    camera: "Callable[[CameraSettings, Report, Referee], Driver] | None" = None
    records: Path | None = None
    power_off: Callable[[], object] = lambda: None
    open_smbus: Callable[[int], Any] | None = None
    scoreboard: Callable[[WebSettings, Report, Site], Scoreboard] | None = Scoreboard
    open_port: "OpenPort | None" = None
    installation: Installation = Installation()
    remembered: Mapping[str, Snapshot] = {}  # stands in for the records, when a box without any is rebuilt
    league: League | None = None  # likewise
    lights: "Strip | None" = None  # stands in for WLED, unless the settings name one
    on_events: Callable[[list[dict[str, Any]]], object] | None = None


class Machine:
    """A box with its drivers. `step` never blocks; the `drivers` may, and are stepped by whoever runs it."""

    def __init__(self, settings: Settings, hardware: Hardware, now: Millis) -> None:
        self.inbox: deque[Event] = deque()
        self.drivers: list[Driver] = []
        self.rebuild: Rebuild | None = None  # once the box has asked for that
        self.outputs: Outputs | None = None  # once something may be listening
        self._hardware = hardware
        self.wakeup = Wakeup()  # for a driver whose news cannot wait for the next poll
        self._parts = ExitStack()
        with ExitStack() as on_failure:  # so that the next try finds the pins and the records free
            on_failure.callback(self.close)
            self._build(settings, hardware, now)
            on_failure.pop_all()

    def _build(self, settings: Settings, hardware: Hardware, now: Millis) -> None:
        # The records come first: if another box has them, it has the pins too.
        self.store = (
            self.fit(Store(Folder(hardware.records), self.inbox.append)) if hardware.records else None
        )
        if self.store:
            self.fit(Backups(self.store, self.inbox.append))
        preferences, self._in_file = self._recall(Preferences) or Preferences(), settings
        preferences = replace(preferences, box_id=preferences.box_id or new_id())
        if hardware.installation.is_newly_set_up:
            kept = {
                part: each for part, each in preferences.overrides.items() if part not in ("dice", "language")
            }
            preferences = replace(preferences, overrides=kept)
        source = preferences.in_force(equipment_in(settings)).dice
        settings = preferences.applied_to(replace(settings, dice=replace(settings.dice, source=source)))
        self.settings = settings
        tiles = self._parts.enter_context(closing(_tile_inputs(settings, hardware, self.wakeup.ring, now)))
        for driver in tiles.drivers:
            self.fit(driver)
        wiring = {button: (getattr(settings.buttons, button), False) for button in Button}
        buttons = self._parts.enter_context(closing(Pins(wiring, hardware.pin_factory)))

        def read(now: Millis) -> Reading:
            return Reading(tiles.read(now), buttons.active())

        self._buzzer = self._parts.enter_context(closing(Buzzer(settings.buzzer.pin, hardware.pin_factory)))
        oled = Oled(settings.display, hardware.open_bus, hardware.pin_factory)
        self._panel = panel = self.fit(Panel(oled, self.inbox.append))
        self._fit_the_options(settings, hardware)

        self._flip_timing = FlipTiming(settings.box.tiles)
        inputs = InputDecoder(
            settings.house_rules.all_tiles, tiles.sources, read(now), settings.box.settle_ms
        )
        self.shut_the_box = self._shut_the_box(settings, inputs.standing, now)
        save, play = self.store.post if self.store else None, self._buzzer.play
        ports = Ports(
            read,
            self.inbox,
            panel.show,
            play,
            hardware.throw,
            save,
            hardware.power_off,
            self._rebuild,
            self._fit_the_system(hardware.installation),
            self._publish,
        )
        self.box = Box(self._shell(settings, preferences, inputs.standing, now), inputs, ports, now)
        self._parts.callback(self.box.close)
        self._preferences, self._scoreboard = preferences, None
        self._fit_the_listeners(settings, hardware)
        self._publish([])
        if hardware.scoreboard:
            self._scoreboard = self.fit(
                hardware.scoreboard(self._web, self.inbox.append, Site(self.news, self._api))
            )

    def step(self, now: Millis) -> Millis:
        return min(self.box.step(now), self._buzzer.step(now))

    def _publish(self, happened: list[Flipped | Fact]) -> None:
        shell, dispatcher = self.box.shell, self.box.shell.dispatcher
        if self.outputs:
            self.outputs.publish(happened)
        elif shell.equipment.scoreboard != "off":
            self._begin_the_events()
        self.status = Status(
            game=shell.game.id,
            titles={game.id: game.title for game in dispatcher.games},
            seated=shell.game.players,
            games_in_play=[game.id for game in dispatcher.games if game.in_play],
            match_token=dispatcher.match_token,
            shut=self.shut_the_box.state,
            league=dispatcher.organiser.league,
            preferences=shell.preferences,
            equipment=shell.equipment,
            lacks_a_code=dispatcher.lock.lacks_a_code,
            faults=shell.faults.current,
            calendar=dispatcher.calendar,
            system=dispatcher.system,
            installation=self._hardware.installation,
            settings=self.settings,
            in_file=self._in_file,
            trial_throws=self.box.trial_throws,
        )
        if self._scoreboard and self._preferences is not shell.preferences:
            self._preferences = shell.preferences
            self._scoreboard.switch(self._web)

    def news(self) -> dict[str, Any]:
        """Returns the state for the web pages. It only reads, so any thread may call it."""
        return {
            "state": self.box.public_state,
            "workings": self._flip_timing.of(self.box.inputs, self._panel.drawn_at),
        }

    def close(self) -> None:
        self._parts.close()

    def _fit_the_options(self, settings: Settings, hardware: Hardware) -> None:
        """Adds any dice reader. Each is imported only if needed, since imports slow a Pi's start."""
        if settings.dice.source in THROWERS:
            return
        from shutbox.hardware.dice_reader import Referee

        referee = Referee(
            lambda: self.shut_the_box.state.dice_allowed,
            lambda: self.shut_the_box.state.rows,
            lambda: self.status.trial_throws is not None,
        )
        if settings.dice.source == "serial":
            from shutbox.hardware.tray import Tray, open_serial_port

            open_port = hardware.open_port or open_serial_port
            self.fit(Tray(settings.dice, self.inbox.append, referee, open_port))
        elif settings.dice.source == "camera":
            from shutbox.hardware.camera import Camera

            self.fit((hardware.camera or Camera)(settings.camera, self.inbox.append, referee))
        else:
            from shutbox.integrations.plugins import PluginReader

            self.fit(PluginReader(settings.plugins.enabled, self.inbox.append, referee))

    def _fit_the_listeners(self, settings: Settings, hardware: Hardware) -> None:
        leftovers = find_leftovers(hardware.records, self._in_file, self._preferences, hardware.installation)
        if (
            leftovers.exist
            or settings.mqtt.url
            or settings.wled.url
            or settings.plugins.enabled
            or hardware.on_events
            or hardware.lights
        ):
            outputs = self._begin_the_events()
            outputs.stream.subscribers += filter(None, [hardware.on_events])
            for driver in outputs.connect(settings, hardware.lights, leftovers, self.inbox.append):
                self.fit(driver)

    def _begin_the_events(self) -> "Outputs":
        from shutbox.app.outputs import Outputs

        self.outputs = Outputs(self.box.shell, self.box.inputs.standing)
        return self.outputs

    @property
    def _web(self) -> WebSettings:
        return reaching(self._in_file.web, self.box.shell.equipment.scoreboard)

    def _api(self) -> Routes:
        from shutbox.web.context import RequestContext
        from shutbox.web.routes import Api

        names = self._in_file.web.host, *self._in_file.web.names
        assert self.outputs
        context = RequestContext(lambda: self.status, self.store, self.inbox.append, self.drivers)
        return Api(context, names, self.outputs.stream)

    def _fit_the_system(self, installation: Installation) -> Callable[[Command], object]:
        """Adds the drivers that talk to the system, and returns the function that gives them a job."""
        if not (helper := installation.helper):
            return lambda job: None
        self.fit(SystemWatch(helper, installation.root, self.inbox.append))
        return self.fit(SystemJobs(helper, self.store, lambda: self.status, self.inbox.append)).post

    def _rebuild(self, how: Rebuild) -> None:
        self.rebuild = how

    def _is_large(self) -> bool:
        return self.box.shell.equipment.size == "large"

    def _roster(self) -> list[str]:
        return [player.name for player in self.box.shell.dispatcher.organiser.league.roster.recent_first]

    def _shell(self, settings: Settings, preferences: Preferences, sensed: Rows, now: Millis) -> Shell:
        games = sorted(
            [self.shut_the_box, self._liars_dice(settings)], key=lambda game: game.id != settings.box.game
        )
        idle = IdleTimes(
            settings.display.idle_s * 1000, settings.display.dark_s * 1000, settings.display.walk_off_s * 1000
        )
        lock = Lock(preferences, games, settings.lock.button_reset, now)
        rows = [TileRow(settings.box.tiles, standing, shut_by=settings.box.shut_by) for standing in sensed]
        league = self.store.league_at_start if self.store else self._hardware.league or League()
        organiser = Organiser(league, self.shut_the_box, games, new_id)
        in_file, has_plugins = equipment_in(self._in_file), bool(settings.plugins.enabled)
        return Shell(Dispatcher(games, organiser, lock, in_file, new_id, has_plugins), idle, rows, now)

    def _shut_the_box(self, settings: Settings, sensed: Rows, now: Millis) -> ShutTheBox:
        setup = Setup(
            settings.house_rules, settings.terms, PRESETS[settings.rules.preset], settings.coach.enabled
        )
        dice = settings.dice
        config = Config(
            setup,
            THROWERS.get(dice.source, "reader"),
            dice.corrections,
            dice.stray_dice,
            settings.box.shut_by,
        )
        return ShutTheBox(config, self._recall(ShutSnapshot), sensed, now, self._roster, self._is_large)

    def _liars_dice(self, settings: Settings) -> LiarsDice:
        names = names_for(max(2, len(settings.match.players)), settings.match.players)
        return LiarsDice(
            LiarsOptions(seats_for(names), **asdict(settings.liars)),
            self._recall(LiarsSnapshot),
            self._roster,
        )

    def fit(self, driver: D) -> D:
        self.drivers.append(driver)
        return self._parts.enter_context(closing(driver))

    def _recall(self, kind: type[S]) -> S | None:
        remembered = self._hardware.remembered.get(kind.name)
        return self.store.recall(kind) if self.store else remembered if isinstance(remembered, kind) else None


def _tile_inputs(
    settings: Settings, hardware: Hardware, changed: Callable[[], None], now: Millis
) -> TileInputs:
    if not settings.uses_expanders:
        return HeaderRow(settings.box, hardware.pin_factory)
    from shutbox.hardware.expanders import ExpanderRows
    from shutbox.hardware.tca9555 import open_smbus

    return ExpanderRows(settings, hardware.pin_factory, hardware.open_smbus or open_smbus, changed, now)
