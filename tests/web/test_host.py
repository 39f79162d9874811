"""Who may do what on the web, against a real server on loopback."""

import http.client
import io
import json
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import openpyxl
import pytest
from aiohttp import web

from shutbox.api import files, guards
from shutbox.messages.events import Button, Serving
from shutbox.web.feed import Feed
from shutbox.web.site import site
from tests.console.test_lock import set_a_code
from tests.support.boxes import until
from tests.support.league import night
from tests.support.live import live_box, reserved_port

SAMPLES = Path(__file__).parents[1] / "records/samples"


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
        assert self.ask(f"/api/host/{action}", body) == (200, b"{}")

    def read(self, path):
        with suppress(OSError):  # while the box starts again
            return json.loads(self.ask(path)[1])

    def pair(self, box):
        assert self.ask("/api/pair", {"code": box.offer_pairing(), "name": "Landlord"})[0] == 200
        box.press("back")
        return self


@pytest.fixture
def port():
    return reserved_port()


@pytest.fixture
def box(port, tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "BURST", 10_000)
    with live_box(port, records={"directory": str(tmp_path / "records")}) as box:
        yield box


def every_route(box):
    app = site("board.html", dict, Feed(), str)
    box.simulator.machine._api().add_to(app)
    routes = (route for route in app.router.routes() if isinstance(route.resource, web.Resource))
    return {
        (route.method, re.sub(r"\{\w+\}", "1", route.resource.canonical))
        for route in routes
        if route.method != "HEAD"
    }


def all_that_is_kept(box):
    with closing(sqlite3.connect(box.simulator.machine.store.folder.database)) as connection:
        return list(connection.iterdump())


def test_unpaired_no_route_changes_anything_or_gives_the_hosts_things_away(box, port):
    Phone(port).pair(box).do("add-players", names=["Ann"])
    before, stranger, answers = all_that_is_kept(box), Phone(port), {}
    for stranger.cookie in (
        "",
        "shutbox=",
        f"shutbox={box.simulator.machine.box.shell.preferences.phones[0].digest}",
    ):
        for method, path in every_route(box) - {("GET", "/api/events")}:
            body = {"code": "000000", "name": "Ann", "turn": 1} if method == "POST" else None
            answers[method, path] = stranger.ask(path, body)[0]
        assert {status for (_, path), status in answers.items() if path.startswith("/api/host")} == {401}
    assert {
        path: status for (method, path), status in answers.items() if method == "POST" and status != 401
    } == {
        "/api/pair": 409,
        "/api/sign": 403,
    }
    assert (len(answers) > 40, max(answers.values()) < 500, all_that_is_kept(box)) == (True, True, before)


def test_paired_no_route_touches_the_tiles_the_dice_or_a_score(box, port):
    phone = Phone(port).pair(box)
    box.roll(6, 3)
    hopes = {"flip": 9, "standing": [], "roll": [1, 1], "score": 0, "setting": "score", "value": "0"}
    ending = {"/api/host/end-match", "/api/host/unpair"}
    for path in (path for method, path in every_route(box) if method == "POST" and path not in ending):
        for body in (hopes, b"[" * 50_000, b"\xff", {"names": [1]}, {"match": 10**30, "reason": "x"}):
            assert phone.ask(path, body)[0] < 500, (path, body)
    assert (box.state["open"], box.state["roll"], box.state["turns"]) == (list(range(1, 10)), [6, 3], [])


def test_other_sites_and_other_host_names_are_refused(box, port):
    phone = Phone(port).pair(box)
    for method, path in every_route(box):
        body = {} if method == "POST" else None
        assert phone.ask(path, body, Host=f"elsewhere.example:{port}")[0] == 403
        assert phone.ask(path, body, Origin="http://127.0.0.1:1")[0] == 403
    assert phone.ask("/api/host/backup", Sec_Fetch_Site="same-site")[0] == 403
    assert phone.ask("/api/host/end-match", {}, Content_Type="text/plain")[0] == 415
    assert phone.ask("/board", Sec_Fetch_Site="cross-site", Host=f"LOCALHOST:{port}")[0] == 200


def test_a_named_host_is_answered(port):
    with live_box(port, web={"enabled": True, "port": port, "names": ["Box.lan"]}):
        assert Phone(port).ask("/api/state", Host="box.lan")[0] == 200


