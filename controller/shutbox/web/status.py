"""What the game's thread tells the web server's thread."""

from msgspec import Struct

from shutbox.core.dates import Calendar
from shutbox.core.events import DiceRead, Health
from shutbox.core.system import SystemState, Wifi
from shutbox.games.summary import GameSummary, LeagueSummary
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
    games: dict[str, GameSummary]  # The keys are the games' ids.
    league_game: LeagueSummary  # It has the chips and the leaderboard, whichever game is chosen.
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
    def chosen_game(self) -> GameSummary:
        """The summary of the game that is chosen."""
        return self.games[self.game]

    @property
    def in_play(self) -> bool:
        """Whether the chosen game has a match in play."""
        return self.game in self.games_in_play

    @property
    def wifi(self) -> Wifi | None:
        """The state of the Wi-Fi, if the system helper has reported one."""
        return self.system.wifi if self.system else None

    @property
    def details(self) -> BoxDetails:
        """What a backup holds besides the records."""
        settings = self.installation.settings_text
        if self.installation.awaits_a_backup:
            settings = None
        name = self.system.name if self.system else ""
        country = self.wifi.country if self.wifi else ""
        return BoxDetails(settings, name, country)
