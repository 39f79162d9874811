import logging
import os
import re
import socket
import subprocess
from pathlib import Path

from shutbox.app import systemd
from shutbox.app.systemd import JournalFormatter, ask_to_power_off
from shutbox.core.events import Button
from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import SHUTBOX, settings, until

SYSTEMD = Path(__file__).parents[2] / "systemd"


def test_the_units_verify(program, tmp_path):
    for unit in SYSTEMD.glob("shutbox*"):
        (tmp_path / unit.name).write_text(
            re.sub(r"/(opt/shutbox/|usr/bin/|var/lib/\S+/bin/)\S+", "/bin/true", unit.read_text())
        )
    command = [program("systemd-analyze"), "verify", "--recursive-errors=no", *tmp_path.glob("shutbox*")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_exposure_is_at_most_3(program):
    command = [program("systemd-analyze"), "security", "--offline=true", SYSTEMD / "shutbox.service"]
    report = subprocess.check_output(command, text=True)
    assert float(re.search(r"exposure level for \S+ (\d+\.\d)", report)[1]) <= 3.0


def test_ready_then_the_watchdog_then_a_clean_stop_on_a_real_socket(tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0shutbox-test-{os.getpid()}")
        systemd.settimeout(30)
        (tmp_path / "box.toml").write_text("display.bus = 31")
        environment = os.environ | {
            "NOTIFY_SOCKET": f"@shutbox-test-{os.getpid()}",
            "WATCHDOG_USEC": "300000",
            "GPIOZERO_PIN_FACTORY": "mock",
            "STATE_DIRECTORY": str(tmp_path),
        }
        with subprocess.Popen([*SHUTBOX, "run", "--config", tmp_path / "box.toml"], env=environment) as box:
            first = [systemd.recv(64) for _ in range(3)]
            box.terminate()
            assert set(iter(lambda: systemd.recv(64), b"STOPPING=1")) <= {b"WATCHDOG=1"}
    assert (first, box.returncode) == ([b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"], 0)
    assert (tmp_path / "records.db").exists()


def test_the_log_has_priorities(monkeypatch):
    monkeypatch.setenv("JOURNAL_STREAM", "8:1")
    record = logging.makeLogRecord({"msg": "Tray is unplugged", "levelno": logging.WARNING})
    assert JournalFormatter().format(record) == "<4>Tray is unplugged"


def test_a_long_start_keeps_systemd_waiting(monkeypatch):
    said = []
    monkeypatch.setattr(systemd, "notify", said.append)
    monkeypatch.setattr(systemd, "BUSY_SECONDS", 1)
    with systemd.busy():
        until(lambda: said)
    assert said[0].split() == ["WATCHDOG=1", "EXTEND_TIMEOUT_USEC=4000000"]


def test_shutting_down_touches_the_file_that_the_path_unit_watches(monkeypatch, tmp_path):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    with ScenarioRunner(settings()) as runner:
        runner.simulator.power_off = ask_to_power_off
        runner.restart()
        runner.hold(Button.BACK)
        runner.choose("Shut down")
        runner.choose("Yes")
    (asked,) = tmp_path.iterdir()
    assert f"PathExists=/run/shutbox/{asked.name}\n" in (SYSTEMD / "shutbox-poweroff.path").read_text()
