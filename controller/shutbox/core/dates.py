"""The date, as a phone has told it. A Pi has no clock that runs while it is off."""

import time
from datetime import datetime, timedelta


class Calendar:
    def __init__(self) -> None:
        self._told: tuple[datetime, float] | None = None

    def set(self, local: datetime) -> None:
        self._told = local, time.monotonic()

    def now(self) -> str | None:
        """In ISO 8601."""
        if not self._told:
            return None
        local, then = self._told
        return (local + timedelta(seconds=time.monotonic() - then)).isoformat(timespec="seconds")
