"""The steps of the first start that learn the wiring: the display, the buttons, the tiles and the buzzer."""

from contextlib import closing, suppress
from itertools import count

from gpiozero import Factory, OutputDevice

from shutbox.app.dialog import BackError, Dialog
from shutbox.core.errors import UserError
from shutbox.core.events import NEVER, Button, Sound
from shutbox.core.language import N_, Translated, _
from shutbox.core.values import replace
from shutbox.display.first_start import AskingScreen, ButtonScreen, FrameScreen, StartingScreen
from shutbox.display.motions import motion_of
from shutbox.hardware.buzzer import Buzzer
from shutbox.hardware.discovery import kit, wiring
from shutbox.hardware.discovery.bench import Bench, Name
from shutbox.hardware.discovery.learning import OPEN_IT, Learner, Wire, called
from shutbox.hardware.discovery.probe import Probe, where
from shutbox.hardware.oled import Oled, UnknownOled, find_panel
from shutbox.hardware.pins import claiming
from shutbox.rules.house import ShutBy
from shutbox.settings.model import DisplaySettings, Settings

SHUT_BY: Translated[ShutBy] = Translated(
    {"down": N_("It lies down"), "up": N_("It stands up"), "slid": N_("It slides")}
)
RESET_MS = 10, 100


def find_the_display(bench: Bench, factory: Factory, display: DisplaySettings) -> Oled:
    """Resets a display that has a pin for that, and finds its address. The pin is only ever pulled down."""
    pin = display.reset_pin or kit.RESET_PIN
    if pin not in bench.pins_in_other_use():
        with suppress(UserError), claiming(pin), OutputDevice(pin, pin_factory=factory) as reset:
            bench.sleep(RESET_MS[0])
            reset.pin.input_with_pull("up")
            bench.sleep(RESET_MS[1])
    either = replace(display, driver="ssd1306")
    return find_panel(either, bench.open_bus, None, StartingScreen().frame().pixels, UnknownOled)


