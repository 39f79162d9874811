"""Shows effects for notable events on WLED lights, and then restores the lights."""

import logging
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import MsgspecError

from shutbox.core.driver import Driver, Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.troubles import CURES, Trouble
from shutbox.integrations.listener import Listener
from shutbox.integrations.notes import delete_note, read_note
from shutbox.integrations.wled_link import FAILURES, BusyError, Link, Strip, over_http
from shutbox.integrations.wled_loan import Borrower, LeftAloneError, Loan
from shutbox.integrations.wled_state import EFFECTS
from shutbox.settings.connections import WledSettings

BETWEEN_CHANGES_MS = 400  # A flash is two changes, so even a run of events stays under three a second.
RETRY_MS, SOON_MS = 5000, 1000
KEEP_NOTE_MS = 60_000  # The next effect is likely to need the same note, which saves writing it again.
FORMER_RETRY_MS, FORMER_TRIES = 30_000, 20
RANKS = list(EFFECTS)

log = logging.getLogger(__name__)


class Wled(Listener):
    """Shows the effect for the most important recent event. Effects are never queued."""

    part, stale_after_seconds = "wled", 1.5

    def __init__(
        self, settings: WledSettings, strip: Strip, report: Report, note: Path | None = None
    ) -> None:
        super().__init__(report)
        self._settings, self._link = settings.split(), Link(strip)
        self._borrower = Borrower(self._link, self._settings.url, note)
        self._showing: str | None = None
        self._due: Millis = -NEVER  # This is when to end the effect, or to try the lights again.
        self._changed_at = -NEVER
        self._discard_note_at = NEVER

    def close(self) -> None:
        if self._borrower.has_lights and self._trouble != Trouble.WLED_DOWN:
            with suppress(LeftAloneError, *FAILURES):
                self._borrower.give_back()
        self._borrower.discard_note()
        self._link.close()

    def _begin_afresh(self) -> None:
        self._showing, self._due, self._changed_at = None, -NEVER, -NEVER

    def _attend(self, now: Millis) -> Millis:
        if now < (free_at := self._changed_at + BETWEEN_CHANGES_MS):
            return free_at
        is_due = now >= self._due
        least = 0
        if self._showing and not is_due:
            least = RANKS.index(self._showing)
        moments = [event["type"] for event in self._waiting() if event["type"] in RANKS[least:]]
        try:
            if moments and (is_due or not self._trouble):
                self._show(max(moments, key=RANKS.index), now)
            elif is_due:
                self._end_effect(now)
        except FAILURES as error:
            self._fail(error, now)
        if now >= self._discard_note_at:
            self._discard_note_at = NEVER
            self._borrower.discard_note()
        return min(self._due, self._discard_note_at)

    def _show(self, moment: str, now: Millis) -> None:
        began, effect = time.monotonic(), EFFECTS[moment]
        try:
            remark = self._borrower.show(effect, preset=getattr(self._settings, moment))
        except LeftAloneError as reason:
            remark = str(reason)
            self._showing, self._due = None, NEVER
            if self._borrower.has_lights:
                self._due = now + BETWEEN_CHANGES_MS
        else:
            now += round(time.monotonic() - began, 1) * 1000  # Slow lights must still show all of it.
            self._showing, self._due, self._changed_at = moment, now + effect.length, now
        if remark and remark != self._remark:
            log.info("%s", remark)
        self._remark = remark
        self._works()

    def _end_effect(self, now: Millis) -> None:
        """Gives the lights back. If the box does not have them, this only checks that they answer."""
        self._showing, self._due = None, NEVER
        if self._borrower.has_lights:
            self._changed_at = now
        with suppress(LeftAloneError):
            self._borrower.give_back()
        if self._borrower.has_lights:  # Another program has begun to stream, and must not be disturbed.
            self._due = now + SOON_MS
        else:
            self._discard_note_at = now + KEEP_NOTE_MS
        self._works()

    def _fail(self, error: Exception, now: Millis) -> None:
        self._showing, url = None, self._settings.url
        if isinstance(error, BusyError):
            self._due = now + SOON_MS
            self._failed(Trouble.WLED_BUSY, f"{url}: {error}. {CURES[Trouble.WLED_BUSY]}")
            return
        self._due = now + RETRY_MS
        why = "it does not answer as WLED does" if isinstance(error, MsgspecError) else error
        self._failed(Trouble.WLED_DOWN, f"{url}: {why}. Check its address, and that it is switched on.")


class FormerLights(Driver):
    """Undoes an effect that was left on lights which the settings no longer name. It reports no faults."""

    part = "former wled"

    def __init__(self, note: Path, report: Report) -> None:
        super().__init__(report)
        self._note, self._tries = note, 0
        self._due: Millis = -NEVER

    def close(self) -> None:
        """Does nothing, since no connection is kept between steps."""

    def step(self, now: Millis) -> Millis:
        if now < self._due:
            return self._due
        self._tries += 1
        loan = read_note(self._note, Loan)
        if loan and not self._give_back(loan.url) and self._tries < FORMER_TRIES:
            self._due = now + FORMER_RETRY_MS
        else:
            delete_note(self._note)
            self._due = NEVER
        return self._due

    def _give_back(self, url: str) -> bool:
        """Returns whether the lights are free of the box's effects."""
        link = Link(partial(over_http, WledSettings(url)))
        try:
            Borrower(link, url, self._note).give_back()
        except (LeftAloneError, *FAILURES) as error:
            if self._tries == FORMER_TRIES:
                log.warning("The lights at %s were not put back (%s). Set them in WLED.", url, error)
            return False
        finally:
            link.close()
        return True