def test_guesses_sizes_and_rates_are_limited(box, port, monkeypatch):
    code, guesser = box.offer_pairing(), Phone(port)
    said = [guesser.ask("/api/pair", {"code": guess, "name": "X"})[1] for guess in (*["é"] * 5, code)]
    assert (b"no longer good" in said[-1], guesser.cookie) == (True, "")
    box.press("back")
    phone = Phone(port).pair(box)
    assert phone.ask("/api/host/add-players", {"names": ["a" * 70_000]})[0] == 413
    assert b"limit of 1 MiB" in phone.ask("/api/host/import", b"a\n" * 600_000)[1]
    monkeypatch.setattr(guards, "BURST", 5)
    monkeypatch.setattr(guards, "A_SECOND", 0.01)
    assert [phone.ask("/api/league")[0] for _ in range(7)][::6] == [200, 429]


def test_pairing_is_behind_the_lock_and_its_code_runs_out(tmp_path):
    with night(tmp_path) as box:
        set_a_code(box, [Button.NEXT] * 6)
        box.restart()
        box.simulator.machine.inbox.append(Serving("http://127.0.0.1/", (), ()))
        box.hold(Button.BACK)
        for label in ("Phones and TV", "Pair a phone"):
            box.choose(label)
        assert box.screen.id == "code"
        for _ in range(6):
            box.press(Button.NEXT)
        assert box.screen.id == "pairing"
        box.wait(120_000)
        assert "Not paired" in box.state["screen"]


def test_a_bad_restore_changes_nothing(box, port, monkeypatch):
    phone = Phone(port).pair(box)
    phone.do("add-players", names=["Ann"])
    good, before, machine = phone.ask("/api/host/backup")[1], all_that_is_kept(box), box.simulator.machine
    too_new = good[:60] + (99).to_bytes(4) + good[64:]
    for bad in (b"", b"Name\nAnn", good[: len(good) // 2], good.replace(b"Ann", b"Bob"), too_new):
        status, said = phone.ask("/api/host/restore", bad)
        assert (status, b"Nothing was changed" in said) == (409, True)
    monkeypatch.setattr(files, "LARGEST_BACKUP_MIB", 0)
    assert b"over the limit" in phone.ask("/api/host/restore", good)[1]
    assert (all_that_is_kept(box), box.simulator.machine) == (before, machine)
    assert {path.name.split(".")[0] for path in machine.store.folder.directory.glob("*[!e]")} <= {
        "records",
        "backup",
        "box",
    }


@pytest.mark.slow
def test_a_restore_brings_back_no_unpaired_phone_and_takes_a_first_releases_backup(box, port):
    old, new = Phone(port).pair(box), Phone(port).pair(box)
    new.do("add-players", names=["Ann"])
    backup = new.ask("/api/host/backup")[1]
    old.do("unpair")
    for file, roster in (((SAMPLES / "1/signed-scores.db").read_bytes(), []), (backup, ["Ann"])):
        if box.state["in_play"]:
            new.do("end-match")
        assert new.ask("/api/host/restore", file)[0] == 200
        until(lambda: (new.read("/api/league") or {}).get("roster") == roster)  # noqa: B023
        assert (new.ask("/api/host")[0], old.ask("/api/host")[0]) == (200, 401)


def test_the_dice_the_code_and_the_date_are_set_from_the_phone(box, port):
    phone = Phone(port).pair(box)
    phone.do("choose", setting="dice", value="button")
    until(lambda: "Press ROLL" in box.state.get("screen", ()) and phone.read("/api/host"))
    phone.do("date", local="2026-12-26T20:15:00+01:00")
    phone.do("code", code=["next"] * 6)
    phone.do("choose", setting="preset", value="pub")
    box.press("roll")
    until(lambda: box.state["roll"])
    assert b"is being played" in phone.ask("/api/host/choose", {"setting": "preset", "value": "kids"})[1]
    sheet = openpyxl.load_workbook(io.BytesIO(phone.ask("/api/host/history.xlsx")[1])).active
    assert (sheet["A2"].value, "ante 1" in sheet["D2"].value) == ("2026-12-26 20:15", True)
    box.choose("Phones and TV", "Pair a phone")
    assert box.state["screen_id"] == "code"


def test_the_roster_and_the_table_download_as_workbooks(box, port):
    phone = Phone(port).pair(box)
    assert json.loads(phone.ask("/api/host/import", "Name;Team\nZoë;A".encode("cp1252"))[1])["added"] == 1
    for name, expected in (("players", ["name", "Zoë"]), ("season-1", ["name"])):
        sheet = openpyxl.load_workbook(io.BytesIO(phone.ask(f"/api/host/{name}.xlsx")[1])).active
        assert [cell.value for cell in sheet["A"]] == expected


def test_the_scoreboard_is_switched_off_and_on_at_the_box(box, port):
    for label, answers in (("Off", False), ("TV only", True)):
        box.choose("Phones and TV", "Scoreboard", label)
        until(lambda: bool(Phone(port).read("/api/state")) == answers)  # noqa: B023
        box.press("back", "back", "back")
