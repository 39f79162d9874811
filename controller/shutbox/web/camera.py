"""The host's routes for setting the camera up: its live picture, the tray's area, trial throws and a clip."""

import asyncio
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from aiohttp import web
from msgspec import Meta, Struct

from shutbox.core.errors import UserError
from shutbox.core.events import DiceRead, Reason
from shutbox.core.language import N_, _
from shutbox.hardware.camera import Camera
from shutbox.settings.checks import is_an_area
from shutbox.settings.commands import TryTheCamera
from shutbox.vision.news import CLIP_MS
from shutbox.web import guards
from shutbox.web.context import Ask, NotSavedError, RequestContext

Percent = Annotated[int, Meta(ge=0, le=100)]

CLIP_PATIENCE_SECONDS = CLIP_MS / 1000 + 8
LAST_THROW_SECONDS = 3  # Dice that are thrown as a clip ends have this long to stop.
UNCLEAR = N_("A face was not clear.")
_DOUBTS: dict[str, tuple[Reason, ...]] = {
    N_("A hand seemed to put them there."): (
        "set down",
        "perhaps pushed",
        "set down in turn",
        "tipped over",
        "interfered with",
    ),
    N_("There were too many dice."): ("knocked another", "too many dice"),
    N_("Something hid a die."): ("a die may be hidden", "a finger is on it", "vanished"),
    N_("Something else is in the tray."): ("not a die",),
}
REASONS = {reason: words for words, reasons in _DOUBTS.items() for reason in reasons}


class Area(Struct):
    """The tray's left, top, right and bottom, in percent of the picture."""

    area: tuple[Percent, Percent, Percent, Percent]
    was: str  # This is the version of the area that the page showed.


class CameraRoutes:
    """The camera's routes. The box holds only the latest picture, in memory, and only while a host looks."""

    def __init__(self, context: RequestContext) -> None:
        self._context = context

    async def look(self, request: web.Request) -> web.Response:
        """Returns the latest picture, its problems and the trial throws, and asks for more pictures."""
        await guards.body(request, guards.Nothing)
        status, camera = self._context.status, self._camera
        camera.look()
        view, needed = camera.view, status.league_game.confidence_needed
        trials = [
            {"dice": read.roll, "doubt": _doubt_about(read, needed)} for read in status.trial_throws or ()
        ]
        problems = [fault.title for fault in status.faults if fault.part == "camera"]
        picture = None
        if view and not problems:
            picture = b64encode(view.picture).decode()
            problems = [_(problem) for problem in view.problems]
        return web.json_response(
            {
                "picture": picture,
                "problems": problems,
                "faces": view.faces if view else [],
                "is_a_trial": status.trial_throws is not None,
                "trials": trials,
            }
        )

    def area_as_json(self) -> dict[str, Any] | None:
        """Returns the tray's area for the page, or None if the dice do not come from the camera."""
        settings = self._context.status.settings
        if settings.dice.source != "camera":
            return None
        return {"area": settings.camera.area, "version": self._context.version_of("camera-area")}

    async def set_area(self, marked: Area, ask: Ask) -> None:
        """Saves the area that the host has marked as the tray."""
        if not is_an_area(marked.area):
            raise UserError(_("That area is too small. Drag its corners farther apart."))
        details = ", ".join(map(str, marked.area))
        await self._context.set_option("camera-area", marked.area, marked.was, ask, details)

    async def switch_the_trial(self, command: TryTheCamera, ask: Ask | None = None) -> None:
        """Begins or ends trial throws. They change nothing that is stored, so the request is not recorded."""
        if command.is_on != (self._context.status.trial_throws is not None):
            with suppress(NotSavedError):
                await self._context.ask(command)

    async def record(self, path: Path) -> None:
        """Records a clip. Between matches, the throws that are made for it are trial throws."""
        camera, status = self._camera, self._context.status
        if status.in_play or status.trial_throws is not None:
            await self._record(camera, path)
            return
        await self.switch_the_trial(TryTheCamera(is_on=True))
        try:
            await self._record(camera, path)
            await asyncio.sleep(LAST_THROW_SECONDS)
        finally:
            await self.switch_the_trial(TryTheCamera(is_on=False))

    async def _record(self, camera: Camera, path: Path) -> None:
        camera.clip = str(path)
        camera.wake()
        try:
            async with asyncio.timeout(CLIP_PATIENCE_SECONDS):
                while camera.finished_clip != str(path):
                    await asyncio.sleep(0.1)
        except TimeoutError:
            raise UserError(_("The camera has sent no clip. Check its cable.")) from None
        finally:
            camera.clip = ""
        if not (await asyncio.to_thread(path.exists)):
            raise UserError(_("The clip could not be saved. The SD card may be full."))

    @property
    def _camera(self) -> Camera:
        if not isinstance(camera := self._context.driver("camera"), Camera):
            raise UserError(_("The camera is off. Choose it under Dice first."))
        return camera


def _doubt_about(read: DiceRead, confidence_needed: float) -> str:
    """Returns why the box would ask about a throw, or nothing if it would count it."""
    if read.confidence > confidence_needed:
        return ""
    return _(REASONS.get(read.reason, UNCLEAR))
