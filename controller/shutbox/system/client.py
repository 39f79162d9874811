"""Lets the game talk to the system helper."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec import MsgspecError, json

from shutbox.core.errors import UserError
from shutbox.core.language import _, spoken
from shutbox.core.system import SystemState
from shutbox.system.requests import SOCKET, STATE, Envelope, Request, Response

TIMEOUT_SECONDS = 600  # Checking a large update on a slow stick can take minutes.


class Helper:
    """Sends requests to the system helper, and reads the state that it publishes."""

    def __init__(self, address: Path = SOCKET, state: Path = STATE) -> None:
        self._address, self._state = address, state

    def state(self) -> SystemState | None:
        """Returns the state that the helper last published, or None if no helper has started."""
        with suppress(OSError, MsgspecError):
            return json.decode(self._state.read_bytes(), type=SystemState)
        return None

    def call(self, request: Request, file: BinaryIO | None = None) -> str:
        """Sends a request and waits for its result. Raises a UserError if the helper refuses or is absent."""
        descriptors = [file.fileno()] if file else []
        try:
            with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as answers:
                connection.settimeout(TIMEOUT_SECONDS)
                connection.connect(str(self._address))
                socket.send_fds(connection, [b" "], descriptors)
                connection.sendall(json.encode(Envelope(request, spoken())) + b"\n")
                response = json.decode(answers.read(), type=Response)
        except (OSError, MsgspecError) as error:
            message = _("The system helper does not answer ({error}). Switch the box off and on.")
            raise UserError(message.format(error=error)) from None
        if response.refusal is not None:
            raise UserError(response.refusal)
        return response.result