class WiringSteps:
    """Learns each part in turn. It is also the `Guide` that shows the learner's requests on the display."""

    def __init__(self, bench: Bench, factory: Factory, dialog: Dialog, settings: Settings) -> None:
        self._bench, self._factory, self._dialog, self._settings = bench, factory, dialog, settings
        self._shut_by, self._rows, self._remark, self._pose = settings.box.shut_by, 0, "", 0
        self.taken: set[object] = {*bench.pins_in_other_use(), settings.box.loom_pin}

    def ask(self, name: Name, down: bool) -> None:
        if isinstance(name, str):
            self._dialog.show(ButtonScreen(name, self._pose))
            return
        row, tile = name if isinstance(name, tuple) else (0, name)
        request = _("Shut tile {tile}").format(tile=tile) if down else OPEN_IT[self._shut_by]
        heading = _("Row {row}").format(row=row) if self._rows > 1 else ""
        self._dialog.show(AskingScreen(request, heading, self._remark if down else ""))

    def found(self, name: Name, wire: Wire) -> None:
        works = _("{name} works, on {input}.").format(name=called(name).capitalize(), input=where(wire.pin))
        self._remark = "" if isinstance(name, str) else works

    def retry(self, reason: str) -> None:
        self._remark = reason

    def buttons(self, tries: int | None) -> dict[Button, int] | None:
        """Returns each button's pin, or None if nobody has pressed one after so many tries."""
        pins: dict[Button, int] = {}
        with wiring.probing(self._bench, self._factory, self._settings) as probe:
            probe.while_still, learner = self._dialog.poll, Learner(self._bench, probe, self)
            for self._pose in count() if tries is None else range(tries):
                with suppress(UserError):
                    for button in (button for button in Button if button not in pins):
                        pins[button] = wiring.learn_button(learner, button)
                    self.taken |= {*pins.values()}
                    return pins
                self._dialog.poll()
                learner.at_rest = probe.levels()
        return None

    def display(self, found: DisplaySettings) -> DisplaySettings:
        """Finds the display's controller and which way up it is, and uses those from then on."""
        self._dialog.use(UnknownOled(found, self._bench.open_bus))
        while (button := self._dialog.press(FrameScreen())) == Button.BACK:
            found = replace(found, upside_down=not found.upside_down)
            self._dialog.use(UnknownOled(found, self._bench.open_bus))
        whole = "ssd1309" if self._settings.display.driver == "ssd1309" else "ssd1306"
        found = replace(found, driver=whole if button == Button.ROLL else "sh1106")  # type: ignore[arg-type]
        self._dialog.use(Oled(found, self._bench.open_bus))
        return found

    def tiles(self, buttons: dict[Button, int]) -> wiring.Sections:
        box, counts = self._settings.box, {tiles: str(tiles) for tiles in (9, 10, 12)}
        tiles = self._dialog.choose(_("Tiles in a row"), counts, box.tiles)
        self._shut_by = self._dialog.choose(_("When a tile is shut"), SHUT_BY, box.shut_by)
        with wiring.probing(self._bench, self._factory, self._settings, buttons.values()) as probe:
            self._rows = len(probe.expanders)
            sections = self._kit(probe, tiles) if self._is_the_kit(probe) else self._by_hand(probe, tiles)
        sections["box"]["shut_by"] = self._shut_by
        pins = sections["box"]["tile_pins"] or ()
        self.taken = {*self._bench.pins_in_other_use(), box.loom_pin, *buttons.values(), *pins}
        self.taken.add(sections["expanders"]["interrupt_pin"])
        return sections

    def buzzer(self) -> int:
        """Plays two notes on the usual pin, or on one that is named. Trying pins blindly could short one."""
        free = [
            pin for pin in (self._settings.buzzer.pin, *reversed(wiring.USABLE_PINS)) if pin not in self.taken
        ]
        pin, answers = (
            free[0],
            {"yes": _("Yes"), "none": _("There is no buzzer"), "other": _("Try another pin")},
        )
        while True:
            with closing(Buzzer(pin, self._factory)) as buzzer:
                buzzer.play(Sound.LEGAL)
                while (due := buzzer.step(now := self._bench.now())) != NEVER:
                    self._bench.sleep(due - now)
            if self._dialog.choose(_("Did it beep?"), answers) != "other":
                self.taken.add(pin)
                return pin
            pin = self._dialog.choose(
                _("The buzzer's pin"), {each: where(each) for each in sorted({*free})}, pin
            )

    def _is_the_kit(self, probe: Probe) -> bool:
        kinds = {True: _("The kit's strips"), False: _("Wired by hand")}
        if kit.is_recognised(probe.bus, probe.expanders):
            return True
        return bool(probe.expanders) and self._dialog.choose(_("The sensors"), kinds)

    def _kit(self, probe: Probe, tiles: int) -> wiring.Sections:
        while True:
            self._ask_for_open_tiles()
            try:
                return kit.tile_settings(probe.bus, probe.expanders, tiles)
            except UserError as error:
                self._dialog.tell(_("Check the tiles"), str(error))

    def _by_hand(self, probe: Probe, tiles: int) -> wiring.Sections:
        def leave_on_back() -> None:
            if self._dialog.poll() == Button.BACK:
                raise BackError

        def learn_until_it_works(name: Name) -> None:
            while name not in learner.wires:
                try:
                    learner.learn(name)
                except UserError as error:
                    self._dialog.tell(_("Check the tiles"), str(error))
                    self._ask_for_open_tiles()
                    learner.at_rest = probe.levels()

        self._ask_for_open_tiles()
        probe.while_still, learner, self._remark = leave_on_back, Learner(self._bench, probe, self), ""
        sections = wiring.learn_tiles(learner, tiles, learn_until_it_works)
        sections["box"]["settle_ms"] = wiring.settle_ms(learner.wires.values())
        return sections

    def _ask_for_open_tiles(self) -> None:
        order = _("Row 1 is nearest to you. Go clockwise from there.") if self._rows > 1 else ""
        self._dialog.tell(_("Tiles"), f"{motion_of(self._shut_by).reset_all}. {order}")
