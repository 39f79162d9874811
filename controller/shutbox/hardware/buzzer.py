"""A passive buzzer on a PWM pin."""

from collections import deque

from gpiozero import Factory, OutputDevice

from shutbox.core.events import NEVER, Millis, Sound
from shutbox.hardware.pins import claiming

REST = 0
# By volume. A pulse wave's fundamental goes as the sine of its duty, so these are -18, -8 and 0 dB.
DUTIES = {1: 0.04, 2: 0.13, 3: 0.5}
# (hertz, milliseconds). Good news rises and is high; a foul is low and long.
# Each tune opens on a pitch that is heard nowhere else.
TUNES: dict[Sound, tuple[tuple[int, int], ...]] = {
    Sound.CLICK: ((1760, 15),),
    Sound.ROLL: ((660, 15), (REST, 25), (880, 15), (REST, 25), (740, 15)),
    Sound.LEGAL: ((1047, 40), (1568, 55)),
    Sound.FOUL: ((220, 220), (REST, 60), (196, 360)),
    Sound.OOPS: ((587, 90), (494, 140)),
    Sound.REFUSED: ((330, 70), (REST, 50), (311, 70)),
    Sound.TURN_OVER: ((784, 130), (659, 130), (523, 240)),
    Sound.WIN: ((698, 110), (880, 110), (1397, 280)),
    Sound.SHUT_BOX: ((988, 110), (1245, 110), (1480, 110), (1976, 220), (REST, 40), (1480, 110), (1976, 440)),
    Sound.TUMBLE: ((415, 12), (REST, 60), (466, 12), (REST, 70), (392, 12), (REST, 85), (440, 12)),
    Sound.NEW_LEADER: ((831, 80), (1109, 80), (REST, 30), (1109, 80), (1661, 200)),
    Sound.NEAR_MISS: ((622, 160), (554, 160), (370, 360)),
}


class Buzzer:
    """Plays tunes. Setting a pitch never blocks, so the game's own loop steps it."""

    def __init__(self, pin: int, factory: Factory) -> None:
        with claiming(pin):
            # TonalBuzzer stops at 880 Hz, well below where a piezo is loud, and keeps PWM on in silence.
            self._output = OutputDevice(pin, pin_factory=factory)
        self._notes: deque[tuple[int, int]] = deque()
        self._due, self._duty = NEVER, 0.0

    def play(self, sound: Sound, volume: int = max(DUTIES)) -> None:
        """Starts a tune, and cuts off any that is still playing."""
        self._notes, self._due, self._duty = deque(TUNES[sound]), 0, DUTIES[volume]

    def step(self, now: Millis) -> Millis:
        if now >= self._due:
            pitch, length = self._notes.popleft() if self._notes else (REST, NEVER)
            self._sound(pitch)
            self._due = now + length
        return self._due

    def close(self) -> None:
        if not self._output.closed:
            self._sound(REST)
        self._output.close()

    def _sound(self, pitch: int) -> None:
        # At a duty of 0, lgpio would go on writing the pin twice a cycle.
        self._output.pin.frequency = pitch or None
        self._output.pin.state = self._duty if pitch else 0
