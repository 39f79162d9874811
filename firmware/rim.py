"""Reads six keys, one for each face. Two taps are two dice, and one key held down is one die."""

SETTLE_MS = 20
HOLD_MS = 700
FORGET_MS = 8000


class Rim:
    """Debounces the keys on the tray's rim, and turns their presses into reports for the box."""

    def __init__(self) -> None:
        self.first = 0  # a face that waits for its partner
        self._first_at = 0
        self._raw: set[int] = set()
        self._raw_since = 0
        self._down: set[int] = set()
        self._held_from: int | None = None
        self._repeat = False
        self._ready = False  # keys that are down at power-up mean nothing

    def update(self, keys: set[int], dice_allowed: str, now: int) -> list[str]:
        """Takes the keys that are down, and returns any reports to send."""
        if keys != self._raw:
            self._raw, self._raw_since = keys, now
        if self.first and now - self._first_at > FORGET_MS:
            self.first = 0
        if now - self._raw_since < SETTLE_MS:
            return []
        pressed, released, self._down = keys - self._down, self._down - keys, keys
        self._ready = self._ready or not keys
        news = [self._press(face, dice_allowed, now) for face in sorted(pressed) if self._ready]
        if self._held_from is not None and self.first in released:
            self._held_from = None
            news.append(self._throw(self.first, self.first) if self._repeat else "HALF")
        elif self._held_from is not None and now - self._held_from >= HOLD_MS:
            news.append(self._throw(self.first))
        return [item for item in news if item]

    def _press(self, face: int, dice_allowed: str, now: int) -> str:
        if dice_allowed == "1":
            return self._throw(face)
        if self.first and (face != self.first or dice_allowed == "2"):
            return self._throw(self.first, face)
        # The same key again is a double if it is let go, and one die if it is held.
        self._repeat, self.first, self._first_at = face == self.first, face, now
        if dice_allowed == "12":
            self._held_from = now
            return ""
        self._held_from = None
        return "HALF"

    def _throw(self, *faces: int) -> str:
        self.first, self._held_from = 0, None
        return "THROW," + "".join(str(face) for face in faces)
