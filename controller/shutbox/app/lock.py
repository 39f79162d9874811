"""The code, the limit on guesses, and the notice that the code was removed. docs/lock.md has the promise."""

from collections.abc import Callable, Iterable, Iterator

from shutbox.core.events import NEVER, Health, Millis, Phone, Sound
from shutbox.core.facts.common import CodeRefused, CodeRemoved, CodeSet, ResetSeen
from shutbox.core.language import N_
from shutbox.core.values import replace
from shutbox.display.activity import Effect, Effects, Open
from shutbox.display.code_pad import CodePad
from shutbox.settings.preferences import Code, Preferences

FREE_TRIES = 3
MINUTE_MS, HOUR_MS = 60_000, 3600_000
LONGEST_WAIT_MINUTES = 16
NOTICE_HOURS = 8
NOTICE = Health(
    "lock",
    "was reset",
    N_(
        "Someone removed the code with the three buttons. To take this down, choose Lock reset in the menu"
        " and enter the old code. A new code will do after 8 hours switched on."
    ),
)


class Lock:
    """It holds the preferences, which every guess changes. The code opens it until the menu is left."""

    def __init__(self, preferences: Preferences, may_be_reset: bool, now: Millis) -> None:
        self.preferences, self.may_be_reset = preferences, may_be_reset
        self.opened = False
        self._tried_at = self._hour_began = now  # so a restart begins any wait again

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
        """Anyone could pair a phone while there was no code, so the first code ends those pairings."""
        kept = self.preferences
        phones = tuple(phone for phone in kept.phones if kept.code or not code or phone == asked_by)
        self.preferences = replace(kept, code=code, phones=phones)
        self.opened = True  # whoever set it knows it
        yield CodeSet(removed=not code)

    def reset(self) -> Effects:
        """The way back in. The first code to be removed is the one that staff know."""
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
        """Whoever removed the code could set one of their own, so at first only the old one will do."""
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
        """It doubles with each wrong code."""
        over = self.preferences.wrong_codes - FREE_TRIES
        return 0 if over < 0 else min(1 << min(over, 8), LONGEST_WAIT_MINUTES) * MINUTE_MS
