import json
import random
import threading
from itertools import pairwise
from urllib.request import Request, urlopen

import pytest
from jsonschema import Draft202012Validator

from scripts.tools import events_schema
from shutbox.core.events import Button
from shutbox.league.commands import RenamePlayer
from shutbox.rules import Rules
from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.storage.store import Store
from tests.support.boxes import first_is_quick, moments, settings, shutbox, until
from tests.support.league import night
from tests.support.live import live_box, reserved_port

PUBLISHED = json.loads(events_schema.PATH.read_text())
PAIR = {"players": ["Maya", "Sam"]}
AS_EVENTS = {  # each kind of fact, its event, and the keys that must agree
    "match": ("match_started", {"players": "players"}),
    "roll": ("roll", {"player": "player", "dice": "dice"}),
    "move": ("move", {"player": "player", "shut": "tiles"}),
    "foul": ("foul", {"player": "player", "lift": "lift"}),
    "turn": ("turn_ended", {"player": "player", "ending": "ending"}),
    "result": ("match_ended", {"winners": "winners"}),
    "bid": ("bid", {"player": "player", "count": "count", "face": "face"}),
    "correction": ("correction", {"reopens_turn": "reopens_turn"}),
}


def told(steps, **sections):
    events = [event for moment in moments(steps, **sections) for event in moment.state["events"]]
    for event in events:
        Draft202012Validator(PUBLISHED).validate(event)
    return [
        " ".join(str(event[key]) for key in ("type", "player", "part") if event.get(key)) for event in events
    ]


def test_the_published_schema_and_the_manual_have_every_type_and_key():
    def outline(schema):
        kinds = (each for each in schema["$defs"].values() if "properties" in each)
        return {each["properties"]["type"]["enum"][0]: {*each["properties"]} for each in kinds}

    assert outline(PUBLISHED) == outline(events_schema.schema()), (
        "Run `python -m scripts.tools.events_schema`."
    )
    rows = [
        line
        for line in events_schema.PATH.with_name("events.md").read_text().splitlines()
        if line[:3] == "| `"
    ]
    for kind, keys in outline(PUBLISHED).items():
        row = next(row for row in rows if f"`{kind}`" in row.split("|")[1])
        assert [key for key in keys - {"type", "id", "game"} if f"`{key}`" not in row] == []


def test_a_match_is_told_in_order_in_any_language():
    steps = "roll 6 3; shut 8 7; wait 600; lift 7; shut 1; roll 1 1; shut 2; roll 1 1; lift all; wait 2000;"
    steps += "roll 6 6; shut 9 3; roll 6 6; shut 8 4; roll 6 6; shut 7 5; roll 6 3; shut 6 2 1; wait 600"
    events = told(steps, box={"language": "de"}, match={"players": ["Maya", "Player 2"]})
    assert events[:8] == [
        "match_started",
        "turn_started Maya",
        "roll Maya",
        *("flip", "flip", "foul Maya", "flip", "foul_cleared Maya"),
    ]
    assert [each for each in events[8:] if each.split()[0] not in ("flip", "roll", "move")] == [
        "turn_ended Maya",
        "turn_started Player 2",
        "box_shut Player 2",
        "turn_ended Player 2",
        "match_ended",
    ]


def test_a_new_leader_a_correction_a_skip_a_forfeit_and_a_fault_are_events():
    steps = "roll 1 1; shut 2; roll 1 1; lift all; wait 2000; roll 1 2; shut 3; roll 1 1; shut 2; roll 1 1;"
    steps += "hold back; choose Correct the roll; key 6 3; hold back; choose Skip player; choose Yes;"
    steps += "unplug tray; plug tray; wait 1500;"
    steps += "hold back; choose New match; choose Yes"
    events = told(steps, dice={"source": "serial"}, match={"players": ["Maya", "Sam", "Jo"]})
    assert events[events.index("turn_ended Sam") + 1 :] == [
        *("new_leader Sam", "turn_started Jo"),
        *("correction Sam", "turn_started Sam", "roll Sam"),
        *("player_skipped Sam", "turn_started Jo"),
        *("fault tray", "fault_cleared tray", "match_abandoned Jo"),
    ]


def play_clumsily(runner, chance, game):
    """Goes by the state that anyone can read, and sometimes makes a mistake or pulls the plug."""
    state = runner.state
    if chance.random() < 0.08:
        runner.restart()
        if runner.screen.id == "resume":
            runner.press(Button.ROLL)
    elif game == "liars":
        runner.press(chance.choice(list(Button)))
    elif state["fix"]["lift"] or state["fix"]["shut"]:
        runner.flip(state["fix"]["lift"], False, state["fix"]["row"])
        runner.flip(state["fix"]["shut"], True, state["fix"]["row"])
    elif state["row"] and state["verdict"] == "waiting":
        moves = Rules().legal_moves(set(state["open"]), state["roll"])
        runner.flip(
            state["open"][-2:] if chance.random() < 0.2 else sorted(chance.choice(moves)), True, state["row"]
        )
    elif state["row"] and state["verdict"] == "partial":
        runner.flip(state["open"], True, state["row"])
    else:
        runner.roll((chance.randint(1, 6), chance.randint(1, 6)))
    runner.wait(700)


