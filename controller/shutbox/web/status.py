"""What the game's thread tells the web server's thread."""

from msgspec import Struct

from shutbox.core.dates import Calendar
from shutbox.core.events import Health
from shutbox.games.shut.play.state import State
from shutbox.league.state import League
from shutbox.rules.seats import Player
from shutbox.settings.preferences import Equipment, Preferences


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

    @property
    def in_play(self) -> bool:
        return self.game in self.games_in_play
