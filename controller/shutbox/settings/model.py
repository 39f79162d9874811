"""Every setting, with its default. A range beside a type is the range of values that it may take."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct, field

from shutbox.core.language import Language
from shutbox.rules.formats import FORMATS
from shutbox.rules.house import BoxSize, Moves, OneDie, Rules, Scoring, ShutBy, StrayDie
from shutbox.rules.match import FormatId, Terms
from shutbox.rules.presets import PresetId
from shutbox.rules.seats import MAX_ROWS, Player, Seat, Skill, seats_for
from shutbox.settings.connections import MqttSettings, PluginsSettings, WledSettings
from shutbox.settings.conventions import cure_for_address, cure_for_expander, cure_for_pin

Pin = Annotated[int, range(28), cure_for_pin]
TileNumbers = tuple[Annotated[int, range(1, 13)], ...]
Level = Literal["low", "high"]
DiceSource = Literal["button", "keyed", "serial", "camera", "plugin"]

# Free of I2C, SPI and the UART.
TILE_PINS = (4, 5, 6, 12, 13, 16, 17, 18, 19, 20, 21, 22)
EXPANDER_ADDRESSES = range(0x20, 0x28)


class BoxSettings(Struct, frozen=True):
    """The [box] section: the tiles, their wiring, the game and the language."""

    tiles: BoxSize = 9
    tile_pins: tuple[Pin, ...] | None = None
    shut_level: Level | tuple[Level, ...] = "low"
    settle_ms: Annotated[int, range(501)] = 15
    game: Literal["shut", "liars"] = "shut"
    loom_pin: Pin | None = None
    rows: Annotated[int, range(1, MAX_ROWS + 1)] = 1
    shut_by: ShutBy = "down"
    language: Language = "en"
    first_start: bool = False

    @property
    def pins(self) -> tuple[int, ...]:
        return (self.tile_pins or TILE_PINS)[: self.tiles]

    @property
    def wiring(self) -> dict[int, tuple[int, bool]]:
        """Each tile's pin, and whether that is high when the tile is shut."""
        return _wiring(self.pins, self.shut_level)


class ExpandersSettings(Struct, frozen=True):
    """The [expanders] section. Its lists have an entry for each row."""

    addresses: tuple[Annotated[int, EXPANDER_ADDRESSES, cure_for_expander], ...] | None = None
    inputs: tuple[tuple[Annotated[int, range(16)], ...], ...] | None = None
    shut_levels: tuple[Level | tuple[Level, ...], ...] | None = None
    interrupt_pin: Pin | None = None
    bus: Annotated[int, range(32)] = 1


class ButtonsSettings(Struct, frozen=True):
    """The [buttons] section: each button's pin."""

    roll: Pin = 23
    next: Pin = 24
    back: Pin = 25


class BuzzerSettings(Struct, frozen=True):
    """The [buzzer] section."""

    pin: Pin = 26


class DisplaySettings(Struct, frozen=True):
    """The [display] section."""

    driver: Literal["ssd1306", "sh1106", "ssd1309"] = "ssd1306"
    bus: Annotated[int, range(32)] = 1
    address: Annotated[int, range(0x08, 0x78), cure_for_address] = 0x3C
    reset_pin: Pin | None = None
    upside_down: bool = False
    large: bool = False
    idle_s: Annotated[int, range(5, 3601)] = 180
    dark_s: Annotated[int, range(5, 86401)] = 600
    walk_off_s: Annotated[int, range(20, 3601)] = 90


class DiceSettings(Struct, frozen=True):
    """The [dice] section: where rolls come from."""

    source: DiceSource = "button"
    port: str | None = None
    baud: Literal[9600, 19200, 38400, 57600, 115200] = 115200
    corrections: bool = True
    stray_dice: bool = True


class CameraSettings(Struct, frozen=True):
    """The [camera] section."""

    device: str = "auto"
    area: tuple[Annotated[int, range(101)], ...] = (0, 0, 100, 100)
    keep_unsure: str | None = None


