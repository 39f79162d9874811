"""Who may do what on the web, against a real server on loopback."""

import http.client
import io
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import openpyxl
import pytest
from aiohttp import web

from shutbox.core.events import Button, Serving
from shutbox.web import downloads as files
from shutbox.web import guards
from shutbox.web.feed import Feed
from shutbox.web.site import site
from tests.app.test_lock import set_a_code
from tests.storage.test_forgetting import files_with
from tests.storage.test_full_card import full_card
from tests.support.boxes import shutbox, until
from tests.support.league import night
from tests.support.live import live_box, reserved_port

SAMPLES = Path(__file__).parents[1] / "storage/samples"
STREAMS = "/api/feed", "/api/events"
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
        assert self.ask(f"/api/host/{action}", body) == (200, b"{}")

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
        for method, path in every_route(box) - {("GET", stream) for stream in STREAMS}:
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
    ending = {f"/api/host/{action}" for action in ("end-match", "unpair", "code", "remove-code")}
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
    assert b"limit of 1 MiB" in phone.ask("/api/host/preview", b"a\n" * 600_000)[1]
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
    good, machine = phone.ask("/api/host/backup")[1], box.simulator.machine
    until(lambda: machine.status.preferences.last_copy)
    phone.do("add-players", names=["Cy"])  # which is answered once everything has been saved
    before = all_that_is_kept(box)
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
            assert (
                new.ask_and_confirm(box, "end-match", {"token": new.read("/api/host")["in_play"]})[0] == 200
            )
        assert new.ask_and_confirm(box, "restore", file)[0] == 200
        until(lambda: (new.read("/api/league") or {}).get("roster") == roster)  # noqa: B023
        assert (new.ask("/api/host")[0], old.ask("/api/host")[0]) == (200, 401)


def test_the_dice_the_code_and_the_date_are_set_from_the_phone(box, port):
    phone = Phone(port).pair(box)
    phone.choose("dice", "button")
    until(lambda: "Press ROLL" in box.state.get("screen", ()) and phone.read("/api/host"))
    phone.do("date", local="2026-12-26T20:15:00+01:00")
    phone.set_a_code(box)
    phone.choose("preset", "pub")
    box.press("roll")
    until(lambda: box.state["roll"])
    assert (
        b"is being played"
        in phone.ask("/api/host/choose", {"setting": "preset", "value": "kids", "was": "pub"})[1]
    )
    sheet = openpyxl.load_workbook(io.BytesIO(phone.ask("/api/host/history.xlsx")[1])).active
    assert (sheet["A2"].value, "ante 1" in sheet["D2"].value) == ("2026-12-26 20:15", False)  # played alone
    box.choose("Phones and TV", "Pair a phone")
    assert box.state["screen_id"] == "code"


def test_the_roster_and_the_table_download_as_workbooks(box, port):
    phone = Phone(port).pair(box)
    preview = json.loads(phone.ask("/api/host/preview", "Name;Team\nZoë;A".encode("cp1252"))[1])
    assert (preview["columns"], phone.read("/api/league")["roster"]) == (["Name", "Team"], [])
    phone.do("add-players", names=preview["new"])
    phone.do("begin-season", name="Winter")
    assert phone.ask_and_confirm(box, "end-season", {"season": 1})[0] == 200
    for name, expected in (("players", ["name", "Zoë"]), ("season-1", ["name"])):
        sheet = openpyxl.load_workbook(io.BytesIO(phone.ask(f"/api/host/{name}.xlsx")[1])).active
        assert [cell.value for cell in sheet["A"]] == expected


def test_the_scoreboard_is_switched_off_and_on_at_the_box(box, port):
    for label, answers in (("Off", False), ("TV only", True)):
        box.choose("Phones and TV", "Scoreboard", label)
        until(lambda: bool(Phone(port).read("/api/state")) == answers)  # noqa: B023
        box.press("back", "back", "back")


def preferences(box):
    return box.simulator.machine.box.shell.preferences