NIGHTS = [
    {"match": PAIR | {"format": "rounds", "rounds": 2}},
    {"match": PAIR | {"opponent": "fair"}, "display": {"large": True}},
    {"match": PAIR | {"format": "one-roll"}, "box": {"rows": 2}},
    {"match": PAIR, "box": {"game": "liars"}, "liars": {"dice": 2}},
]


@pytest.mark.parametrize("seed", first_is_quick(range(8)))
def test_every_consumer_agrees_with_the_facts_through_restarts(seed, broker, install, tmp_path):
    plugin = install("notes", "heard = []\nhear = heard.append\n")
    sections, chance, events = NIGHTS[seed % len(NIGHTS)], random.Random(seed), []
    outputs = {"mqtt": broker.settings, "plugins": {"enabled": ["notes"]}}
    with broker.subscriber() as heard:
        with ScenarioRunner(
            settings(records={"directory": str(tmp_path / "r")}, **sections, **outputs)
        ) as runner:
            for _ in range(120):
                play_clumsily(runner, chance, sections.get("box", {}).get("game"))
                events += runner.told()
            rows = runner.state.get("rows", [])
        until(lambda: len(heard.events) >= len(events))
    assert heard.events == plugin().heard == events
    assert (
        len({event["id"] for event in events})
        == len(events)
        > len({event["id"][:16] for event in events})
        > 1
    )
    facts = json.loads(shutbox("history", "--facts", "--json", "--records", tmp_path / "r").stdout)
    expected = [
        {"type": kind} | {ours: fact["details"][theirs] for theirs, ours in keys.items()}
        for fact in facts
        for kind, keys in filter(None, [AS_EVENTS.get(fact["kind"])])
    ]
    told_of = [event for event in events if event["type"] in {kind for kind, _keys in AS_EVENTS.values()}]
    assert [
        {key: event[key] for key in fact} for event, fact in zip(told_of, expected, strict=True)
    ] == expected
    assert "turn_ended" in {each["type"] for each in expected}
    kinds = ("turn_started", "roll", "bid", "turn_ended", "correction")
    turns = [(each["type"], each.get("player")) for each in events if each["type"] in kinds]
    assert all(before[1] == now[1] for before, now in pairwise(turns) if now[0] in ("roll", "bid"))
    assert not any(before == now for before, now in pairwise(turns) if now[0] == "turn_started")
    for row, standing in enumerate(rows, 1):
        flips = {
            each["tile"]: each["shut"] for each in events if each["type"] == "flip" and each["row"] == row
        }
        assert [tile for tile in range(1, 10) if not flips.get(tile)] == standing


def test_a_roll_is_no_event_until_it_is_saved(tmp_path, monkeypatch):
    with ScenarioRunner(settings(dice={"source": "serial"}, records={"directory": str(tmp_path)})) as runner:
        with monkeypatch.context() as stalled:
            stalled.setattr(Store, "step", lambda store, now: now + 100)
            runner.roll((6, 3))
            runner.wait(500)
            assert runner.told() == []
        runner.wait(200)
        assert runner.told()[-1]["dice"] == [6, 3]


def read(stream, count):
    lines = (line for line in stream if line.startswith(b"data:"))
    return [json.loads(next(lines)[5:]) for _ in range(count)]


@pytest.mark.versions
def test_http_resumes_with_no_gap_and_no_repeat():
    def listen(last_id=None):
        return urlopen(
            Request(f"{box.address}api/events", headers={"Last-Event-ID": last_id} if last_id else {})
        )

    with live_box(reserved_port(), match=PAIR) as box:
        with listen() as stream:
            box.roll(6, 3)
            first = read(stream, 3)
        box.flip(9)
        stream = box.simulator.assembly.outputs.stream  # The state changes just before its event is sent.
        until(lambda: stream.latest_id != first[-1]["id"])
        with listen() as newcomer, listen(first[-1]["id"]) as resumed, listen("before-7") as from_earlier:
            threading.Thread(target=box.simulator.throw_in_tray, args=[(2, 1)]).start()
            later = read(resumed, 3)
            assert [each["type"] for each in later] == ["flip", "move", "roll"]
            assert (read(newcomer, 2), read(from_earlier, 6)) == (later[1:], first + later)


def test_a_void_names_the_match_as_the_history_does(tmp_path):
    with night(tmp_path, "Maya", "Sam") as box:
        box.void(box.match(Maya=43, Sam=1), "A dispute")
        (void,) = (event for event in box.told() if event["type"] == "void")
        assert (void["match"], void["reason"]) == (box.history()[0]["id"], "A dispute")


def test_a_rename_in_the_middle_of_a_turn_starts_no_new_one(tmp_path):
    with night(tmp_path, "Maya", "Sam", match=PAIR) as box:
        box.roll((6, 3))
        box.flip([9], True)
        box.told()
        box.ask(RenamePlayer("Maya", "Mia"))
        box.roll((6, 2))
        assert [(each["type"], each["player"]) for each in box.told()] == [("move", "Mia"), ("roll", "Mia")]
