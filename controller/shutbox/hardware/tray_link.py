"""Interprets a tray's bytes: plain lines from a home-made reader, or the protocol in docs/tray.md."""

import logging
import os
import re
from binascii import crc32

from shutbox.core.events import NEVER, DiceEvent, DiceMoving, Millis, Thrown, Unsure

LONGEST_LINE = 64
LOST_MS = 2000
STALE_MS = 1000  # After this, the start of a line may have been only noise.
LINE_END = re.compile(rb"[\r\n]")
PLAIN_ROLL = re.compile(rb"\s*(?:roll\s*)?([1-6])(?:(?:\s*,\s*|\s+)([1-6]))?\s*", re.IGNORECASE)
CHECKED = re.compile(rb"\$([ -~]+)\*([0-9a-f]{8});")
FROM_TRAY = re.compile(r"SB(\d+),TRAY,(?:(\w{1,8}),(\w{1,8}),(\d{1,9}),(.+)|.*)")
THROW = re.compile(r"THROW,([1-6]{1,2})")
NEWS: dict[str, DiceEvent] = {
    "MOVING": DiceMoving(),
    "HALF": DiceMoving(half_entered=True),
    "UNSURE": Unsure(),
}

log = logging.getLogger(__name__)


class TrayLink:
    """The box's end of the conversation with a tray."""

    def __init__(self) -> None:
        self.version: str | None = None  # It is set once a tray has spoken the checked protocol.
        self.ignored = 0
        self.last_ignored = b""
        self.unended = 0  # This counts the bytes since a line last ended.
        self._unfinished, self._stale, self._heard_at = b"", b"", 0.0
        self.start_over()

    @property
    def up(self) -> bool:
        """Whether the box and the tray have each heard the other in this session."""
        return self._lost_at != NEVER

    @property
    def latest_junk(self) -> str:
        """The latest line that was not understood, in ASCII, with any other byte shown as its code."""
        return repr(self._unfinished or self._stale or self.last_ignored)[2:-1][:LONGEST_LINE]

    def start_over(self) -> None:
        """Begins a new session, so that nothing which the tray sent before can count."""
        self._name, self._tray, self._number = os.urandom(4).hex(), "", 0
        self._lost_at, self._reply_due = NEVER, False

    def unplugged(self) -> None:
        """Forgets what was heard, because another device may be plugged in next."""
        self._unfinished = self._stale = b""
        self.ignored = self.unended = 0
        if self.version != "1":  # A tray that was too new may come back with other firmware.
            self.version = None
        self.start_over()

    def receive(self, data: bytes, now: Millis, plain: bool = True) -> list[DiceEvent]:
        """Takes bytes from the port, and returns their events. With `plain`, a line such as "3 4" counts."""
        if now >= self._lost_at:
            self.start_over()
        if self._unfinished and now >= self._heard_at + STALE_MS:
            self._stale, self._unfinished = self._unfinished, b""
        if data:
            self._heard_at = now
        self.unended += len(data)
        if LINE_END.search(data):
            self.unended = 0
        *lines, rest = LINE_END.split(self._unfinished + data)
        self._unfinished = rest[: LONGEST_LINE + 1]
        if lines:
            # A slow reader may send one die long before the other, so the stale start may belong here.
            if PLAIN_ROLL.fullmatch(self._stale + lines[0]):
                lines[0] = self._stale + lines[0]
            self._stale = b""
        events = [self._read(line, now, plain) for line in lines if line]
        return [event for event in events if event]

    def reply(self, dice_allowed: tuple[int, ...]) -> bytes:
        """Returns the bytes to send. The box speaks only after our own tray has, never to another device."""
        if not self._reply_due:
            return b""
        self._reply_due = False
        body = f"SB1,BOX,{self._name},{self._tray},{self._number},{''.join(map(str, dice_allowed))}".encode()
        return b"$%s*%08x;\n" % (body, crc32(body))

    def _read(self, line: bytes, now: Millis, plain: bool) -> DiceEvent | None:
        if len(line) <= LONGEST_LINE:
            if message := _checked_message(line):
                self.version, tray, box, number, news = message.groups()
                if self.version != "1" or not tray:
                    return None
                return self._hear(tray, box, int(number), news, now)
            # A shred of a checked line could look like a plain one, so a tray speaks one way or the other.
            if plain and self.version is None and (dice := PLAIN_ROLL.fullmatch(line)):
                return Thrown(tuple(int(die) for die in dice.groups() if die), "reader")
        self.ignored, self.last_ignored = self.ignored + 1, line[:LONGEST_LINE]
        log.debug("The tray's line %r is no roll (%d ignored so far)", line[:LONGEST_LINE], self.ignored)
        return None

    def _hear(self, tray: str, box: str, number: int, news: str, now: Millis) -> DiceEvent | None:
        """Takes a checked message, and returns its event if it is the next one of this session."""
        if tray != self._tray:
            self.start_over()
        self._tray, self._reply_due = tray, True
        if box != self._name:
            return None
        self._lost_at = now + LOST_MS
        if number != self._number + 1:
            return None
        self._number = number
        throw = THROW.fullmatch(news)
        if throw:
            return Thrown(tuple(map(int, throw[1])), "reader")
        return NEWS.get(news)


def _checked_message(line: bytes) -> re.Match[str] | None:
    """Returns the fields of a tray's message, or None if the line is not one or its checksum is wrong."""
    checked = CHECKED.fullmatch(line)
    if not checked:
        return None
    body, checksum = checked.groups()
    if crc32(body) != int(checksum, 16):
        return None
    return FROM_TRAY.fullmatch(body.decode())