@pytest.mark.parametrize("from_the_phone", [True, False])
def test_the_first_code_ends_every_pairing_but_that_of_the_phone_which_asked(from_the_phone, box, port):
    customer, landlord = Phone(port).pair(box, "Customer"), Phone(port).pair(box)
    if from_the_phone:
        landlord.set_a_code(box)
        landlord.set_a_code(box, old=CODE)
    else:
        box.choose("Lock", "Set a code")
        box.press(*CODE * 2)
    assert list(preferences(box).code) == CODE
    assert [phone.ask("/api/host")[0] for phone in (customer, landlord)] == [
        401,
        200 if from_the_phone else 401,
    ]


def test_the_code_is_in_no_answer_and_no_request_can_set_it(box, port):
    phone = Phone(port).pair(box)
    assert phone.ask_and_confirm(box, "code", {"code": ["roll"] * 6})[0] == 200
    assert preferences(box).code == ()
    box.press(*CODE * 2)
    phone.choose("sound", "True")
    answers = [
        phone.ask(path)[1] for method, path in every_route(box) if method == "GET" and path not in STREAMS
    ]
    assert sum(answer.startswith(b"SQLite") for answer in answers) == 1
    assert not [answer for answer in answers if re.search(rb'"back", ?"back"', answer)]


def test_what_cannot_be_undone_needs_a_yes_and_the_code_at_the_box(box, port):
    phone = Phone(port).pair(box, "Sam")
    phone.do("add-players", names=["Ann", "Anna", "Bob"])
    phone.do("begin-season", name="Winter")
    phone.set_a_code(box)
    phone.choose("locked", "True")
    box.roll(1, 1)
    box.flip(2)
    box.roll(1, 1)
    backup = phone.ask("/api/host/backup")[1]
    phone.do("draw-cup", name="The Cup", players=[*map(phone.player, ["Ann", "Bob"])])
    match = phone.read("/api/matches/before/999")["items"][0]["id"]
    before = all_that_is_kept(box)
    for action, body, words in [
        ("merge", {"player": phone.player("Anna"), "into": phone.player("Ann")}, "Merge Anna into Ann"),
        ("restore", backup, "Replace all records"),
        ("void", {"match": match, "reason": "A dispute"}, "Void Player 1"),
        ("end-season", {"season": 1}, "End Winter"),
        ("call-off-cup", {"cup": 1}, "Call The Cup off"),
        ("remove-code", {}, "Remove the code"),
        ("choose", {"setting": "locked", "value": "False", "was": "True"}, "only in Pub and Fair"),
    ]:
        status, shown = phone.ask_and_confirm(box, action, body, agree=False)
        assert (status, shown.startswith("Sam asks"), words in shown) == (409, True, True)
    assert all_that_is_kept(box) == before
    with ThreadPoolExecutor(1) as waiting:
        asked = waiting.submit(
            phone.ask, "/api/host/merge", {"player": phone.player("Anna"), "into": phone.player("Ann")}
        )
        box.confirm(code=["roll"] * 6)
        until(lambda: box.state["screen_id"] == "wrong-code")
        assert (asked.done(), len(phone.read("/api/league")["roster"])) == (False, 3)
        box.press(*CODE)
        assert (asked.result()[0], phone.read("/api/league")["roster"]) == (200, ["Ann", "Bob"])
    changes = [(each["phone"], each["change"]) for each in phone.read("/api/host")["changes"]]
    assert changes[:3] == [("Sam", "merge"), ("Sam", "draw-cup"), ("Sam", "choose locked True")]


def test_a_question_that_nobody_answers_runs_out(box, port, monkeypatch):
    monkeypatch.setattr("shutbox.app.phone_requests.ANSWER_WITHIN_MS", 50)
    status, said = Phone(port).pair(box).ask("/api/host/code", {})
    assert (status, b"not confirmed" in said) == (409, True)
    until(lambda: box.state["screen_id"] == "start")


