"""Times a flip with nothing listening, and with everything listening and one plug-in hanging.

It needs Mosquitto. Each side runs in a process of its own, and the two take turns.
"""

import json
import shutil
import subprocess
import sys
import threading
import time
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

from scripts.benchmarks.flip import PINS
from scripts.benchmarks.timing import SlowOled
from shutbox.app.drivers import clock
from shutbox.app.loop import Loop
from shutbox.settings.model import Settings
from shutbox.settings.reading import changed
from shutbox.sim.simulator import Simulator
from shutbox.web.scoreboard import Scoreboard

PLUGINS = {"idle": "def hear(event): pass", "hung": "import time\ndef hear(event): time.sleep(999)"}
SPELLS = 4


def flip(sections: dict[str, Any]) -> list[tuple[float, float]]:
    """Returns when each flip was made, and how many milliseconds its pixels took."""
    oled, settings = SlowOled(400), changed(Settings(), sections | {"dice": {"source": "serial"}})
    simulator = Simulator(settings, clock(), oled=oled, scoreboard=Scoreboard)
    threading.Thread(target=Loop(simulator.assembly).run, daemon=True).start()
    time.sleep(4)
    simulator.throw_in_tray((6, 6))
    time.sleep(1.5)
    made_at = []

    def move(pin: int, shut: bool) -> None:
        made_at.append(clock())
        simulator.header.ground(pin, shut)

    taken = [oled.time(partial(move, pin, shut))[0] for pin in PINS * 2 for shut in (True, False)]
    return list(zip(made_at, taken, strict=True))


def in_a_process(sections: dict[str, Any], folder: str) -> Any:
    command = sys.executable, "-m", "scripts.benchmarks.listeners", json.dumps(sections), folder
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def listen_over_http(port: int, arrivals: list[float]) -> None:
    time.sleep(3.5)
    with urlopen(f"http://127.0.0.1:{port}/api/events") as stream:
        try:
            arrivals.extend(clock() for line in stream if b'"flip"' in line)
        except Exception:  # noqa: BLE001 - the box's process ends in the middle of the stream
            return


def main(folder: str) -> None:
    support = import_module("tests.support.listeners")  # it has the broker and the lights
    broker = support.Broker(lambda *names: next(filter(None, map(shutil.which, names))), Path(folder))
    broker.start()
    for name, source in PLUGINS.items():
        support.install(Path(folder), name, source)
    port, times = support.reserved_port(), {name: list[float]() for name in ("off", "on", "MQTT", "HTTP")}
    everything = {"mqtt": broker.settings, "wled": {"url": support.Lights().url}}
    everything |= {"plugins": {"enabled": list(PLUGINS)}, "web": {"enabled": True, "port": port}}
    for _ in range(SPELLS):
        times["off"] += [taken for _at, taken in in_a_process({}, folder)]
        arrivals: dict[str, list[float]] = {"MQTT": [], "HTTP": []}
        threading.Thread(target=listen_over_http, args=(port, arrivals["HTTP"])).start()
        with broker.subscriber() as heard:

            def note(
                _client: object, _data: object, message: Any, times: list[float] = arrivals["MQTT"]
            ) -> None:
                if b'"type":"flip"' in message.payload:
                    times.append(clock())

            heard.client.on_message = note
            flips = in_a_process(everything, folder)
        times["on"] += [taken for _at, taken in flips]
        for name, arrived in arrivals.items():
            times[name] += [end - start for (start, _taken), end in zip(flips, arrived, strict=True)]
    broker.stop()
    off, on = median(times["off"]), median(times["on"])
    print(f"To the display: {off:.1f} ms with nothing, and {on:.1f} ms with everything ({on / off:.2f})")
    for name in ("MQTT", "HTTP"):
        print(f"To a subscriber over {name}: {median(times[name]):.1f} ms ({median(times[name]) / on:.2f})")


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.path.append(sys.argv[2])
        print(json.dumps(flip(json.loads(sys.argv[1]))))
    else:
        with TemporaryDirectory() as scratch:
            main(scratch)
