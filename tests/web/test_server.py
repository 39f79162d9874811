import os
import select
import socket
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
import segno
from aiohttp import web

from scripts.benchmarks.watchers import HANDSHAKE
from shutbox.core.events import Button, Serving
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.web.server import Server
from tests.sim.test_page import ask
from tests.support import eyes
from tests.support.boxes import SHUTBOX, settings, until
from tests.support.live import live_box, reserved_port


def watch(port, stack):
    page = stack.enter_context(socket.socket())
    page.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    page.connect(("127.0.0.1", port))
    page.sendall(HANDSHAKE)
    return page.recv(12)[9:]


def test_the_real_command_serves_on_loopback_and_takes_no_orders(tmp_path):
    port = reserved_port()
    (tmp_path / "box.toml").write_text(f"web = {{enabled = true, port = {port}}}\ndisplay.bus = 31")
    mock = os.environ | {"GPIOZERO_PIN_FACTORY": "mock"}

    def state():
        with suppress(OSError):
            return ask(f"http://127.0.0.1:{port}/api/state")[1]

    with (
        subprocess.Popen([*SHUTBOX, "run", "--config", tmp_path / "box.toml"], env=mock) as box,
        ExitStack() as stack,
    ):
        stack.callback(box.terminate)
        until(state)
        for method in ("POST", "PUT", "DELETE", "PATCH"):
            for path in ("", "api/sim", "api/state", "api/feed", "static/board.js"):
                request = urllib.request.Request(
                    f"http://127.0.0.1:{port}/{path}", b'{"flip": 1}', method=method
                )
                with suppress(urllib.error.HTTPError):
                    urllib.request.urlopen(request)
                    raise AssertionError(f"{method} /{path} was accepted")
        assert state()["open"] == list(range(1, 10))
        with socket.socket() as other_address:
            assert other_address.connect_ex(("127.0.0.2", port)) != 0
        assert watch(port, stack) == b"101"
        box.terminate()
        assert box.wait(10) == 0


def test_a_port_in_use_is_a_fault_that_stops_no_game_and_clears(monkeypatch):
    monkeypatch.setattr("shutbox.web.scoreboard.RETRY_MS", 50)
    with socket.create_server(("127.0.0.1", 0)) as squatter, live_box(squatter.getsockname()[1]) as box:
        box.roll(6, 3)
        assert box.state["faults"] == ["web"]
        squatter.close()
        until(lambda: box.state["faults"] == [])
        assert ask(box.address + "api/state")[1]["roll"] == [6, 3]


@pytest.mark.slow
def test_watchers_are_capped_and_a_stalled_one_is_dropped(monkeypatch):
    monkeypatch.setattr("shutbox.web.feed.MAX_WATCHERS", 3)
    monkeypatch.setattr("shutbox.web.feed.STALL_SECONDS", 0.3)
    port = reserved_port()
    with live_box(port), ExitStack() as stack:
        assert [watch(port, stack) for _ in range(4)] == [b"101"] * 3 + [b"503"]
    monkeypatch.setattr("shutbox.web.feed.HEARTBEAT_SECONDS", 0.005)
    with live_box(port), ExitStack() as stack:
        assert [watch(port, stack) for _ in range(3)] == [b"101"] * 3
        until(lambda: watch(port, stack) == b"101")


def test_connections_that_ask_for_nothing_are_capped_too(monkeypatch):
    monkeypatch.setattr("shutbox.web.server.MAX_CONNECTIONS", 2)
    port = reserved_port()
    with live_box(port), ExitStack() as stack:
        assert [watch(port, stack) for _ in range(2)] == [b"101"] * 2
        assert stack.enter_context(socket.create_connection(("127.0.0.1", port), 10)).recv(1) == b""


def test_the_panels_qr_code_scans():
    address = "http://192.168.100.200:8080/"
    with ScenarioRunner(settings()) as runner:
        runner.simulator.assembly.inbox.append(
            Serving(address, tuple(map(bytes, segno.make_qr(address).matrix)))
        )
        runner.hold(Button.BACK)
        runner.choose("Scoreboard")
        assert eyes.qr_code(runner.simulator.oled.frame()) == address


def test_a_burst_of_connections_does_not_pass_the_limit(monkeypatch):
    monkeypatch.setattr("shutbox.web.server.MAX_CONNECTIONS", 20)
    with ExitStack() as stack, ThreadPoolExecutor(1) as own_thread:  # a browser's loop may have this one
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        server = own_thread.submit(Server, web.Application(), listener).result()
        clients = [stack.enter_context(socket.create_connection(listener.getsockname())) for _ in range(60)]
        for _ in range(10):
            own_thread.submit(server.serve, 0.02).result()
        closed = select.select(clients, [], [], 0)[0]
        own_thread.submit(server.close).result()
    assert len(closed) == 40
