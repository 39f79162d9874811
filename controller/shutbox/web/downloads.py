"""Backups and workbooks, to and from a paired phone. They pass through the disk, one at a time."""

import asyncio
import os
import shutil
import sqlite3
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory

from aiohttp import web

from shutbox.core.errors import MatchInPlayError, UserError
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import _
from shutbox.settings.commands import Restore
from shutbox.storage import schema, spreadsheets, transfers
from shutbox.storage.tables import COLUMNS
from shutbox.web import guards
from shutbox.web.context import NotSavedError, Parts
from shutbox.web.results import Results

LARGEST_BACKUP_MIB = 256
MEMORY, SPARE_BYTES = "/dev/shm", 8 << 20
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
        return await self._send(
            request, "backup.db", lambda path: asyncio.to_thread(self._write_backup, path)
        )

    async def _get_history(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "history.xlsx", partial(self._run, "history", "--xlsx"))

    async def _get_players(self, request: web.Request) -> web.StreamResponse:
        return await self._send(request, "players.xlsx", partial(self._run, "players", "--xlsx"))

    async def _get_season(self, request: web.Request) -> web.StreamResponse:
        rows = [line.as_row() for line in self._results.tables.of_season(int(request.match_info["number"]))]
        write = partial(spreadsheets.write_workbook, headings=COLUMNS, rows=rows)
        return await self._send(request, "table.xlsx", lambda path: asyncio.to_thread(write, path))

    def _write_backup(self, path: Path) -> None:
        """It includes whatever a full card has not taken, and leaves out the lock code."""
        store = self._parts.store
        assert store
        held, snapshots = store.unwritten(), transfers.copy_facts(store.folder.database, path)
        is_held = held.saves == store.unwritten().saves  # or the card has taken them meanwhile
        facts, snapshots = (held.facts, snapshots | held.snapshots) if is_held else ([], snapshots)
        transfers.finish_copy(path, facts, transfers.without_secrets(snapshots))

    def _place_with_room(self) -> Path:
        """Returns the records' folder, or if that is full a folder in memory."""
        folder = self._parts.folder
        for place in (folder.directory, Path(os.environ.get("RUNTIME_DIRECTORY") or MEMORY)):
            if os.access(place, os.W_OK) and shutil.disk_usage(place).free > 2 * folder.size + SPARE_BYTES:
                return place
        return folder.directory

    async def _run(self, *arguments: str | Path) -> None:
        """In a process of its own, so that reading years of records holds up no flip."""
        places = "--records", self._parts.folder.directory, "--config", os.devnull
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
        parts, phone = self._parts, guards.paired_phone(request, self._parts.shell.preferences)
        if parts.shell.game.in_play:
            raise MatchInPlayError
        async with self._scratch(parts.folder.directory) as scratch:
            sent, ready = scratch / "sent.db", scratch / "ready.db"
            await _receive(request, sent)
            backup = await asyncio.to_thread(_checked_copy, sent, ready)
            with suppress(NotSavedError):  # the records that it would be saved in are about to be replaced
                await parts.ask(Restore(), phone, "restore", _("Replace all records with a backup?"))
            present = parts.shell.snapshots()
            merged = transfers.with_the_lock_in_force(backup, present)
            merged = transfers.with_the_equipment_in_use(merged, present, phone)
            transfers.finish_copy(ready, [(parts.shell.game.id, PhoneAsked(phone.name, "restore"))], merged)
            transfers.stage(ready, parts.folder)
        parts.restart_soon()
        return web.json_response({})

    @asynccontextmanager
    async def _scratch(self, place: Path) -> AsyncIterator[Path]:
        if self._busy or self._parts.folder.to_restore.exists():
            raise UserError(_("The box is busy with another file. Try again in a moment."))
        for leftover in self._parts.folder.directory.glob("transfer*"):  # from a power cut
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
            _("That is not a sound backup ({error}). {cure}").format(error=error, cure=cure)
        ) from None
