from contextlib import closing

import pytest

from shutbox.devices.tray import Tray
from shutbox.events import Health, Thrown
from shutbox.settings.model import Dice
from shutbox.sim.cable import Cable


@pytest.fixture
def wired():
    reports = []
    with closing(Cable()) as cable, closing(Tray(Dice("serial", str(cable.port)), reports.append)) as tray:
        tray.step(0)
        yield cable, tray, reports


def sent(wired, *pieces):
    cable, tray, reports = wired
    for piece in pieces:
        cable.send(piece)
        tray.step(0)
    return [report.roll for report in reports if isinstance(report, Thrown)]


@pytest.mark.parametrize(
    ("line", "roll"),
    [
        (b"3 4\n", (3, 4)),
        (b"roll 3,4\r\n", (3, 4)),
        (b"5\n", (5,)),
        (b"ROLL 6, 1 \n", (6, 1)),
        (b"Roll 2\n", (2,)),
    ],
)
def test_plain_lines_arrive_whole_or_a_byte_at_a_time(wired, line, roll):
    assert sent(wired, line, *(bytes([byte]) for byte in line)) == [roll, roll]


@pytest.mark.parametrize(
    "line", [b"34", b"7 1", b"0", b"1 2 3", b"ready", b"\xff\x003 4", b" " * 999 + b"3 4"]
)
def test_any_other_line_is_ignored_and_counted(wired, line):
    assert sent(wired, line[:-1], line[-1:] + b"\n2 2\n") == [(2, 2)]
    assert wired[1].ignored == 1


def test_an_unplugged_tray_is_found_again_and_its_half_line_is_dropped(wired):
    cable, tray, reports = wired
    sent(wired, b"3 ")
    for plugged in (False, False, True):
        cable.plug(plugged)
        tray.step(0)
    sent(wired, b"4\n")
    assert reports == [Health("tray", "is unplugged"), Health("tray", None), Thrown((4,), "reader")]
