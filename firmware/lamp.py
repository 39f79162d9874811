"""Decides when the tray's one lamp is lit."""

SIGNAL_MS = 900


class Lamp:
    """Blinks the lamp to show the state of the link, half a throw, and whether a throw was counted."""

    def __init__(self) -> None:
        self._tally = (0, 0)
        self._failed = False
        self._until = 0

    def lit(self, linked: bool, half_entered: bool, tally: tuple[int, int], now: int) -> bool:
        """Returns whether the lamp is lit now. `tally` is the numbers of throws counted and dropped."""
        if tally != self._tally:
            self._tally, self._failed, self._until = tally, tally[1] != self._tally[1], now + SIGNAL_MS
        if now < self._until:
            return self._failed and now // 60 % 2 == 0
        if not linked:
            return now % 2000 < 80
        return not half_entered or now // 250 % 2 == 0
