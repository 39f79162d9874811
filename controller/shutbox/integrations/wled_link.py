"""Makes requests to WLED's JSON API, and repeats those that the lights are too busy to take."""

import time
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Annotated, TypeAlias

from msgspec import Meta, MsgspecError, Struct, convert, json

from shutbox.integrations.listener import Worker
from shutbox.integrations.wled_state import NONE, Json, Lights
from shutbox.settings.connections import WledSettings

Strip: TypeAlias = Callable[[str, Json | None], object]  # It posts to a path, or reads one if given None.
Colour = Annotated[list[int], Meta(min_length=3, max_length=4)]

ANSWER_SECONDS, LARGEST_ANSWER = 2, 1024 * 1024
TRIES, PAUSE_SECONDS = 8, 0.05
OVERALL = ("on", "bri", "transition", "bs", "mainseg", "ledmap")
FAILURES = (OSError, ValueError, HTTPException, MsgspecError, RecursionError)


class BusyError(HTTPException):
    """The lights cannot take a request at this moment."""


class StatusError(HTTPException):
    """The lights have refused a request."""


class _Segment(Struct):
    id: int
    fx: int
    sx: int
    col: Annotated[list[Colour], Meta(min_length=1)]


class _Timer(Struct):
    on: bool = False


class _State(Struct):
    on: bool
    bri: int
    seg: list[Json]
    ps: int = NONE
    pl: int = NONE
    lor: int = 0  # This is not zero while the owner has told WLED to ignore a stream.
    nl: _Timer | None = None


class _Info(Struct):
    live: bool = False


class _Answer(Struct):
    state: Json
    info: _Info


class Reading(Struct, frozen=True):
    """Holds the state of the lights, and whether something else is in control of them."""

    lights: Lights
    is_streamed_to: bool
    has_timer: bool


def over_http(settings: WledSettings, path: str, change: Json | None) -> object:
    """Makes one request to real lights, and returns their answer."""
    settings = settings.split()
    address, headers = settings.address, {"Content-Type": "application/json"}
    if settings.username:  # WLED has no password, but a proxy in front of it may have one.
        secret = f"{settings.username}:{settings.password}".encode()
        headers["Authorization"] = f"Basic {b64encode(secret).decode()}"
    kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
    with closing(kind(address.netloc, timeout=ANSWER_SECONDS)) as connection:
        if change is None:
            connection.request("GET", path, headers=headers)
        else:
            connection.request("POST", path, json.encode(change), headers)
        response = connection.getresponse()
        if response.status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise BusyError("it is too busy to answer")
        if response.status != HTTPStatus.OK:
            raise StatusError(f"it answered with status {response.status}")
        return json.decode(response.read(LARGEST_ANSWER))


class Link:
    """Talks to one set of lights. A request that fails or hangs raises one of `FAILURES`."""

    def __init__(self, strip: Strip) -> None:
        self._strip, self._worker = strip, Worker("wled")

    def close(self) -> None:
        self._worker.close()

    def read(self) -> Reading:
        """Asks the lights for their state."""
        answer = convert(self._request("/json/si"), _Answer)
        state = convert(answer.state, _State)
        overall = {key: answer.state[key] for key in OVERALL if key in answer.state}
        # WLED leaves out an empty name, but it needs to be sent one to clear a name.
        segments = {convert(each, _Segment).id: {"n": ""} | each for each in state.seg}
        return Reading(
            Lights(overall, segments, state.ps, state.pl),
            is_streamed_to=answer.info.live and not state.lor,
            has_timer=bool(state.nl and state.nl.on),
        )

    def send(self, change: Json) -> None:
        """Changes the state of the lights."""
        self._request("/json/state", change)

    def wait_for_preset(self, number: int) -> Lights:
        """Returns the state once WLED has loaded a preset or begun a playlist, which it does after answering.

        If that does not happen, it returns the latest state.
        """
        for _try in range(TRIES):
            time.sleep(PAUSE_SECONDS)
            lights = self.read().lights
            has_preset = lights.preset == number and lights.playlist != number
            has_first_entry = lights.playlist == number and lights.preset not in (NONE, number)
            if has_preset or has_first_entry:
                break
        return lights

    def saved_preset(self, number: int) -> Json:
        """Returns what a preset sets, which is empty if the preset is missing or cannot be understood."""
        try:
            presets = convert(self._request("/presets.json"), dict[str, Json])
        except (StatusError, MsgspecError, UnicodeError):
            return {}
        return presets.get(str(number), {})

    def _request(self, path: str, change: Json | None = None) -> object:
        request = partial(self._strip, path, change)
        for _try in range(TRIES - 1):
            try:
                return self._worker.call(request, ANSWER_SECONDS)
            except (BusyError, ConnectionResetError):
                time.sleep(PAUSE_SECONDS)
        return self._worker.call(request, ANSWER_SECONDS)
