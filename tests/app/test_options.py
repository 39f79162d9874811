"""Options: what is in force, what a change leaves alone, and what a stale page or a restore may not do."""

import json
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from shutbox.core.errors import UserError
from shutbox.core.events import Answer, Button, Requested
from shutbox.settings.choices import settings_in_force
from shutbox.settings.commands import SetDate, SetOption, SetUpAgain
from shutbox.settings.connections import MqttSettings, WledSettings
from shutbox.settings.entries import OPTIONS
from shutbox.settings.example import example
from shutbox.settings.model import Settings
from shutbox.settings.preferences import Choice
from shutbox.settings.reading import parse
from shutbox.system.installation import Installation
from tests.app.test_lock import set_a_code
from tests.support.boxes import settings, shutbox, until
from tests.support.league import Night, night
from tests.support.live import live_box, reserved_port
from tests.support.phone import Phone

SAMPLES = Path(__file__).parents[1] / "storage/samples/choices"
TODAY = datetime.fromisoformat("2027-03-05T20:00+00:00")
LISTS = [option for option in OPTIONS.values() if option.names]
NEW_VALUES = {
    "dice": "keyed",
    "language": "de",
    "time-zone": "Asia/Tokyo",
    "camera-area": (10, 10, 90, 90),
    "mqtt": MqttSettings("mqtt://127.0.0.1:1"),
    "wled": WledSettings("http://127.0.0.1:1"),
}


def in_force(box, id):
    return OPTIONS[id].value_in(box.simulator.assembly.settings)


def another_value(box, option):
    others = (value for value in option.names or () if value != in_force(box, option.id))
    return NEW_VALUES.get(option.id, next(others, None))


@pytest.fixture
def paired(tmp_path):
    port = reserved_port()
    with live_box(port, records={"directory": str(tmp_path / "records")}) as box:
        yield box, Phone(port).pair(box, "Ann's"), Phone(port).pair(box, "Bob's")


@pytest.mark.parametrize("id", OPTIONS)
def test_a_change_keeps_the_store_the_date_and_every_other_driver_and_outlasts_a_restart(id, tmp_path):
    with night(tmp_path, dice={"source": "serial"}) as box:
        box.ask(SetDate(TODAY))
        assembly, was = box.simulator.assembly, in_force(box, id)
        before, value = set(assembly.drivers.all), another_value(box, OPTIONS[id])
        box.set_option(id, value)
        replaced = {driver.part for driver in before - set(assembly.drivers.all)}
        assert replaced == ({"tray"} if id in ("dice", "camera-area") else set())
        assert assembly.status.calendar.at(box.now).timestamp() == pytest.approx(TODAY.timestamp(), abs=1)
        with pytest.raises(UserError):
            box.ask(SetOption(id, was, was))
        box.restart()
        assert in_force(box, id) == value != was


@pytest.mark.parametrize("option", [each for each in LISTS if each.menu], ids=lambda each: each.id)
def test_each_option_is_in_the_menu_and_the_lock_guards_it_as_declared(option, tmp_path):
    with night(tmp_path, lock={"always": True}, signing={"from_phones": True}) as box:
        set_a_code(box, [Button.ROLL] * 6)
        box.restart()
        box.hold(Button.BACK)
        was = in_force(box, option.id)
        for line in [*{option.menu} & {"phones", "volume", "lock"}, option.id]:
            if box.screen.id != "code":
                box.choose(line)
        if box.screen.id == option.id:
            box.press(Button.NEXT)
            box.press(Button.ROLL)
        is_guarded = option.needs_code != "never"
        assert (box.screen.id == "code", in_force(box, option.id) == was) == (is_guarded, is_guarded)


def test_the_page_and_the_menu_have_the_same_options_in_the_same_words(paired):
    _box, phone, _other = paired
    shown = phone.read("/api/host")
    lists = shown["rules"] | shown["box"]
    assert {option.id for option in LISTS} - set(lists) == {"reach"}
    assert [name for _, name in lists["dice"]["options"]][-3:] == ["Keyed in", "Tray", "Camera"]


def test_a_choice_does_not_return_when_the_file_is_edited_back(tmp_path):
    with night(tmp_path, dice={"source": "button"}) as box:
        box.set_option("dice", "keyed")
        box.set_option("sound", False)
    for source in ("serial", "button"):
        with night(tmp_path, dice={"source": source}) as box:
            assert (in_force(box, "dice"), in_force(box, "sound")) == (source, False)


@pytest.mark.slow
def test_doctor_and_the_report_use_the_dice_that_were_chosen_on_the_box(tmp_path):
    with night(tmp_path / "records", dice={"source": "button"}) as box:
        box.set_option("dice", "serial")
    config = tmp_path / "box.toml"
    config.write_text(f"records.directory = '{tmp_path / 'records'}'")
    assert "tray" in shutbox("doctor", "--sim", "--config", config).stdout
    assert shutbox("report", tmp_path / "report.zip", "--config", config).returncode == 0
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert b'dice.source = "serial"' in report.read("settings.txt")


