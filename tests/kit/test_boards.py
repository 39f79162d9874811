import csv
import re
import shutil
from itertools import product
from zipfile import ZipFile

import pytest
from gpiozero.pins.mock import MockFactory
from msgspec.structs import asdict

from shutbox.sim.bench import as_a_kit
from tests.kit import kicad
from tests.kit.kicad import BOARDS, board_nets, first, make_kit, schematic_nets
from tests.support.boxes import settings

STRIP, BONNET = (board_nets(BOARDS / f"{name}.kicad_pcb") for name in ("strip", "bonnet"))


@pytest.fixture
def with_kicad(program):
    program("kicad")


def pins(nets, reference):
    return {pin: net for (part, pin), net in sorted(nets.items()) if part == reference}


def violations(path):
    check = "import sys, hw.generator.fabrication as it; print(*it.rule_violations(sys.argv[1]), end='')"
    done = kicad.kicad_python("-c", check, path)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def contents(path):
    """KiCad orders and names its items by chance."""
    return sorted(re.sub(r"\(tstamp [^)]*\)", "", path.read_text()).splitlines())


@pytest.mark.parametrize("name", ["strip", "bonnet"])
def test_a_committed_board_is_current_and_passes_the_check_and_matches_its_schematic(
    name, with_kicad, tmp_path
):
    assert make_kit(tmp_path, "--only", name).returncode == 0
    board, schematic = BOARDS / f"{name}.kicad_pcb", BOARDS / f"{name}.kicad_sch"
    for committed in (board, schematic):
        assert contents(committed) == contents(tmp_path / committed.name), "Run `make hw`."
    assert violations(shutil.copy(board, tmp_path)) == ""
    assert board_nets(board) == schematic_nets(schematic)


@pytest.mark.parametrize(
    ("damage", "found"),
    [((r"  \(via .*\n", ""), "unconnected"), ((r"\(width 0.2\)", "(width 1.2)"), "clearance")],
)
def test_the_check_finds_a_broken_track_and_a_near_miss(damage, found, with_kicad, tmp_path):
    shutil.copy(BOARDS / "bonnet.kicad_pro", tmp_path)
    (tmp_path / "bonnet.kicad_pcb").write_text(re.sub(*damage, (BOARDS / "bonnet.kicad_pcb").read_text()))
    assert found in violations(tmp_path / "bonnet.kicad_pcb")


@pytest.mark.parametrize(("tiles", "pitch"), list(product((9, 10, 12), (15, 32))))
def test_any_strip_passes_and_fits_its_row_with_a_sensor_under_each_tile(tiles, pitch, with_kicad, tmp_path):
    done = make_kit(tmp_path, "--only", "strip", f"--tiles={tiles}", f"--pitch={pitch}")
    assert done.returncode == 0, done.stderr  # it runs the check itself
    board = tmp_path / "strip.kicad_pcb"
    (left, right), parts, nets = kicad.outline(board), kicad.footprints(board), board_nets(board)
    assert right - left < tiles * pitch
    assert nets == schematic_nets(tmp_path / "strip.kicad_sch")
    names = kicad.schematic_pins(tmp_path / "strip.kicad_sch")
    inputs = {net: name for (part, _), (name, net) in names.items() if part == "U20"}
    for tile, (bit, high) in as_a_kit(settings(box={"tiles": tiles}), 1).expander_wiring[0x20].items():
        x = kicad.xy(first(parts[f"U{tile}"], "at"))[0]
        assert x - (left + right) / 2 == pytest.approx((tile - (tiles + 1) / 2) * pitch)
        assert (inputs[nets[f"U{tile}", 2]], high) == (f"P{bit // 8}{bit % 8}", False)


@pytest.mark.parametrize(("options", "has", "lacks"), [((), "U1", "J1"), (("--switches",), "J1", "U1")])
def test_a_board_maker_gets_every_layer_and_a_place_for_each_part(options, has, lacks, with_kicad, tmp_path):
    make_kit(tmp_path, "--only", "strip", *options)
    kinds = {name.split(".")[1] for name in ZipFile(tmp_path / "strip-gerbers.zip").namelist()}
    assert kinds == {"gtl", "gbl", "gts", "gbs", "gto", "gbo", "gtp", "gm1", "drl"}
    parts, places = rows(tmp_path / "strip-parts.csv"), rows(tmp_path / "strip-placements.csv")
    listed = [reference for part in parts for reference in part["Designator"].split(",")]
    assert sorted(listed) == sorted(place["Designator"] for place in places)
    assert (has in listed, lacks in listed) == (True, False)
    assert all(part["Manufacturer Part Number"] for part in parts)
    assert all(0 < float(at["Mid X"][:-2]) < 196 and 0 < float(at["Mid Y"][:-2]) < 21 for at in places)


