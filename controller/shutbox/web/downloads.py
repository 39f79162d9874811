"""Backups and workbooks, to and from a paired phone. They pass through the disk, one at a time."""

import asyncio
import os
import shutil
import sqlite3
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory
from typing import BinaryIO

from aiohttp import web

from shutbox.core.errors import MatchInPlayError, UserError
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import _
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.settings.commands import Restore
from shutbox.settings.preferences import Preferences
from shutbox.storage import schema, spreadsheets, standings, transfers
from shutbox.web import guards
from shutbox.web.context import NotSavedError, RequestContext
from shutbox.web.results import find_season

LARGEST_BACKUP_MIB = 256
MEMORY, SPARE_BYTES = "/dev/shm", 8 << 20
CHUNK, STALL_SECONDS = 64 * 1024, 30


class Files:
    """The host's routes that send or receive a file."""

    def __init__(self, context: RequestContext) -> None:
        self._context, self._busy = context, False
        self._sending: BinaryIO = BytesIO()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/backup", self._get_backup),
            web.get("/history.xlsx", self._get_history),
            web.get("/players.xlsx", self._get_players),
            web.get(r"/season-{number:\d{1,9}}.xlsx", self._get_season),
            web.post("/restore", self._restore),
        ]

    async def _get_backup(self, request: web.Request) -> web.StreamResponse:
        return await self._send(
            request, "backup.db", lambda path: asyncio.to_thread(self._write_backup, path)
        )

    async def _get_history(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "history.xlsx", partial(self._run, "history", "--xlsx"))

    async def _get_players(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "players.xlsx", partial(self._run, "players", "--xlsx"))

    async def _get_season(self, request: web.Request) -> web.StreamResponse:
        with self._context.reading() as connection:
            table = standings.of_season(connection, find_season(self._context, request).number)
        rows = [line.as_row() for line in table]
        write = partial(spreadsheets.write_workbook, headings=standings.COLUMNS, rows=rows)
        return await self._send(request, "table.xlsx", lambda path: asyncio.to_thread(write, path))

    def _write_backup(self, path: Path) -> None:
        """Writes a backup that includes whatever a full card has not taken, and leaves out the lock code."""
        store = self._context.store
        assert store
        held, snapshots = store.unwritten(), transfers.copy_facts(store.folder.database, path)
        is_held = held.saves == store.unwritten().saves  # or the card has taken them meanwhile
        facts, snapshots = (held.facts, snapshots | held.snapshots) if is_held else ([], snapshots)
        transfers.finish_copy(path, facts, transfers.without_secrets(snapshots))

    def _place_with_room(self) -> Path:
        """Returns the records' folder, or if that is full a folder in memory."""
        folder = self._context.folder
        for place in (folder.directory, Path(os.environ.get("RUNTIME_DIRECTORY") or MEMORY)):
            if os.access(place, os.W_OK) and shutil.disk_usage(place).free > 2 * folder.size + SPARE_BYTES:
                return place
        return folder.directory

    async def _run(self, *arguments: str | Path) -> None:
        """Runs a `shutbox` command in its own process, so that reading years of records delays no flip."""
        places = "--records", self._context.folder.directory, "--config", os.devnull
        nice = ["nice"] if shutil.which("nice") else []
        child = await asyncio.create_subprocess_exec(
            *nice,
            sys.executable,
            "-m",
            "shutbox",
            *arguments,
            *places,
            stdout=DEVNULL,
            stderr=PIPE,
            env=os.environ
            | {"TMPDIR": str(Path(arguments[-1]).parent)},  # for the workbook's own scratch files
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
        async with self._scratch(self._place_with_room()) as scratch:
            await write(scratch / name)
            self._sending.close()  # so that a stalled download holds no more than one file's space
            self._sending = (scratch / name).open("rb")  # it stays readable once the folder has been deleted
        day = (self._context.status.calendar.date(self._context.now) or "undated")[:10]
        headers = {"Content-Disposition": f'attachment; filename="shutbox-{day}-{name}"'}
        return web.Response(body=self._sending, headers=headers)

    async def _restore(self, request: web.Request) -> web.Response:
        context, phone = self._context, guards.paired_phone(request, self._context.status.preferences)
        if context.status.in_play:
            raise MatchInPlayError
        async with self._scratch(context.folder.directory) as scratch:
            sent, ready = scratch / "sent.db", scratch / "ready.db"
            await _receive(request, sent)
            backup = await asyncio.to_thread(_checked_copy, sent, ready)
            with suppress(NotSavedError):  # the records that it would be saved in are about to be replaced
                await context.ask(Restore(), phone, "restore", _("Replace all records with a backup?"))
            status = context.status
            present: transfers.Snapshots = {
                Preferences.name: status.preferences,
                ShutSnapshot.name: ShutSnapshot.of(status.shut),
            }
            merged = transfers.with_the_lock_in_force(backup, present)
            merged = transfers.with_the_equipment_in_use(merged, present, phone)
            transfers.finish_copy(ready, [(status.game, PhoneAsked(phone.name, "restore"))], merged)
            transfers.stage(ready, context.folder)
        context.restart_soon()
        return web.json_response({})

    @asynccontextmanager
    async def _scratch(self, place: Path) -> AsyncIterator[Path]:
        if self._busy or self._context.folder.to_restore.exists():
            raise UserError(_("The box is busy with another file. Try again in a moment."))
        for leftover in self._context.folder.directory.glob("transfer*"):  # from a power cut
            shutil.rmtree(leftover, ignore_errors=True)
        self._busy = True
        try:
            with TemporaryDirectory(prefix="transfer-", dir=place, ignore_cleanup_errors=True) as scratch:
                yield Path(scratch)
        finally:
            self._busy = False


async def _receive(request: web.Request, path: Path) -> None:
    size = 0
    with path.open("wb") as file:
        while chunk := await asyncio.wait_for(request.content.read(CHUNK), STALL_SECONDS):
            if (size := size + file.write(chunk)) > LARGEST_BACKUP_MIB << 20:
                cure = _("Check that it is the right file, or use `shutbox restore`.")
                raise UserError(
                    _("That file is over the limit of {largest_backup_mib} MiB. {cure}").format(
                        largest_backup_mib=LARGEST_BACKUP_MIB, cure=cure
                    )
                )


def _checked_copy(sent: Path, ready: Path) -> transfers.Snapshots:
    try:
        return transfers.copy_facts(sent, ready)
    except schema.TooNewError as error:
        raise UserError(
            _("That backup cannot be read: {error}. Nothing was changed. Upgrade the box.").format(
                error=error
            )
        ) from None
    except sqlite3.Error as error:
        if not schema.is_damage(error):
            raise  # the card is at fault, and not the backup
        cure = _("Nothing was changed. Choose a file that the box made, whose name ends in .db.")
        raise UserError(
            _("That is not a valid backup ({error}). {cure}").format(error=error, cure=cure)
        ) from None
