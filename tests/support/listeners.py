"""A real broker, stand-in lights and installed plug-ins, for a box to talk to."""

import json
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from shutbox.sim.fake_lights import FakeLights
from tests.support.boxes import until
from tests.support.live import reserved_port

PASSWORD = "two pints@noon"
LOOK = {"fx": 38, "sx": 90, "ix": 200, "pal": 11, "col": [[1, 2, 3]] * 3}
GREEN = {"frz": False, "fx": 0, "sx": 10, "ix": 128, "pal": 0, "col": [[0, 255, 0], [0, 0, 0], [0, 0, 0]]}
EVENING, GREENS, PATTERN, STILL, PARTY, DIM, REARRANGED, LOOP, FANFARE = 1, 2, 3, 4, 7, 8, 9, 12, 13
PRESETS = {
    EVENING: {"on": True, "bri": 40, "seg": [LOOK | {"fx": 50}] * 2},
    GREENS: {"on": True, "bri": 90, "seg": [GREEN] * 2},
    PATTERN: {"on": True, "bri": 60, "seg": [{"id": 0, "frz": True, "i": ["FF00FF", "00FFFF"]}]},
    STILL: {"on": True, "seg": [{"frz": True}] * 2},
    PARTY: {"on": True, "bri": 255, "seg": [{"fx": 70, "frz": False}, {"id": 2, "start": 5, "stop": 9}]},
    DIM: {"bri": 5},
    REARRANGED: {"on": True, "transition": 0, "seg": [{"stop": 60, "n": "All", "fx": 71}, {"stop": 0}]},
    LOOP: {"on": True, "playlist": {"ps": [EVENING, GREENS], "repeat": 0}},
    FANFARE: {"on": True, "playlist": {"ps": [PARTY, GREENS], "repeat": 1}},
}


class Broker:
    """Mosquitto on loopback, which wants a password."""

    def __init__(self, program, folder, certificate=None):
        self.port, self._certificate, self._process = reserved_port(), certificate, None
        subprocess.run(
            [program("mosquitto_passwd"), "-c", "-b", folder / "users", "box", PASSWORD], check=True
        )
        lines = [f"listener {self.port} 127.0.0.1", f"password_file {folder / 'users'}", "user root"]
        lines += [f"certfile {certificate}", f"keyfile {certificate}.key"] if certificate else []
        (folder / "mosquitto.conf").write_text("\n".join(lines))
        self._command = [program("mosquitto", "/usr/sbin/mosquitto"), "-c", folder / "mosquitto.conf"]
        self.url = f"{'mqtts' if certificate else 'mqtt'}://127.0.0.1:{self.port}"
        self.settings = {"url": self.url, "username": "box", "password": PASSWORD, "name": "pub"}

    def start(self):
        self._process = subprocess.Popen(self._command, stderr=subprocess.PIPE, text=True)
        assert any("running" in line for line in self._process.stderr)
        threading.Thread(target=self._process.stderr.read, daemon=True).start()

    def stop(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def subscriber(self):
        heard, is_ready = Heard(), threading.Event()
        heard.client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("box", PASSWORD)
        if self._certificate:
            client.tls_set(str(self._certificate))
        client.on_message = lambda _client, _data, message: heard.append((message.topic, message.payload))
        client.on_subscribe = lambda *_details: is_ready.set()
        client.connect("127.0.0.1", self.port)
        client.subscribe("#")
        client.loop_start()
        try:
            until(is_ready.is_set)
            yield heard
        finally:
            client.disconnect()
            client.loop_stop()

    def retained(self):
        """Returns the messages that a new subscriber is given, by topic."""
        with self.subscriber() as heard:
            heard.client.publish("end", "of the retained messages")
            until(lambda: heard.on("end"))
        latest = {topic: payload for topic, payload in heard if not topic.endswith(("end", "/event"))}
        return {topic: payload for topic, payload in latest.items() if payload}


class Heard(list):
    def on(self, ending):
        return [payload for topic, payload in self if topic.endswith(ending)]

    @property
    def events(self):
        return [json.loads(payload) for payload in self.on("/event")]


class Lights(ThreadingHTTPServer):
    """Serves the simulator's lights over HTTP. They have two segments, and begin switched off."""

    daemon_threads = True

    def __init__(self, channels=3):
        super().__init__(("127.0.0.1", 0), _LightsHandler)
        self.strip = FakeLights(dict(PRESETS), channels)
        segments = [LOOK | {"id": id, "start": 30 * id, "stop": 30 * id + 30} for id in (0, 1)]
        self.set(on=False, bri=77, seg=segments)
        self.url, self.answers = f"http://127.0.0.1:{self.server_port}", threading.Event()
        self.changes = []  # These are the changes that came over HTTP.
        self.refused = []  # These are the errors of the requests that the lights did not know.
        self.mishaps = iter(())  # Each request takes one: "busy", "dropped", "unanswered" or None.
        self.answers.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def state(self):
        self.strip.settle()
        return self.strip.state

    def set(self, **change):
        """Changes the lights as their owner would."""
        self.strip("/json/state", change)
        self.strip.settle()

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):
            raise sys.exception()


class _LightsHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        lights, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not lights.answers.is_set():
            return time.sleep(5)
        mishap = next(lights.mishaps, None)
        if mishap == "busy":
            return self._answer(503, {"error": 3})
        if mishap == "dropped":
            return None
        change = json.loads(body) if body else None
        try:
            answer = lights.strip(self.path, change)
        except ValueError as error:
            lights.refused.append(error)
            return self._answer(400, {"error": 9})
        if change:
            lights.changes.append(change)
        if mishap == "unanswered":
            return self._answer(504, {})
        return self._answer(200, answer)

    do_POST = do_GET  # noqa: N815

    def _answer(self, status, answer):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_details):
        pass


def install(folder, name, source, group="shutbox.listeners", function="hear"):
    """Lays a plug-in out as pip would, and returns the name of its module."""
    module = f"{name.replace('-', '_')}_{abs(hash(folder))}"
    (folder / f"{module}.py").write_text(source)
    (info := folder / f"{module}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {module}:{function}\n")
    return module
