"""The date, from a synchronised clock or else from a phone. Most Pis have no clock that runs while off."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from shutbox.core.events import NEVER, Millis

DAY_BEGINS = timedelta(hours=5)  # so that an evening runs past midnight


def day_of(local: datetime) -> str:
    """Returns the day that a moment counts for, in ISO 8601."""
    return (local - DAY_BEGINS).date().isoformat()


def is_time_zone(name: str) -> bool:
    from zoneinfo import ZoneInfo  # a box that does not know the date starts without it

    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


class Calendar(Struct, frozen=True):
    """The time at one moment of the box's own clock. It is None until the box has been told."""

    moment: datetime | None = None
    told_at: Millis = 0
    is_synchronised: bool = False
    zone: str = ""  # without one, a phone's offset holds, or for a synchronised clock the system's zone

    def synchronised(self, seconds: float, now: Millis) -> "Calendar":
        return Calendar(datetime.fromtimestamp(seconds, UTC), now, True, self.zone)

    def told(self, local: datetime, now: Millis) -> "Calendar":
        return self if self.is_synchronised else Calendar(local, now, False, self.zone)

    def at(self, now: Millis) -> datetime | None:
        """Returns the local time."""
        if not self.moment:
            return None
        moment = self.moment + timedelta(milliseconds=now - self.told_at)
        if self.zone and is_time_zone(self.zone):
            from zoneinfo import ZoneInfo

            return moment.astimezone(ZoneInfo(self.zone))
        return moment.astimezone() if self.is_synchronised else moment

    def date(self, now: Millis) -> str | None:
        """Returns the local date and time, in ISO 8601."""
        return local.isoformat(timespec="seconds") if (local := self.at(now)) else None

    def day(self, now: Millis) -> str | None:
        return day_of(local) if (local := self.at(now)) else None

    def next_day_at(self, now: Millis) -> Millis:
        if not (local := self.at(now)):
            return NEVER
        midnight = (local - DAY_BEGINS).replace(hour=0, minute=0, second=0, microsecond=0)
        begins = midnight + timedelta(days=1) + DAY_BEGINS
        return now + (begins.timestamp() - local.timestamp()) * 1000 + 1  # a day may have 23 or 25 hours