class RulesSettings(Struct, frozen=True):
    """The [rules] section: the preset and the house rules."""

    preset: PresetId = "classic"
    moves: Moves = "any"
    one_die: OneDie = "choice"
    scoring: Scoring = "golf"
    stray_die: StrayDie = "reroll"
    start_shut: TileNumbers = ()


class MatchSettings(Struct, frozen=True):
    """The [match] section: the players, the format and the stakes."""

    format: FormatId = "single"
    players: tuple[str, ...] = ("Player 1",)
    rounds: Annotated[int, range(1, 100)] = 5
    limit: Annotated[int, range(1, 10**16)] | None = None
    ante: Annotated[int, range(1000)] = 0
    handicaps: dict[str, TileNumbers] | None = None
    opponent: Skill = "off"


class CoachSettings(Struct, frozen=True):
    """The [coach] section."""

    enabled: bool = True


class LockSettings(Struct, frozen=True):
    """The [lock] section."""

    button_reset: bool = True


class LiarsSettings(Struct, frozen=True):
    """The [liars] section."""

    dice: Annotated[int, range(1, 7)] = 5
    wild_ones: bool = False
    spot_on: bool = False
    aloud: bool = False
    odds: bool = True


class WebSettings(Struct, frozen=True):
    """The [web] section."""

    enabled: bool = False
    host: str = "127.0.0.1"
    port: Annotated[int, range(65536)] = 8080
    names: tuple[str, ...] = ()


class RecordsSettings(Struct, frozen=True):
    """The [records] section."""

    directory: str | None = None


class Settings(Struct, frozen=True):
    """The whole settings file."""

    box: BoxSettings = field(default_factory=BoxSettings)
    expanders: ExpandersSettings = field(default_factory=ExpandersSettings)
    buttons: ButtonsSettings = field(default_factory=ButtonsSettings)
    buzzer: BuzzerSettings = field(default_factory=BuzzerSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    dice: DiceSettings = field(default_factory=DiceSettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    rules: RulesSettings = field(default_factory=RulesSettings)
    match: MatchSettings = field(default_factory=MatchSettings)
    coach: CoachSettings = field(default_factory=CoachSettings)
    lock: LockSettings = field(default_factory=LockSettings)
    liars: LiarsSettings = field(default_factory=LiarsSettings)
    web: WebSettings = field(default_factory=WebSettings)
    records: RecordsSettings = field(default_factory=RecordsSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    wled: WledSettings = field(default_factory=WledSettings)
    plugins: PluginsSettings = field(default_factory=PluginsSettings)

    @property
    def house_rules(self) -> Rules:
        rules = self.rules
        return Rules(
            self.box.tiles, rules.moves, rules.one_die, rules.scoring, rules.stray_die, rules.start_shut
        )

    @property
    def terms(self) -> Terms:
        match, rows = self.match, self.box.rows
        handicaps = (match.handicaps or {}).items()
        known = [Seat(Player.named(name), start_shut=tuple(sorted({*tiles}))) for name, tiles in handicaps]
        seats = seats_for(match.players, rows, known)
        return Terms(
            FORMATS[match.format], seats, match.rounds, match.limit, match.ante, rows, match.opponent
        )

    @property
    def uses_expanders(self) -> bool:
        return self.box.rows > 1 or self.expanders.addresses is not None

    @property
    def expander_wiring(self) -> dict[int, dict[int, tuple[int, bool]]]:
        """For each expander's address, in row order: each tile's input, and whether it is high when shut."""
        rows, them = self.box.rows, self.expanders
        inputs = them.inputs or [range(self.box.tiles)] * rows
        levels = them.shut_levels or [self.box.shut_level] * rows
        addresses = them.addresses or EXPANDER_ADDRESSES[:rows]
        return dict(zip(addresses, map(_wiring, inputs, levels), strict=True)) if self.uses_expanders else {}


def _wiring(inputs: Sequence[int], level: Level | tuple[Level, ...]) -> dict[int, tuple[int, bool]]:
    levels = (level,) * len(inputs) if isinstance(level, str) else level
    return {tile: (each, levels[tile - 1] == "high") for tile, each in enumerate(inputs, 1)}
