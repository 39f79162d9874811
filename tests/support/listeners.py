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

from tests.support.boxes import until
from tests.support.live import reserved_port

PASSWORD = "two pints@noon"
BYTE = range(256)
# From the tables in WLED's page on its JSON API.
STATE_KEYS = {"on": bool, "bri": BYTE, "tt": range(65536), "ps": range(1, 251), "seg": list}
SEGMENT_KEYS = dict.fromkeys(("id", "start", "stop", "fx", "sx", "ix", "pal"), BYTE)
SEGMENT_KEYS |= {"on": bool, "frz": bool, "col": list}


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


class Heard(list):
    def on(self, ending):
        return [payload for topic, payload in self if topic.endswith(ending)]

    @property
    def events(self):
        return [json.loads(payload) for payload in self.on("/event")]


class Lights(ThreadingHTTPServer):
    """Two segments, and a preset 7 that adds a third. It refuses whatever WLED's tables do not allow."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _LightsHandler)
        look = {"on": True, "frz": False, "fx": 38, "sx": 90, "ix": 200, "pal": 11, "col": [[1, 2, 3]] * 3}
        segments = [look | {"id": id, "start": 30 * id, "stop": 30 * id + 30} for id in (0, 1)]
        self.state = {"on": False, "bri": 77, "pl": -1, "seg": segments}
        self.url, self.changes, self.answers = f"http://127.0.0.1:{self.server_port}", [], threading.Event()
        self.answers.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def change(self, change):
        for keys, values in [(STATE_KEYS, change), *((SEGMENT_KEYS, each) for each in change.get("seg", []))]:
            for key, value in values.items():
                assert value in keys[key] if isinstance(keys[key], range) else isinstance(value, keys[key])
        self.changes.append(change)
        segments = {each["id"]: each for each in self.state["seg"]}
        for each in [{"id": 2, "start": 5, "stop": 9}] if change.get("ps") == 7 else change.get("seg", []):
            segments[each["id"]] = segments.get(each["id"], {}) | each
        kept = {key: change[key] for key in ("on", "bri") if key in change}
        self.state = self.state | kept | {"seg": [each for each in segments.values() if each["stop"]]}

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):
            raise sys.exception()


class _LightsHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.server.answers.is_set():
            return time.sleep(5)
        assert self.path == "/json/state"
        if body:
            self.server.change(json.loads(body))
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps({"success": True} if body else self.server.state).encode())

    do_POST = do_GET  # noqa: N815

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
