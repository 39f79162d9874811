import json
import logging
import subprocess

import pytest
from jinja2 import Template

from shutbox.sim.scenario_runner import ScenarioRunner
from tests.support.boxes import SHUTBOX, settings, until
from tests.support.listeners import PASSWORD, Broker


def becomes(runner, faults):
    return until(lambda: runner.wait(1000) or runner.state["faults"] == faults)


def test_home_assistant_finds_the_box_and_finds_it_again_and_can_order_nothing(broker):
    with broker.subscriber() as heard, ScenarioRunner(settings(mqtt=broker.settings)) as runner:
        runner.roll((6, 3))
        runner.flip([9], True)
        until(lambda: len(heard.events) == 4 and b'"score":36' in heard.on("/state")[-1])
        components = json.loads(heard.on("homeassistant/device/shutbox-pub/config")[0])["cmps"]
        shown = {
            name: Template(each["val_tpl"]).render(value_json=json.loads(heard.on(each["stat_t"])[-1]))
            for name, each in components.items()
        }
        assert json.loads(shown.pop("game"))["event_type"] == "flip" in components["game"]["evt_typ"]
        assert shown == {"player": "Player 1", "score": "36", "faults": "OFF"}
        before = runner.state
        for topic, payload in {
            "shutbox/pub/event": '{"type": "roll"}',
            "homeassistant/status": "online",
        }.items():
            heard.client.publish(topic, payload)
        until(lambda: runner.wait(0) or len(heard.on("/config")) == 2)
        assert runner.state == before


def test_a_broker_that_is_down_or_restarts_is_a_fault_and_loses_no_fresh_event(broker):
    broker.stop()
    with ScenarioRunner(settings(mqtt=broker.settings)) as runner:
        for tile in (9, 8):
            becomes(runner, ["mqtt"])
            runner.roll((tile - 4, 4))
            runner.flip([tile], True)
            broker.start()
            with broker.subscriber() as heard:
                becomes(runner, [])
                until(lambda heard=heard: "fault_cleared" in [each["type"] for each in heard.events])
            assert (heard.events, heard.on("/availability")) == (runner.told(), [b"online"])
            broker.stop()


def test_a_refused_password_is_named_and_not_shown(broker, caplog):
    caplog.set_level(logging.DEBUG)
    with ScenarioRunner(settings(mqtt={"url": broker.url.replace("//", "//box:wrong@pw@")})) as runner:
        (fault,) = runner.simulator.assembly.status.faults
        assert (fault.title, "wrong" in fault.advice + caplog.text) == ("MQTT refused the login", False)
        runner.roll((6, 3))
        assert runner.state["roll"] == [6, 3]


@pytest.mark.parametrize("is_trusted", [True, False])
def test_tls_needs_a_certificate_that_is_trusted(is_trusted, program, tmp_path):
    certificate = tmp_path / "broker.crt"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
    options += " -addext subjectAltName=IP:127.0.0.1"
    files = "-out", certificate, "-keyout", f"{certificate}.key"
    subprocess.run([program("openssl"), *options.split(), *files], check=True, capture_output=True)
    (broker := Broker(program, tmp_path, certificate)).start()
    mqtt = broker.settings | ({"ca_file": str(certificate)} if is_trusted else {})
    try:
        with ScenarioRunner(settings(mqtt=mqtt)) as runner:
            advice = [fault.advice for fault in runner.simulator.assembly.status.faults]
            assert ["certificate verify failed" in each for each in advice] == [True] * (not is_trusted)
    finally:
        broker.stop()


@pytest.mark.slow
def test_a_box_that_is_killed_leaves_its_last_will(broker, tmp_path):
    (config := tmp_path / "box.toml").write_text(
        f'mqtt = {{url = "{broker.url}", username = "box", password = "{PASSWORD}"}}'
    )
    command = [*SHUTBOX, "sim", "--port=0", "--config", config]
    with broker.subscriber() as heard, subprocess.Popen(command, stdout=subprocess.DEVNULL) as box:
        until(lambda: heard.on("/availability"))
        box.kill()
        until(lambda: heard.on("/availability") == [b"online", b"offline"])
