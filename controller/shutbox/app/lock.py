"""The lock code, the limit on guesses, and the notice of a reset.

docs/lock.md says what the lock guarantees.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from shutbox.core.commands import Command
from shutbox.core.events import NEVER, Health, Millis, Phone, Sound
from shutbox.core.facts.common import CodeRefused, CodeRemoved, CodeSet, ResetSeen
from shutbox.core.language import N_
from shutbox.core.troubles import Trouble
from shutbox.core.values import replace
from shutbox.display.activity import Effect, Effects, Open
from shutbox.display.code_pad import CodePad
from shutbox.games.game import Game
from shutbox.settings import commands
from shutbox.settings.preferences import Code, Preferences

FREE_TRIES = 3
MINUTE_MS, HOUR_MS = 60_000, 3600_000
LONGEST_WAIT_MINUTES = 16
NOTICE_HOURS = 8
NOTICE = Health(
    "lock",
    Trouble.LOCK_RESET,
    N_(
        "Someone removed the code with the three buttons. To take this down, choose Lock reset in the menu"
        " and enter the old code. A new code will do after 8 hours switched on."
    ),
)


class Lock:
    """Decides which commands need the code, and asks for it. The code opens the lock until the menu is left.

    It holds the preferences, because every guess changes them.
    """

    def __init__(
        self, preferences: Preferences, games: Sequence[Game], may_be_reset: bool, now: Millis
    ) -> None:
        self.preferences, self._games, self.may_be_reset = preferences, games, may_be_reset
        self.opened = False
        self._tried_at = self._hour_began = now  # so a restart begins any wait again

    @property
    def is_wanted(self) -> bool:
        return self.preferences.always_locked or any(game.preset.locked for game in self._games)

    @property
    def is_locked(self) -> bool:
        return self.is_wanted and bool(self.preferences.code)

    @property
    def lacks_a_code(self) -> bool:
        return self.is_wanted and not self.preferences.code

    def needs_code(self, command: Command, game: Game) -> bool:
        """Returns whether a command from the box's own controls must wait for the code."""
        if self.opened or not self.preferences.code:
            return False
        match command:
            case commands.SetCode() | commands.LockAlways() | commands.OfferPairing() | commands.Unpair():
                return True  # whatever the preset, or anyone could get in first
            case commands.Mute() | commands.SetVolume() | commands.Equip("size") | commands.DismissUpdate():
                return False
            case commands.Job() | commands.StopStickBackups() | commands.SetUpAgain():
                return True  # each could take the records away, or replace them
        return self.is_wanted and not game.is_open(command)

    @property
    def faults(self) -> Iterator[Health]:
        return iter([NOTICE] if self.preferences.removed_code else [])

    @property
    def deadline(self) -> Millis:
        kept = self.preferences
        return (
            self._hour_began + HOUR_MS
            if kept.removed_code and kept.hours_since_removal < NOTICE_HOURS
            else NEVER
        )

    def pass_time(self, now: Millis) -> None:
        if now >= self.deadline:
            self._hour_began = now
            self.preferences = replace(
                self.preferences, hours_since_removal=self.preferences.hours_since_removal + 1
            )

    def set_code(self, code: Code, asked_by: Phone | None) -> Effects:
        """Sets or removes the code. A first code ends earlier pairings, since anyone could have made them."""
        kept = self.preferences
        are_trusted = kept.code or kept.code_left_out or not code
        phones = tuple(phone for phone in kept.phones if are_trusted or phone == asked_by)
        self.preferences = replace(kept, code=code, phones=phones, code_left_out=False)
        self.opened = True  # whoever set it knows it
        yield CodeSet(removed=not code)

    def reset(self) -> Effects:
        """Removes a forgotten code.

        It keeps the first code to be removed, which is the one that staff know.
        """
        kept = self.preferences
        self.preferences = replace(
            kept, code=(), wrong_codes=0, removed_code=kept.removed_code or kept.code, hours_since_removal=0
        )
        yield from (CodeRemoved(), Sound.WIN)

    def ask(self, then: Callable[[], Iterable[Effect]], gives_way: bool = False) -> Open:
        def opening() -> Iterable[Effect]:
            self.opened = True
            return then()

        return self._ask("code", [self.preferences.code], opening, gives_way)

    def ask_to_dismiss_notice(self) -> Open:
        """Asks for the old code, since whoever reset the lock could have set a new one of their own."""
        kept = self.preferences
        overdue = kept.hours_since_removal >= NOTICE_HOURS

        def dismissing() -> Iterable[Effect]:
            self.preferences = replace(self.preferences, removed_code=(), hours_since_removal=0)
            return [ResetSeen()]

        return self._ask(
            "code" if overdue else "old-code", [kept.removed_code, *[kept.code] * overdue], dismissing
        )

    def _ask(
        self, id: str, right: list[Code], then: Callable[[], Iterable[Effect]], gives_way: bool = False
    ) -> Open:
        def attempt(entered: Code, now: Millis) -> Effects:
            if now >= self._tried_at + self._wait:
                wrong = 0 if entered in right else self.preferences.wrong_codes + 1
                self.preferences, self._tried_at = replace(self.preferences, wrong_codes=wrong), now
                if not wrong:
                    yield from then()
                    return
                yield CodeRefused()
            said = {0: "wrong-code", MINUTE_MS: "shut-out"}.get(self._wait, "shut-out-longer")
            yield from (Open(CodePad(said, attempt, gives_way)), Sound.REFUSED)

        return Open(CodePad(id, attempt, gives_way))

    @property
    def _wait(self) -> int:
        """The wait before the next guess, in milliseconds. It doubles with each wrong code."""
        over = self.preferences.wrong_codes - FREE_TRIES
        return 0 if over < 0 else min(1 << min(over, 8), LONGEST_WAIT_MINUTES) * MINUTE_MS
