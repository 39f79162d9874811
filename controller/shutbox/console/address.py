"""The scoreboard's address, as a code for a phone to scan."""

from dataclasses import dataclass

from shutbox.activity import Activity, Close, Effects, View
from shutbox.events import Event, Millis, Pressed, Serving
from shutbox.screen.canvas import HEIGHT, STRONG, Canvas
from shutbox.screen.fonts import TINY

BESIDE = HEIGHT + 3
LETTERS_A_LINE = 12


@dataclass(frozen=True)
class AddressScreen(View):
    serving: Serving

    def draw(self, canvas: Canvas) -> None:
        rows = self.serving.code
        scale = 2 if len(rows) <= 29 else 1
        margin = (HEIGHT - scale * len(rows)) // 2
        canvas.pen.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=255)  # scanners expect dark on light
        for y, row in enumerate(rows):
            for x in (x for x, dark in enumerate(row) if dark):
                left, top = margin + x * scale, margin + y * scale
                canvas.pen.rectangle((left, top, left + scale - 1, top + scale - 1), fill=0)
        canvas.text("Scan for the", 3, STRONG, left=BESIDE)
        canvas.text("scoreboard", 14, STRONG, left=BESIDE)
        host, _, port = self.serving.address.removeprefix("http://").rstrip("/").rpartition(":")
        lines = [*(host[at : at + LETTERS_A_LINE] for at in range(0, len(host), LETTERS_A_LINE)), f":{port}"]
        for place, line in enumerate(lines):
            canvas.text(line, 32 + 9 * place, (TINY,), left=BESIDE)


class Address(Activity):
    def __init__(self, serving: Serving) -> None:
        self._serving = serving

    def handle(self, event: Event, now: Millis) -> Effects:
        if isinstance(event, Pressed):
            yield Close()

    def view(self, now: Millis) -> View:
        return AddressScreen(self._serving)
