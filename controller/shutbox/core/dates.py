"""The date, as a phone has told it. A Pi has no clock that runs while it is off."""

from datetime import datetime, timedelta

from msgspec import Struct

from shutbox.core.events import NEVER, Millis

DAY_BEGINS = timedelta(hours=5)  # so that an evening runs past midnight


def day_of(local: datetime) -> str:
    """Returns the day that a moment counts for, in ISO 8601."""
    return (local - DAY_BEGINS).date().isoformat()


class Calendar(Struct, frozen=True):
    """The local time at one moment of the box's own clock. It is None until a phone has told the box."""

    local: datetime | None = None
    told_at: Millis = 0

    def at(self, now: Millis) -> datetime | None:
        return self.local and self.local + timedelta(milliseconds=now - self.told_at)

    def date(self, now: Millis) -> str | None:
        """Returns the local date and time, in ISO 8601."""
        return local.isoformat(timespec="seconds") if (local := self.at(now)) else None

    def day(self, now: Millis) -> str | None:
        return day_of(local) if (local := self.at(now)) else None

    def next_day_at(self, now: Millis) -> Millis:
        if not (local := self.at(now)):
            return NEVER
        since = local - DAY_BEGINS - (local - DAY_BEGINS).replace(hour=0, minute=0, second=0, microsecond=0)
        return now + (timedelta(days=1) - since).total_seconds() * 1000 + 1