@pytest.mark.parametrize("from_the_phone", [True, False])
def test_restoring_an_old_backup_keeps_the_box_locked(from_the_phone, port, tmp_path):
    kept = {"records": {"directory": str(tmp_path / "records")}}
    with live_box(port, **kept) as box:
        customer, phone = Phone(port).pair(box, "Customer"), Phone(port).pair(box)
        assert shutbox("backup", tmp_path / "old.db", "--records", tmp_path / "records").returncode == 0
        phone.set_a_code(box)
        phone.choose("preset", "pub")
        if from_the_phone:
            machine = box.simulator.machine
            assert (
                phone.ask_and_confirm(box, "restore", (tmp_path / "old.db").read_bytes(), code=CODE)[0] == 200
            )
            until(lambda: box.simulator.machine is not machine)
    if not from_the_phone:
        assert shutbox("restore", tmp_path / "old.db", "--records", tmp_path / "records").returncode == 0
    with live_box(port, **kept) as box:
        assert [each.ask("/api/host")[0] for each in (customer, phone)] == [401, 200]
        box.choose("Shut down")
        assert (box.state["screen_id"], list(preferences(box).code)) == ("code", CODE)


def test_on_a_full_card_a_phone_is_told_the_truth_and_downloads_what_was_not_saved(
    box, port, tmp_path, monkeypatch
):
    Phone(port).pair(box).do("add-players", names=["Ann"])
    (tmp_path / "memory").mkdir()
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path / "memory"))
    monkeypatch.setattr(
        "shutil.disk_usage", lambda path: SimpleNamespace(free=10**9 * (path.name == "memory"))
    )
    monkeypatch.setattr(files, "TemporaryDirectory", scratch := Mock(wraps=files.TemporaryDirectory))
    with full_card():
        phone = Phone(port)
        assert phone.ask("/api/pair", {"code": box.offer_pairing(), "name": "Late"})[0] == 507
        status, said = phone.ask("/api/host/add-players", {"names": ["Bob"]})
        assert (status, b"NOT SAVED" in said) == (507, True)
        (tmp_path / "backup.db").write_bytes(phone.ask("/api/host/backup")[1])
    assert scratch.call_args.kwargs["dir"] == tmp_path / "memory"
    assert shutbox("restore", tmp_path / "backup.db", "--records", tmp_path / "new").returncode == 0
    listed = json.loads(shutbox("players", "--records", tmp_path / "new", "--json").stdout)
    assert [each["name"] for each in listed] == ["Ann", "Bob"]


def test_two_house_rules_changed_at_once_both_hold_and_a_stale_choice_is_refused(box, port):
    phone = Phone(port).pair(box)
    changes = [("moves", "strict", "any"), ("scoring", "missionary", "golf")]
    with ThreadPoolExecutor(2) as phones:
        list(
            phones.map(lambda each: phone.do("choose", setting=each[0], value=each[1], was=each[2]), changes)
        )
    assert phone.ask("/api/host/choose", {"setting": "moves", "value": "thai", "was": "any"})[0] == 409
    rules = phone.read("/api/host")["rules"]
    assert (rules["moves"]["current"], rules["scoring"]["current"]) == ("strict", "missionary")


@pytest.mark.slow
def test_a_name_is_forgotten_from_the_page_and_from_a_terminal_while_the_box_runs(box, port, tmp_path):
    phone = Phone(port).pair(box)
    phone.do("add-players", names=["Ann", "Wendeline", "Zebedee"])
    assert b"Check the spelling" in phone.ask("/api/host/forget", {"name": "Wendy"})[1]
    assert phone.ask_and_confirm(box, "forget", {"name": "wendeline"})[0] == 200
    until(lambda: (phone.read("/api/league") or {}).get("roster") == ["Ann", "Zebedee"])
    assert shutbox("players", "--records", tmp_path / "records", "--forget", "Zebedee").returncode == 0
    until(lambda: (phone.read("/api/league") or {}).get("roster") == ["Ann"])
    assert files_with("Wendeline", tmp_path) + files_with("Zebedee", tmp_path) == []
