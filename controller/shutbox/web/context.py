"""What a route may read of the box, and its one way to change anything."""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from typing import TypeAlias

from msgspec import Struct

from shutbox.core.commands import Command
from shutbox.core.driver import Driver, Report
from shutbox.core.errors import UserError, WithdrawnError
from shutbox.core.events import Answer, Millis, Phone, Requested
from shutbox.core.language import _
from shutbox.settings.commands import ReplaceSection, Restart, Withdraw
from shutbox.settings.preferences import Override, digest_of, section_as_json
from shutbox.storage import schema
from shutbox.storage.folder import Folder
from shutbox.storage.store import Store
from shutbox.system.client import Helper
from shutbox.web.status import Status

Ask: TypeAlias = Callable[..., Awaitable[None]]  # takes a command, and any question that must be confirmed

RESTART_SECONDS = 0.3


class NotSavedError(Exception):
    """The box has made a change, and its card has not taken it."""


class RequestContext:
    """Gives a route the box's latest status, its records, and a way to send it a command."""

    def __init__(
        self,
        status: Callable[[], Status],
        store: Store | None,
        report: Report,
        drivers: Sequence[Driver] = (),
    ) -> None:
        self._status, self._store, self.report, self._drivers = status, store, report, drivers
        self.now: Millis = 0  # on the box's clock, at the server's last step
        self._cancellations = Counter[Phone]()

    @property
    def status(self) -> Status:
        return self._status()

    @property
    def store(self) -> Store:
        if not self._store:
            raise UserError(_("This box keeps no records. Name a [records] directory in its settings."))
        return self._store

    @property
    def folder(self) -> Folder:
        return self.store.folder

    @property
    def helper(self) -> Helper:
        if not (helper := self.status.installation.helper):
            raise UserError(_("This box cannot do that. Install it again with --hotspot, or from an image."))
        return helper

    def driver(self, part: str) -> Driver | None:
        return next((driver for driver in self._drivers if driver.part == part), None)

    async def replace_section(self, name: str, section: Struct, ask: Ask, password: str = "") -> None:
        """Saves a section of the settings, and restarts the game on it."""
        override = Override(section_as_json(section), digest_of(getattr(self.status.in_file, name)))
        await ask(ReplaceSection(name, override, password))
        self.restart_soon()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with closing(schema.open_to_read(self.folder.database)) as connection:
            yield connection

    async def ask(
        self, command: Command, phone: Phone | None = None, change: str = "", question: str | None = None
    ) -> None:
        """Sends a command, and returns once the box has obeyed and saved it.

        Otherwise it raises the reason.
        """
        answered = Future[Answer]()
        answered.set_running_or_notify_cancel()  # so that a phone which goes away cannot cancel it
        self.report(Requested(command, answered.set_result, phone, change, question))
        answer = await asyncio.wrap_future(answered)
        if answer.refusal:
            raise UserError(answer.refusal)
        if not answer.saved:
            raise NotSavedError

    def asking_for(self, phone: Phone, name: str) -> Ask:
        """Returns the function with which one request of a phone sends its commands. `name` is the request's.

        If the phone cancels while the request is still being prepared, its question never reaches the box.
        """
        cancellations = self._cancellations[phone]

        async def ask(command: Command, question: str | None = None, change: str = name) -> None:
            if question and self._cancellations[phone] != cancellations:
                raise WithdrawnError
            await self.ask(command, phone, change, question)

        return ask

    async def withdraw(self, phone: Phone) -> None:
        """Takes back whatever a phone is waiting to have confirmed at the box."""
        self._cancellations[phone] += 1
        with suppress(NotSavedError):
            await self.ask(Withdraw(phone))

    def restart_soon(self) -> None:
        """Restarts the game after a short delay, so that the phone gets its answer first."""
        asyncio.get_running_loop().call_later(
            RESTART_SECONDS, self.report, Requested(Restart(), lambda _: None)
        )
