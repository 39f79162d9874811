"""What a route may read of the box, which is only frozen values, and its one way to change anything."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager

from msgspec import Struct

from shutbox.app.shell import Shell
from shutbox.core.commands import Command
from shutbox.core.dates import Calendar
from shutbox.core.driver import Report
from shutbox.core.errors import UserError
from shutbox.core.events import Answer, Phone, Requested
from shutbox.core.language import _
from shutbox.games.shut.game import ShutTheBox
from shutbox.games.shut.play.state import State
from shutbox.league.state import League
from shutbox.settings.commands import Restart
from shutbox.storage import schema
from shutbox.storage.folder import Folder
from shutbox.storage.store import Store

RESTART_SECONDS = 0.3


class NotSavedError(Exception):
    """The box has made a change, and its card has not taken it."""


class Parts(Struct, frozen=True):
    shell: Shell
    game: ShutTheBox
    league: Callable[[], League]
    saved_game: Callable[[], State]
    store: Store | None
    calendar: Calendar
    report: Report

    @property
    def folder(self) -> Folder:
        if not self.store:
            raise UserError(_("This box keeps no records. Name a [records] directory in its settings."))
        return self.store.folder

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with closing(schema.open_to_read(self.folder.database)) as connection:
            yield connection

    async def ask(
        self, command: Command, phone: Phone | None = None, change: str = "", question: str | None = None
    ) -> None:
        """Returns once the box has obeyed and saved it. Otherwise it raises the reason."""
        answered = Future[Answer]()
        answered.set_running_or_notify_cancel()  # so that a phone which goes away cannot cancel it
        self.report(Requested(command, answered.set_result, phone, change, question))
        answer = await asyncio.wrap_future(answered)
        if answer.refusal:
            raise UserError(answer.refusal)
        if not answer.saved:
            raise NotSavedError

    def restart_soon(self) -> None:
        """Once the phone has had its answer."""
        asyncio.get_running_loop().call_later(
            RESTART_SECONDS, self.report, Requested(Restart(), lambda _: None)
        )
