"""Times a flip until its pixels arrive, with nobody on the scoreboard and with thirty, in turn."""

import selectors
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from statistics import median

from scripts.benchmarks.timing import SlowOled
from shutbox.app.drivers import clock
from shutbox.settings.connections import WebSettings
from shutbox.settings.model import DiceSettings, Settings
from shutbox.sim.simulator import Simulator
from shutbox.web.scoreboard import Scoreboard

WATCHERS, STALLED, SPELLS = 30, 6, 6
HANDSHAKE = (
    b"GET /api/feed HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def crowd(port: int) -> None:
    """Opens the watchers' connections, in a process of its own. The first `STALLED` of them never read."""
    pages = [socket.create_connection(("127.0.0.1", port)) for _ in range(WATCHERS)]
    reading = selectors.DefaultSelector()
    for page in pages:
        page.sendall(HANDSHAKE)
    for page in pages[STALLED:]:
        reading.register(page, selectors.EVENT_READ, page)
    assert all(b"101 Switching" in page.recv(65536) for page in pages[STALLED:])
    print("watching", flush=True)
    end = time.monotonic() + 60
    while time.monotonic() < end:
        for key, _ in reading.select(1):
            if not key.data.recv(65536):
                return


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    oled, settings = SlowOled(400), Settings(dice=DiceSettings("serial"), web=WebSettings(True, port=port))
    simulator = Simulator(settings, clock(), oled=oled, scoreboard=Scoreboard)
    threading.Thread(target=simulator.run, daemon=True).start()
    time.sleep(2)
    simulator.throw_in_tray((6, 6))

    def flips() -> list[float]:
        time.sleep(1)
        return [
            oled.time(partial(simulator.header.ground, pin, shut))[0]
            for pin in settings.box.pins
            for shut in (True, False)
        ]

    alone, watched = [], []
    for _ in range(SPELLS):
        alone += flips()
        with subprocess.Popen(
            [sys.executable, "-m", "scripts.benchmarks.watchers", str(port)], stdout=subprocess.PIPE
        ) as pages:
            assert pages.stdout
            assert pages.stdout.readline() == b"watching\n"
            watched += flips()
            assert pages.poll() is None, "the watchers were dropped"
            pages.kill()
    without, crowded = median(alone), median(watched)
    print(f"alone {without:.1f} ms, {WATCHERS} watchers {crowded:.1f} ms: {crowded / without:.2f} times")


if __name__ == "__main__":
    if sys.argv[1:]:
        crowd(int(sys.argv[1]))
    else:
        main()
