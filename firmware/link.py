"""Speaks the tray's end of the checked line protocol in docs/tray.md."""

import os
from binascii import crc32, hexlify

LONGEST_LINE = 64
HEARTBEAT_MS = 250
RESEND_MS = 40
LOST_MS = 2000
MAX_WAITING = 8
NOBODY = "0"


class Link:
    """Sends each report until the box has heard it, or drops it when that has taken too long."""

    def __init__(self) -> None:
        self.dice_allowed = "2"
        self.counted = 0  # throws that the box has acknowledged
        self.dropped = 0  # throws that were given up without an acknowledgement
        self._line = b""
        self._waiting: list[tuple[int, str]] = []
        self._heard = self._due = self._number = 0
        self._name = self._box = NOBODY
        self._start_over()

    @property
    def up(self) -> bool:
        """Returns whether a box is answering."""
        return self._box != NOBODY

    def report(self, news: str, now: int) -> None:
        """Queues a report for the box. It is dropped if the link is down or the queue is full."""
        self._check_time(now)
        if self.up and len(self._waiting) < MAX_WAITING:
            if not self._waiting:
                self._due = now
            self._waiting.append((now, news))
        else:
            self.dropped += _is_throw(news)

    def receive(self, data: bytes, now: int) -> None:
        """Takes bytes from the box, and acts on each whole line that is valid and meant for this tray."""
        self._check_time(now)
        lines = (self._line + data).split(b"\n")
        self._line = lines.pop()[: LONGEST_LINE + 1]
        for line in lines:
            fields = _checked(line)
            if len(fields) == 6 and fields[:2] == ["SB1", "BOX"] and fields[3] == self._name:
                self._hear(fields[2], fields[4], fields[5], now)

    def to_send(self, now: int) -> bytes:
        """Returns the line to send now, which is empty if none is due."""
        self._check_time(now)
        if now < self._due:
            return b""
        self._due = now + (RESEND_MS if self._waiting else HEARTBEAT_MS)
        if self._waiting:
            number, news = self._number + 1, self._waiting[0][1]
        else:
            number, news = self._number, "IDLE"
        body = f"SB1,TRAY,{self._name},{self._box},{number},{news}".encode()
        return b"$" + body + b"*" + _checksum(body) + b";\n"

    def _hear(self, box: str, acknowledged: str, dice_allowed: str, now: int) -> None:
        if self.up and box != self._box:  # it has restarted, or given up on us
            self._start_over()
            return
        self._box, self._heard, self.dice_allowed = box, now, dice_allowed
        if self._waiting and acknowledged == str(self._number + 1):
            self.counted += _is_throw(self._waiting.pop(0)[1])
            self._number += 1
            if self._waiting:
                self._due = now

    def _check_time(self, now: int) -> None:
        oldest = self._heard
        if self._waiting:
            oldest = min(oldest, self._waiting[0][0])
        if self.up and now - oldest > LOST_MS:
            self._start_over()

    def _start_over(self) -> None:
        """Drops the link and takes a new name, so that no earlier line can be mistaken for a later one."""
        self._name, self._box, self._number = hexlify(os.urandom(4)).decode(), NOBODY, 0
        self.dropped += sum(_is_throw(news) for _, news in self._waiting)
        self._waiting = []


def _is_throw(news: str) -> bool:
    return news.startswith("THROW")


def _checksum(body: bytes) -> bytes:
    return f"{crc32(body):08x}".encode()


def _checked(line: bytes) -> list[str]:
    line = line.rstrip(b"\r")
    body = line[1:-10]
    if len(line) > LONGEST_LINE or line != b"$" + body + b"*" + _checksum(body) + b";":
        return []
    if not body or max(body) >= 128:
        return []
    return body.decode().split(",")
