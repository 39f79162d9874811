"""What the game's thread tells the web server's thread."""

from msgspec import Struct

from shutbox.core.dates import Calendar
from shutbox.core.events import DiceRead, Health
from shutbox.core.system import SystemState, Wifi
from shutbox.games.shut.play.state import State
from shutbox.league.state import League
from shutbox.rules.seats import Player
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Preferences
from shutbox.storage.box_details import BoxDetails
from shutbox.system.installation import Installation


class Status(Struct, frozen=True):
    """The box at one moment. It is replaced whole, and only once what it shows has been saved."""

    seated: tuple[Player, ...]
    games_in_play: list[str]
    match_token: str
    shut: State
    league: League
    preferences: Preferences
    lacks_a_code: bool
    faults: tuple[Health, ...]
    calendar: Calendar
    system: SystemState | None
    installation: Installation
    settings: Settings  # These are the ones in force.
    trial_throws: tuple[DiceRead, ...] | None  # It is None unless the camera is being tried.

    @property
    def game(self) -> str:
        """The id of the game that is chosen."""
        return self.settings.box.game

    @property
    def in_play(self) -> bool:
        return self.game in self.games_in_play

    @property
    def wifi(self) -> Wifi | None:
        return self.system.wifi if self.system else None

    @property
    def details(self) -> BoxDetails:
        """What a backup holds besides the records."""
        return BoxDetails(
            settings=None if self.installation.awaits_a_backup else self.installation.settings_text,
            name=self.system.name if self.system else "",
            country=self.wifi.country if self.wifi else "",
        )
