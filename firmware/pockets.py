"""Decides when the dice in the two pockets are a throw."""

from pocket import EMPTY, UNSURE, Pocket

SECOND_DIE_MS = 2000  # where one die would do, how long to wait for another


class Pockets:
    """Combines the readings of the two pockets into reports for the box."""

    def __init__(self) -> None:
        self._pockets = (Pocket(), Pocket())
        # A pocket must be emptied after a throw, so that a die left in it is no part of the next.
        self._emptied = [False, False]
        self._told: list[int | None] = []
        self._seen: list[int | None] = []
        self._seen_since = 0
        self._allowed = "2"

    def update(self, readings: list[int], dice_allowed: str, now: int) -> list[str]:
        """Takes all ten sensors' readings, and returns any reports to send."""
        for n, pocket in enumerate(self._pockets):
            pocket.update(readings[5 * n : 5 * n + 5], now)
            self._emptied[n] = self._emptied[n] or pocket.top == EMPTY
        dice = [
            pocket.top for n, pocket in enumerate(self._pockets) if self._emptied[n] and pocket.top != EMPTY
        ]
        if dice != self._seen:
            self._seen, self._seen_since, self._allowed, self._told = dice, now, dice_allowed, []
        if not dice or None in dice or dice == self._told:
            return []
        if UNSURE in dice:
            self._told = dice
            return ["UNSURE"]
        waited = now - self._seen_since >= SECOND_DIE_MS
        if len(dice) == 1 and not (self._allowed == "1" or (self._allowed == "12" and waited)):
            return []
        self._emptied = [False, False]
        return ["THROW," + "".join(str(die) for die in dice)]