def test_new_dice_play_at_once_and_the_old_readers_fault_ends(tmp_path):
    with night(tmp_path, dice={"source": "serial"}) as box:
        box.simulator.plug("tray", False)
        box.wait(2000)
        assert box.state["faults"] == ["tray"]
        box.set_option("dice", "button")
        box.roll((6, 3))
        assert (box.state["faults"], box.state["roll"]) == ([], [6, 3])


@pytest.mark.slow
def test_a_set_up_that_is_abandoned_keeps_the_dice_the_date_the_store_and_the_server(paired):
    box, phone, _other = paired
    phone.choose("dice", "keyed")
    phone.do("date", local=TODAY.isoformat())
    assembly = box.simulator.assembly
    lasting, first_box = (assembly.store, assembly.drivers.find("web")), assembly.box
    box.request(SetUpAgain())
    until(lambda: assembly.box is not first_box and assembly.box.public_state)
    shown = phone.read("/api/host")
    assert (shown["box"]["dice"]["current"], shown["date"][:10]) == ("keyed", "2027-03-05")
    assert (assembly.store, assembly.drivers.find("web")) == lasting


@pytest.mark.parametrize("from_the_phone", [True, False])
@pytest.mark.slow
def test_a_restore_on_a_working_box_brings_the_game_and_no_other_option(from_the_phone, tmp_path):
    theirs = {"sound": False, "volume-limit": 1, "visitors": True, "time-zone": "Asia/Tokyo", "game": "liars"}
    with night(tmp_path / "other") as other:
        for id, value in theirs.items():
            other.set_option(id, value)
    assert shutbox("backup", tmp_path / "other.db", "--records", tmp_path / "other").returncode == 0
    port, folder = reserved_port(), tmp_path / "records"
    with live_box(port, records={"directory": str(folder)}) as box:
        phone, assembly = Phone(port).pair(box), box.simulator.assembly
        phone.do("date", local=TODAY.isoformat(), zone="Europe/London")
        if from_the_phone:
            assert phone.ask_and_confirm(box, "restore", (tmp_path / "other.db").read_bytes())[0] == 200
            until(lambda: assembly.status.game == "liars")
            assert assembly.status.calendar.moment == TODAY
    if not from_the_phone:
        assert shutbox("restore", tmp_path / "other.db", "--records", folder).returncode == 0
    with night(folder) as box:
        assert [in_force(box, id) for id in theirs] == [True, 3, False, "Europe/London", "liars"]


@pytest.mark.parametrize(
    ("action", "first", "stale"),
    [
        ("mqtt", {"url": "127.0.0.1:1", "username": "box", "password": "s3cret"}, {"url": ""}),
        ("wled", {"url": "box:s3cret@127.0.0.1:1"}, {"url": ""}),
        ("seat", {"players": [], "guests": 3}, {"players": [], "guests": 2}),
    ],
)
@pytest.mark.slow
def test_a_stale_form_undoes_nothing(action, first, stale, paired):
    box, one, other = paired
    as_drawn = other.form(action)
    one.do(action, **first)
    status = box.simulator.assembly.status
    refusal = other.ask(f"/api/host/{action}", as_drawn | stale)
    assert (refusal[0], b"changed in the meantime" in refusal[1]) == (409, True)
    after = box.simulator.assembly.status
    assert (after.settings, after.seated) == (status.settings, status.seated)
    assert "s3cret" not in json.dumps(other.read("/api/host"))
    other.do(action, **stale)


def test_the_changes_from_phones_have_times_and_details_and_no_automatic_date(paired):
    _box, one, other = paired
    one.do("date", local=TODAY.isoformat(), zone="Europe/London")
    one.do("add-players", names=["Cy", "Di"])
    other.do("rename", player=other.player("Cy"), to="Cyrus")
    other.choose("volume-limit", "2")
    changes = [each for each in one.read("/api/host")["changes"] if each["change"] != "pair"]
    assert [(each["phone"], each["about"], each["date"][:16]) for each in changes] == [
        ("Bob's", "Volume limit: Medium", "2027-03-05T20:00"),
        ("Bob's", "Cy → Cyrus", "2027-03-05T20:00"),
        ("Ann's", "Cy, Di", "2027-03-05T20:00"),
    ]


