"""Shows the big moments on WLED lights, through their JSON API, and then puts the lights back."""

import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, TypeAlias

from msgspec import MsgspecError, Struct, convert, json

from shutbox.core.driver import Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.troubles import Trouble
from shutbox.integrations.listener import Listener, Worker
from shutbox.settings.connections import WledSettings

Json: TypeAlias = dict[str, Any]
Strip: TypeAlias = Callable[[Json | None], object]  # changes the lights, or with None returns their state

SOLID, BREATHE, RAINBOW = 0, 2, 9  # at full speed, these two repeat every 1.6 s and every 1 s
ANSWER_SECONDS, LARGEST_ANSWER = 2, 64 * 1024
BETWEEN_CHANGES_MS = 400  # a flash is two changes, so even a run of events stays under three a second
RETRY_MS = 5000
FAILURES = (OSError, ValueError, HTTPException, MsgspecError, RecursionError)


class Effect(Struct, frozen=True):
    """One of WLED's own effects, in a colour, for a time."""

    fx: int
    colour: tuple[int, int, int]
    length: Millis


# A later one outranks an earlier one.
EFFECTS = {
    "roll": Effect(SOLID, (255, 220, 170), 800),
    "foul": Effect(BREATHE, (255, 0, 0), 2400),
    "new_leader": Effect(BREATHE, (255, 170, 0), 3200),
    "box_shut": Effect(RAINBOW, (255, 255, 255), 8000),
}
RANKS = list(EFFECTS)


class Lights(Struct):
    """As much of WLED's state as is needed to put it back."""

    on: bool
    bri: int
    seg: list[Json]
    pl: int = -1  # the playlist that is running


def over_http(settings: WledSettings, change: Json | None) -> object:
    settings = settings.split()
    address, headers = settings.address, {"Content-Type": "application/json"}
    if settings.username:  # WLED has no password, but a proxy in front of it may
        secret = f"{settings.username}:{settings.password}".encode()
        headers["Authorization"] = f"Basic {b64encode(secret).decode()}"
    kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
    with closing(kind(address.netloc, timeout=ANSWER_SECONDS)) as connection:
        body = json.encode(change) if change else None
        connection.request("POST" if change else "GET", "/json/state", body, headers)
        response = connection.getresponse()
        if response.status != 200:
            raise HTTPException(f"it answered with status {response.status}")
        return json.decode(response.read(LARGEST_ANSWER))


class Wled(Listener):
    """Shows only the greatest moment that is fresh, and never queues one behind another."""

    part, stale_after_seconds = "wled", 1.5

    def __init__(self, settings: WledSettings, strip: Strip, report: Report) -> None:
        super().__init__(report)
        self._settings, self._strip, self._worker = settings.split(), strip, Worker(self.part)
        self._before: Lights | None = None  # until the lights have been put back
        self._showing: str | None = None
        self._due: Millis = -NEVER  # the end of the effect, or the next look at lights that have failed
        self._changed_at = -NEVER

    def close(self) -> None:
        with suppress(*FAILURES):
            self._put_back() if self._before and not self._trouble else None
        self._worker.close()

    def _begin_afresh(self) -> None:
        self._showing, self._due, self._changed_at = None, -NEVER, -NEVER

    def _attend(self, now: Millis) -> Millis:
        if now < (free_at := self._changed_at + BETWEEN_CHANGES_MS):
            return free_at
        is_due = now >= self._due
        least = RANKS.index(self._showing) if self._showing and not is_due else 0
        moments = [event["type"] for event in self._waiting() if event["type"] in RANKS[least:]]
        try:
            if moments and (is_due or not self._trouble):
                self._show(max(moments, key=RANKS.index), now)
            elif is_due:
                self._changed_at = now if self._before else -NEVER
                self._put_back() if self._before else self._read()
                self._showing, self._due = None, NEVER
            else:
                return self._due
        except FAILURES as error:
            why = "it does not answer as WLED does" if isinstance(error, MsgspecError) else error
            cure = "Check its address, and that it is switched on."
            self._showing, self._due = None, now + RETRY_MS
            self._failed(Trouble.WLED_DOWN, f"{self._settings.url}: {why}. {cure}")
        else:
            self._works()
        return self._due

    def _show(self, moment: str, now: Millis) -> None:
        began = time.monotonic()
        self._before = before = self._before or self._read()
        effect = EFFECTS[moment]
        colours = [effect.colour, (0, 0, 0), (0, 0, 0)]
        look = {"on": True, "frz": False, "fx": effect.fx, "sx": 255, "ix": 128, "pal": 0, "col": colours}
        change = {"on": True, "tt": 2, "seg": [look | {"id": place.get("id", 0)} for place in before.seg]}
        preset = getattr(self._settings, moment)
        self._send({"ps": preset} if preset else change)
        now += round(time.monotonic() - began, 1) * 1000  # slow lights must still show all of it
        self._showing, self._due, self._changed_at = moment, now + effect.length, now

    def _put_back(self) -> None:
        """Also deletes any segment that one of the owner's presets has added."""
        assert self._before
        before, known = self._before, [segment.get("id") for segment in self._before.seg]
        added = [
            {"id": each.get("id"), "stop": 0} for each in self._read().seg if each.get("id") not in known
        ]
        self._send({"on": before.on, "bri": before.bri, "tt": 7, "seg": before.seg + added})
        if before.pl > 0 and before.on:
            self._send({"ps": before.pl})
        self._before = None

    def _read(self) -> Lights:
        return convert(self._send(None), Lights)

    def _send(self, change: Json | None) -> object:
        return self._worker.call(partial(self._strip, change), ANSWER_SECONDS)
