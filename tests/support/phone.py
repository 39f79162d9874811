"""A phone that uses the host's page over HTTP, and keeps its pairing cookie."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

CODE = ["next", "back", "back", "roll", "next", "roll"]


class Phone:
    def __init__(self, port):
        self.port, self.cookie = port, ""

    def ask(self, path, body=None, **headers):
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Content-Type": "application/json", "Cookie": self.cookie} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET" if body is None else "POST", path, sent, headers)
            response = connection.getresponse()
            self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
            return response.status, response.read()

    def do(self, action, **body):
        assert self.save(action, body) == (200, b"{}")

    def save(self, action, body):
        """Sends a form as a page does that has just been drawn."""
        return self.ask(f"/api/host/{action}", self.form(action) | body)

    def form(self, action):
        """Returns the field with which a form says what it showed, if it has one."""
        if action == "seat":
            return {"was": self.read("/api/host")["seated"]}
        if action in ("mqtt", "wled", "camera-area"):
            return {"was": self.read("/api/host")[action.replace("-", "_")]["version"]}
        return {}

    def choose(self, setting, value):
        shown = self.read("/api/host")
        self.do(
            "choose", setting=setting, value=value, was=(shown["rules"] | shown["box"])[setting]["current"]
        )

    def player(self, name):
        return next(player for player in self.read("/api/host")["recent_first"] if player["name"] == name)

    def ask_and_confirm(self, box, action, body, **answer):
        """Returns the status, and what the panel asked."""
        with ThreadPoolExecutor(1) as waiting:
            asked = waiting.submit(self.ask, f"/api/host/{action}", body)
            shown = box.confirm(**answer)
            return asked.result()[0], shown

    def set_a_code(self, box, old=()):
        assert self.ask_and_confirm(box, "code", {}, code=old)[0] == 200
        box.press(*CODE * 2)

    def read(self, path):
        with suppress(OSError):  # while the box starts again
            return json.loads(self.ask(path)[1])

    def pair(self, box, name="Landlord"):
        assert self.ask("/api/pair", {"code": box.offer_pairing(), "name": name})[0] == 200
        box.press("back")
        return self