@pytest.mark.slow
def test_an_erased_name_leaves_the_details_of_the_changes(paired):
    box, phone, _other = paired
    phone.do("add-players", names=["Zosia", "Di"])
    store = box.simulator.assembly.store
    assert phone.ask_and_confirm(box, "forget", {"name": "Zosia"})[0] == 200
    until(lambda: box.simulator.assembly.store is not store)
    changes = until(lambda: phone.read("/api/host"))["changes"]
    assert [each["about"] for each in changes if "about" in each] == ["Anonymous, Di"]


def test_every_option_that_is_one_key_can_be_set_in_the_file():
    for option in OPTIONS.values():
        assert f"[{option.path[0]}]" in example()
    settings = parse(
        "[sound]\nvolume_limit = 2\n[signing]\nfrom_phones = true\n[box]\ntime_zone = 'UTC'", None
    )
    assert [OPTIONS[id].value_in(settings) for id in ("volume", "visitors", "time-zone")] == [2, True, "UTC"]
    with pytest.raises(UserError, match="Europe/London"):
        parse("box.time_zone = 'London'", None)


def test_every_choice_that_release_0_4_stored_is_still_in_force(tmp_path):
    """`make.py`, beside the sample, made it with that release."""
    shutil.copy(SAMPLES / "0.4.0.db", tmp_path / "records.db")
    with night(tmp_path, dice={"source": "button"}) as box:
        box.restart()
        chosen = box.simulator.assembly.status.preferences.choices
        assert {id: in_force(box, id) for id in chosen} == {
            "reach": "network",
            "sound": False,
            "volume": 1,
            "volume-limit": 2,
            "large": True,
            "language": "fr",
            "dice": "keyed",
            "always-locked": True,
            "visitors": True,
            "approval": False,
            "game": "liars",
            "time-zone": "Europe/Paris",
            "camera-area": (10, 20, 80, 90),
            "mqtt": MqttSettings("mqtt://127.0.0.1:1", "box", "s3cret"),
            "wled": WledSettings("http://127.0.0.1:1", foul=7),
        }


def test_a_new_limit_in_the_file_leaves_the_chosen_volume(tmp_path):
    with night(tmp_path) as box:
        box.set_option("volume", 1)
    with night(tmp_path, sound={"volume_limit": 2}) as box:
        assert in_force(box, "volume") == 1


def test_an_impossible_stored_choice_is_left_out():
    assert settings_in_force(Settings(), {"volume": Choice(0), "gone": Choice(1)}) == Settings()


def test_temporary_settings_end_no_choice(tmp_path):
    with night(tmp_path) as box:
        box.set_option("reach", "network")
    temporary = settings(records={"directory": str(tmp_path)}, web={"enabled": True, "host": "0.0.0.0"})
    with Night(temporary, installation=Installation(awaits_a_backup=True)):
        pass
    with night(tmp_path) as box:
        assert in_force(box, "reach") == "network"


@pytest.mark.parametrize(("ours", "theirs", "their_choice"), [(True, True, False), (False, True, None)])
@pytest.mark.slow
def test_a_restore_keeps_a_lock_that_is_set_in_either_file(ours, theirs, their_choice, tmp_path):
    for name, always in {"ours": ours, "theirs": theirs}.items():
        (tmp_path / f"{name}.toml").write_text(
            f"lock.always = {always}\nrecords.directory = '{tmp_path / name}'"
        )
    with night(tmp_path / "theirs", lock={"always": theirs}) as box:
        if their_choice is not None:
            box.set_option("always-locked", their_choice)
    assert shutbox("backup", tmp_path / "copy.db", "--config", tmp_path / "theirs.toml").returncode == 0
    assert shutbox("restore", tmp_path / "copy.db", "--config", tmp_path / "ours.toml").returncode == 0
    with night(tmp_path / "ours", lock={"always": ours}) as box:
        assert in_force(box, "always-locked")


def test_a_new_card_that_has_only_been_muted_takes_the_backups_options(tmp_path):
    with night(tmp_path / "old") as box:
        box.set_option("volume-limit", 1)
    with night(tmp_path / "new") as box:
        box.set_option("sound", False)
    assert shutbox("backup", tmp_path / "copy.db", "--records", tmp_path / "old").returncode == 0
    assert shutbox("restore", tmp_path / "copy.db", "--records", tmp_path / "new").returncode == 0
    with night(tmp_path / "new") as box:
        assert (in_force(box, "volume-limit"), in_force(box, "sound")) == (1, False)


def test_a_request_beside_a_set_up_is_answered_and_the_pages_never_see_an_empty_state(tmp_path):
    with night(tmp_path) as box:
        assembly, answers = box.simulator.assembly, []
        for command in (SetOption("sound", True, False), SetUpAgain()):
            assembly.inbox.append(Requested(command, answers.append))
        box.wait(0)
        assert answers == [Answer(), Answer()]
        box.simulator.resume(box.now)
        assert assembly.news()["state"]["screen_id"] == "start"
