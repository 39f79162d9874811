"""Simulates a camera by throwing rendered dice in front of the real watcher."""

from collections import deque
from collections.abc import Iterator

from shutbox.core.driver import Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.troubles import Trouble
from shutbox.hardware.camera import Camera
from shutbox.hardware.dice_reader import Referee
from shutbox.rules.house import Roll
from shutbox.settings.model import CameraSettings
from shutbox.sim.render.clips import Tray
from shutbox.sim.render.die import Array
from shutbox.vision.viewer import Viewer


class RenderedCamera(Camera):
    """Stands in for the camera, with no process of its own.

    It renders frames only while something is happening or someone is looking, so a long wait costs nothing.
    """

    def __init__(self, camera: CameraSettings, report: Report, referee: Referee) -> None:
        super().__init__(camera, report, referee)
        self._tray, self._viewer = Tray(), Viewer(camera)
        self._clips: deque[Iterator[Array]] = deque([self._tray.still(600)])
        self._plugged = True

    @property
    def busy(self) -> bool:
        return bool(self._clips)

    def throw(self, roll: Roll) -> None:
        """Queues a clip of dice being thrown. It is dropped if the camera is unplugged or far behind."""
        if self._plugged and len(self._clips) < 4:
            self._clips.append(self._throwing(roll))
            self.wake()

    def plug(self, plugged: bool) -> None:
        self._plugged = plugged
        self.wake()

    def step(self, now: Millis) -> Millis:
        if not self._plugged:
            self._failed(Trouble.CAMERA_LOST, "It has been unplugged.")
        elif self._trouble == Trouble.CAMERA_LOST:
            self._works()
        if not self._clips and (self._orders.is_viewed or self.clip):
            self._clips.append(self._tray.still(100))
        if self._clips and now >= self._due:
            if (frame := next(self._clips[0], None)) is None:
                self._clips.popleft()
                return now
            self._due = now + self._tray.conditions.frame_ms
            if self._plugged:
                self._take(self._viewer.see(frame, now, self._orders), now)
        if not self._clips:
            return NEVER
        return self._due

    def _throwing(self, roll: Roll) -> Iterator[Array]:
        if self._tray.dice:
            yield from self._tray.pick_up(len(self._tray.dice), 150)
            yield from self._tray.reach(None, 150)
            yield from self._tray.still(500)
        yield from self._tray.throw(roll)
        is_allowed = len(roll) in self.referee.dice_allowed()
        yield from self._tray.still(450 if is_allowed else 1500)
