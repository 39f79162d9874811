"""What the game's thread tells the web server's thread."""

from msgspec import Struct

from shutbox.core.dates import Calendar
from shutbox.core.events import DiceRead, Health
from shutbox.core.system import SystemState, Wifi
from shutbox.games.shut.play.state import State
from shutbox.league.state import League
from shutbox.rules.seats import Player
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Equipment, Preferences
from shutbox.storage.box_details import BoxDetails
from shutbox.system.installation import Installation


class Status(Struct, frozen=True):
    """The box at one moment. It is replaced whole, and only once what it shows has been saved."""

    game: str  # the id of the one that is chosen
    titles: dict[str, str]  # of each game, by id, in English
    seated: tuple[Player, ...]
    games_in_play: list[str]
    match_token: str
    shut: State
    league: League
    preferences: Preferences
    equipment: Equipment
    lacks_a_code: bool
    faults: tuple[Health, ...]
    calendar: Calendar
    system: SystemState | None
    installation: Installation
    settings: Settings  # that are in force
    in_file: Settings
    trial_throws: tuple[DiceRead, ...] | None  # It is None unless the camera is being tried.

    @property
    def in_play(self) -> bool:
        return self.game in self.games_in_play

    @property
    def wifi(self) -> Wifi | None:
        return self.system.wifi if self.system else None

    @property
    def details(self) -> BoxDetails:
        settings = None if self.installation.awaits_a_backup else self.installation.settings_text
        return BoxDetails(
            settings, self.system.name if self.system else "", self.wifi.country if self.wifi else ""
        )
