"""A camera that throws rendered dice in front of the real watcher."""

from collections import deque
from collections.abc import Iterator

from shutbox.core.driver import Report
from shutbox.core.events import NEVER, Millis
from shutbox.core.troubles import Trouble
from shutbox.hardware.dice_reader import DiceReader, Referee
from shutbox.rules.house import Roll
from shutbox.sim.render.clips import Tray
from shutbox.sim.render.die import Array
from shutbox.vision.reader import Reader
from shutbox.vision.watcher import Watcher


class RenderedCamera(DiceReader):
    """A simulated camera.

    It renders frames only while something is happening, so a long wait costs nothing.
    """

    part = "camera"

    def __init__(self, report: Report, referee: Referee) -> None:
        super().__init__(report, referee)
        self._tray, self._watcher = Tray(), Watcher(Reader())
        self._clips: deque[Iterator[Array]] = deque([self._tray.still(600)])
        self._plugged = True
        self._due: Millis = 0

    @property
    def busy(self) -> bool:
        return bool(self._clips)

    def throw(self, roll: Roll) -> None:
        if self._plugged and len(self._clips) < 4:
            self._clips.append(self._throwing(roll))
            self.wake()

    def plug(self, plugged: bool) -> None:
        self._plugged = plugged
        self.wake()

    def step(self, now: Millis) -> Millis:
        self._works() if self._plugged else self._failed(Trouble.CAMERA_LOST, "It has been unplugged.")
        if self._clips and now >= self._due:
            frame, self._due = next(self._clips[0], None), now + self._tray.conditions.frame_ms
            if frame is None:
                self._clips.popleft()
            elif event := self._watcher.see(frame, now, self.referee.dice_allowed()):
                self._pass_on(event, now)
        return self._due if self._clips else NEVER

    def close(self) -> None:
        """Does nothing, since it holds nothing open."""

    def _throwing(self, roll: Roll) -> Iterator[Array]:
        if self._tray.dice:
            yield from self._tray.pick_up(len(self._tray.dice), 150)
            yield from self._tray.reach(None, 150)
            yield from self._tray.still(500)
        yield from self._tray.throw(roll)
        yield from self._tray.still(450 if len(roll) in self.referee.dice_allowed() else 1500)