def test_the_bonnet_has_the_softwares_pins():
    kit, header = as_a_kit(settings(), 1), MockFactory().board_info.headers["J8"].pins
    expected = {name.upper(): pin for name, pin in asdict(kit.buttons).items()}
    expected |= {"BUZZER": kit.buzzer.pin, "RESET": kit.display.reset_pin, "INT": kit.expanders.interrupt_pin}
    expected = {net: f"GPIO{pin}" for net, pin in (expected | {"SDA": 2, "SCL": 3}).items()}
    found = {(net, header[place].name) for place, net in pins(BONNET, "J1").items()}
    assert found == {*expected.items(), ("GND", "GND"), ("+3V3", "3V3")}


def test_the_bonnets_socket_lies_over_the_pis_header(with_kicad):
    """From above, pin 1 is on the inner row, 4.87 mm from the middle of the nearest screw."""
    script = (
        "import pcbnew, sys; find = pcbnew.LoadBoard(sys.argv[1]).FindFootprintByReference\n"
        "for pin in '1', '2', '39':\n"
        "    print(*(find('J1').FindPadByNumber(pin).GetPosition() - find('H1').GetPosition()))"
    )
    found = [
        int(each) / 1e6
        for each in kicad.kicad_python("-c", script, BOARDS / "bonnet.kicad_pcb").stdout.split()
    ]
    assert found == pytest.approx([4.87, 1.27, 4.87, -1.27, 53.13, 1.27])


def test_the_address_switch_gives_the_softwares_four_addresses():
    def level(pin, closed):
        net = STRIP["U20", pin]
        if net == "GND":
            return 0
        assert {net, "GND"} in [set(pins(STRIP, pull_down).values()) for pull_down in ("R20", "R21")]
        return any({STRIP["SW1", way], STRIP["SW1", 5 - way]} == {net, "+3V3"} for way in closed)

    found = [
        0x20 + level(21, closed) + 2 * level(2, closed) + 4 * level(3, closed)
        for closed in ((), (1,), (2,), (1, 2))
    ]
    assert found == list(settings(box={"rows": 4}).expander_wiring)


def test_each_parts_pins_are_in_its_data_sheets_order():
    """hw/boards.md has the sources."""
    expander = {
        1: "U20_INT",
        2: "A1",
        3: "GND",
        4: "TILE1",
        12: "GND",
        13: "TILE9",
        21: "A0",
        22: "SCL",
        23: "SDA",
    }
    assert pins(STRIP, "U20").items() >= (expander | {24: "+3V3"}).items()
    assert [*pins(STRIP, "U1").values()] == ["+3V3", "TILE1", "GND"]
    assert [*pins(BONNET, "Q1").values()] == ["BASE", "GND", "PIEZO_LOW"]
    assert [*pins(BONNET, "J3").values()] == ["+3V3", "GND", "SDA", "SCL", "GND", "GND", "PANEL_RST"]
    assert [*pins(BONNET, "J4").values()] == ["GND", "+3V3", "SDA", "SCL"]
    assert pins(STRIP, "J20") == pins(STRIP, "J21") == pins(BONNET, "J2") | {3: "+3V3"}


@pytest.mark.parametrize(
    ("option", "cure"),
    [
        ("--pitch=2.2", "in millimetres"),
        ("--pitch=nan", "15 to 32"),
        ("--tiles=11", "9, 10, 12"),
        ("--height=3", "recess"),
    ],
)
def test_a_kit_that_cannot_be_made_is_refused_with_the_cure(option, cure, with_kicad, tmp_path):
    done = make_kit(tmp_path / "kit", option)
    assert (done.returncode, cure in done.stderr, (tmp_path / "kit").exists()) == (2, True, False)
