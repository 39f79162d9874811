"""The one way in which a command changes the box, whether it comes from a button, a sensor or a phone."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from shutbox.app.lock import Lock
from shutbox.core.commands import Command
from shutbox.core.dates import Calendar
from shutbox.core.errors import MatchInPlayError, NotSavingError, OutOfDateError, UserError
from shutbox.core.events import Millis, Phone, Serving
from shutbox.core.facts.common import MatchBegun
from shutbox.core.language import _
from shutbox.core.system import SystemState, Wifi
from shutbox.core.values import replace
from shutbox.display.activity import Close, Effects, Open, PowerOff, Rebuild, Work
from shutbox.display.camera_trial import CameraTrial
from shutbox.display.jobs import waiting_for
from shutbox.display.menu import Pager
from shutbox.display.pairing import offer_pairing
from shutbox.display.shutting_down import ShuttingDownScreen
from shutbox.display.staff_menu import ask_for_a_new_code, suggest_a_code
from shutbox.display.wifi import WifiPages
from shutbox.games.game import Game
from shutbox.league.commands import LeagueCommand
from shutbox.league.organiser import Organiser
from shutbox.rules.house import RulesError
from shutbox.settings import commands
from shutbox.settings.preferences import Equipment
from shutbox.vision import require_opencv


class Refusal(Struct, frozen=True):
    """The reason why a command has changed nothing."""

    reason: str


class Dispatcher:
    """Routes each command to the game, the league or the box's preferences. The first game is the default."""

    def __init__(
        self,
        games: Sequence[Game],
        organiser: Organiser,
        lock: Lock,
        in_file: Equipment,
        new_id: Callable[[], str],
        has_plugins: bool = False,
    ) -> None:
        self.has_plugins = has_plugins
        self.games, self.organiser, self.lock = games, organiser, lock
        self._in_file, self._new_id = in_file, new_id
        self.calendar = Calendar(zone=lock.preferences.time_zone)
        self.match_token = new_id()  # it changes with each match
        self.serving: Serving | None = None
        self.system: SystemState | None = None
        self.holds_unsaved_play = False

    @property
    def wifi(self) -> Wifi | None:
        return self.system.wifi if self.system else None

    @property
    def is_updating(self) -> bool:
        return bool(self.system and self.system.is_updating)

    @property
    def game(self) -> Game:
        chosen = self.lock.preferences.game
        return next((game for game in self.games if game.id == chosen), self.games[0])

    @property
    def equipment(self) -> Equipment:
        return self.lock.preferences.in_force(self._in_file)

    def dispatch(self, command: Command, now: Millis, phone: Phone | None = None) -> Effects | Refusal:
        """Returns the facts and other effects of a command. Nothing changes until they are iterated."""
        game = self.game
        try:
            match command:
                case commands.EndMatch(token):
                    if token != self.match_token or not game.in_play:
                        raise UserError(_("That match is over already, so nothing was ended."))
                    return self.dispatch(game.abandon, now, phone)
                case commands.BoxCommand():
                    self._check(command)
                    return self._in_box(command, now, phone)
                case LeagueCommand():
                    return self.organiser.decide(command, now)
                case _ if isinstance(command, game.takes):
                    return self._in_game(game.decide(command, now), now, phone)
            raise UserError(_("The box is playing {game}. Change the game first.").format(game=_(game.title)))
        except (UserError, RulesError) as error:
            return Refusal(str(error))

    def _check(self, command: commands.BoxCommand) -> None:
        match command:
            case _ if self.game.in_play and _waits_for_the_match(command):
                raise MatchInPlayError
            case _ if self.holds_unsaved_play and _restarts_the_game(command):
                raise NotSavingError
            case commands.Equip("dice", "camera"):
                require_opencv()
            case commands.SetVolume(level) if level > self.lock.preferences.volume_limit:
                raise OutOfDateError
            case commands.SetCode(()) if not self.lock.preferences.code:
                raise OutOfDateError

    def _in_box(self, command: commands.BoxCommand, now: Millis, phone: Phone | None) -> Effects:
        match command:
            case commands.SetCode(code, asked_by):
                yield from self.lock.set_code(code, asked_by)
            case commands.OfferCode():
                yield Open(ask_for_a_new_code(phone))
            case commands.OfferPairing(has_joined) if (
                has_joined or not self.wifi or self.wifi.mode != "hotspot"
            ):
                yield Open(offer_pairing(self.lock.preferences, self.serving, now))
            case commands.OfferPairing() | commands.ShowWifi():
                yield Open(WifiPages(lambda: self.wifi, lambda: bool(self.serving)))
            case commands.TryTheCamera(is_on=True):
                yield from (Close(everything=True), Open(CameraTrial()))
            case commands.TryTheCamera():
                yield Close(everything=True)
            case commands.ShutDown():
                yield from (Open(Pager([ShuttingDownScreen()])), PowerOff())
            case commands.Restart() | commands.SetUpAgain():
                yield Rebuild(set_up_first=isinstance(command, commands.SetUpAgain))
            case commands.SetDate(local):
                self.calendar = self.calendar.told(local, now)
            case commands.SetTimeZone(zone):
                self.calendar = replace(self.calendar, zone=zone)
            case commands.Job():
                yield from (*waiting_for(command), Work(command))
        self.lock.preferences = commands.preferred(self.lock.preferences, command, self._in_file)

    def _in_game(self, effects: Effects, now: Millis, phone: Phone | None) -> Effects:
        preset = self.game.preset
        for effect in self.organiser.follow(self.game, effects, now):
            if isinstance(effect, MatchBegun):
                self.match_token = self._new_id()
                effect = replace(effect, date=self.calendar.date(now), box=self.lock.preferences.box_id)
            yield effect
        if self.game.preset != preset and self.lock.lacks_a_code:
            yield Open(suggest_a_code(phone))


def _restarts_the_game(command: commands.BoxCommand) -> bool:
    """Returns whether a command leads to a restart, which loses whatever the card has not taken."""
    if isinstance(command, commands.Equip):
        return command.part == "dice"
    return isinstance(
        command, commands.Forget | commands.SetUpAgain | commands.InstallUpdate | commands.ReplaceSection
    )


def _waits_for_the_match(command: commands.BoxCommand) -> bool:
    if isinstance(command, commands.TryTheCamera):
        return command.is_on
    is_between_matches = isinstance(command, commands.Restore | commands.SwitchGame | commands.FindUpdate)
    return is_between_matches or _restarts_the_game(command)
