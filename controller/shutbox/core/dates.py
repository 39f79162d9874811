"""Keeps the date, from a synchronised clock or else from a phone. Most Pis lose the time when off."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from shutbox.core.events import NEVER, Millis

DAY_BEGINS = timedelta(hours=5)  # Play after midnight counts for the evening before.


def day_of(local: datetime) -> str:
    """Returns the day that a moment counts for, in ISO 8601."""
    return (local - DAY_BEGINS).date().isoformat()


def is_time_zone(name: str) -> bool:
    """Returns whether this is the name of a known time zone, such as Europe/Berlin."""
    from zoneinfo import ZoneInfo  # It is imported late, to keep start-up fast.

    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


class Calendar(Struct, frozen=True):
    """Relates the box's own clock to the date. `moment` is the time at `told_at`, or None if unknown."""

    moment: datetime | None = None
    told_at: Millis = 0
    is_synchronised: bool = False
    zone: str = ""  # If this is empty, the phone's offset or the synchronised system's zone applies.

    def synchronised(self, seconds: float, now: Millis) -> "Calendar":
        """Returns the calendar as set by the system's clock, given in seconds since 1970."""
        return Calendar(
            datetime.fromtimestamp(seconds, UTC), told_at=now, is_synchronised=True, zone=self.zone
        )

    def told(self, local: datetime, now: Millis) -> "Calendar":
        """Returns the calendar as set by a phone's clock, unless it is already synchronised."""
        if self.is_synchronised:
            return self
        return Calendar(local, told_at=now, is_synchronised=False, zone=self.zone)

    def at(self, now: Millis) -> datetime | None:
        """Returns the local time at `now` on the box's clock, or None if the date is unknown."""
        if not self.moment:
            return None
        moment = self.moment + timedelta(milliseconds=now - self.told_at)
        if self.zone and is_time_zone(self.zone):
            from zoneinfo import ZoneInfo

            return moment.astimezone(ZoneInfo(self.zone))
        if self.is_synchronised:
            return moment.astimezone()
        return moment

    def date(self, now: Millis) -> str | None:
        """Returns the local date and time, in ISO 8601."""
        local = self.at(now)
        return local.isoformat(timespec="seconds") if local else None

    def day(self, now: Millis) -> str | None:
        """Returns the day that play now counts for, in ISO 8601, or None if the date is unknown."""
        local = self.at(now)
        return day_of(local) if local else None

    def next_day_at(self, now: Millis) -> Millis:
        """Returns the time on the box's clock at which the next day of play begins."""
        if not (local := self.at(now)):
            return NEVER
        midnight = (local - DAY_BEGINS).replace(hour=0, minute=0, second=0, microsecond=0)
        begins = midnight + timedelta(days=1) + DAY_BEGINS
        return now + (begins.timestamp() - local.timestamp()) * 1000 + 1  # a day may have 23 or 25 hours
