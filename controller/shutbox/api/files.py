"""Backups and workbooks, to and from a paired phone. They pass through the disk, one at a time."""

import asyncio
import os
import shutil
import sqlite3
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE

from aiohttp import web

from shutbox.api.parts import Parts
from shutbox.api.results import Results
from shutbox.common.errors import MatchInPlayError, UserError
from shutbox.common.language import _
from shutbox.common.textfile import sync_directory
from shutbox.common.values import replace
from shutbox.console.preferences import Preferences
from shutbox.records import checks, ledger, schema, spreadsheets
from shutbox.records.folder import copy_checked
from shutbox.records.tables import COLUMNS

LARGEST_BACKUP_MIB = 256
CHUNK, STALL_SECONDS = 64 * 1024, 30


class Files:
    def __init__(self, parts: Parts, results: Results) -> None:
        self._parts, self._results, self._busy = parts, results, False

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/host/backup", self._get_backup),
            web.get("/api/host/history.xlsx", self._get_history),
            web.get("/api/host/players.xlsx", self._get_players),
            web.get(r"/api/host/season-{number:\d{1,9}}.xlsx", self._get_season),
            web.post("/api/host/restore", self._restore),
        ]

    async def _get_backup(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "backup.db", partial(self._run, "backup"))

    async def _get_history(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "history.xlsx", partial(self._run, "history", "--xlsx"))

    async def _get_players(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "players.xlsx", partial(self._run, "players", "--xlsx"))

    async def _get_season(self, request: web.Request) -> web.StreamResponse:
        rows = [line.as_row() for line in self._results.tables.of_season(int(request.match_info["number"]))]
        write = partial(spreadsheets.write_workbook, headings=COLUMNS, rows=rows)
        return await self._send(request, "table.xlsx", lambda path: asyncio.to_thread(write, path))

    async def _run(self, *arguments: str | Path) -> None:
        """In a process of its own, so that reading years of records holds up no flip."""
        places = "--records", self._parts.folder.directory, "--config", os.devnull
        nice = ["nice"] if shutil.which("nice") else []
        child = await asyncio.create_subprocess_exec(
            *nice, sys.executable, "-m", "shutbox", *arguments, *places, stdout=DEVNULL, stderr=PIPE
        )
        try:
            said = (await child.communicate())[1]
        finally:
            with suppress(ProcessLookupError):
                child.kill()
        if child.returncode:
            raise UserError(
                said.decode(errors="replace").removeprefix("shutbox: ") or _("It failed. Try again.")
            )

    async def _send(
        self, request: web.Request, name: str, write: Callable[[Path], Awaitable[None]]
    ) -> web.StreamResponse:
        async with self._scratch() as scratch:
            await write(scratch / name)
            day = (self._parts.calendar.now() or "undated")[:10]
            response = web.StreamResponse(
                headers={"Content-Disposition": f'attachment; filename="shutbox-{day}-{name}"'}
            )
            response.content_length = (scratch / name).stat().st_size
            await response.prepare(request)
            with (scratch / name).open("rb") as file:
                while chunk := file.read(CHUNK):
                    await asyncio.wait_for(response.write(chunk), STALL_SECONDS)
        return response

    async def _restore(self, request: web.Request) -> web.Response:
        folder, size = self._parts.folder, 0
        if self._parts.shell.game.in_play:
            raise MatchInPlayError
        async with self._scratch() as scratch:
            with (scratch / "sent.db").open("wb") as file:
                while chunk := await asyncio.wait_for(request.content.read(CHUNK), STALL_SECONDS):
                    if (size := size + file.write(chunk)) > LARGEST_BACKUP_MIB << 20:
                        cure = _("Check that it is the right file, or use `shutbox restore`.")
                        raise UserError(
                            _("That file is over the limit of {largest_backup_mib} MiB. {cure}").format(
                                largest_backup_mib=LARGEST_BACKUP_MIB, cure=cure
                            )
                        )
            await asyncio.to_thread(
                _prepare, scratch / "sent.db", scratch / "ready.db", self._parts.shell.preferences
            )
            (scratch / "ready.db").replace(folder.to_restore)
            sync_directory(folder.directory)
        self._parts.restart_soon()
        return web.json_response({})

    @asynccontextmanager
    async def _scratch(self) -> AsyncIterator[Path]:
        if self._busy or self._parts.folder.to_restore.exists():
            raise UserError(_("The box is busy with another file. Try again in a moment."))
        scratch, self._busy = self._parts.folder.directory / "transfer", True
        try:
            shutil.rmtree(scratch, ignore_errors=True)  # as a power cut may have left it
            scratch.mkdir()
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            self._busy = False


def _prepare(sent: Path, ready: Path, present: Preferences) -> None:
    """The box keeps its own phones and equipment, so no phone that was unpaired comes back."""
    try:
        copy_checked(sent, ready)
    except schema.TooNewError as error:
        raise UserError(
            _("That backup cannot be read: {error}. Nothing was changed. Upgrade the box.").format(
                error=error
            )
        ) from None
    except sqlite3.Error as error:
        cure = _("Nothing was changed. Choose a file that the box made, whose name ends in .db.")
        raise UserError(
            _("That is not a sound backup ({error}). {cure}").format(error=error, cure=cure)
        ) from None
    with closing(schema.open_to_write(ready)) as connection:
        theirs = checks.snapshots(connection).get(Preferences.name, present)
        assert isinstance(theirs, Preferences)
        ledger.write(connection, (), [replace(theirs, phones=present.phones, overrides=present.overrides)])
        connection.execute("PRAGMA journal_mode = DELETE")
