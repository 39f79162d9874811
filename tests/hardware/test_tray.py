import os
import select
from binascii import crc32
from contextlib import closing
from types import SimpleNamespace

import pytest

from link import Link
from scripts.tools.pty_cable import PtyCable
from shutbox.core.events import Health, Thrown
from shutbox.core.troubles import Trouble
from shutbox.hardware.dice_reader import Referee
from shutbox.hardware.tray import MICROPYTHON_PICO, Tray
from shutbox.settings.model import DiceSettings


@pytest.fixture
def wired():
    reports = []
    with (
        closing(PtyCable()) as cable,
        closing(Tray(DiceSettings("serial", str(cable.port)), reports.append, Referee(lambda: (2,)))) as tray,
    ):
        tray.step(tray.step(0))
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
    assert wired[1].link.ignored == 1


def test_an_unplugged_tray_is_found_again_and_its_half_line_is_dropped(wired):
    cable, tray, reports = wired
    sent(wired, b"3 ")
    for plugged in (False, False, True):
        cable.plug(plugged)
        tray.step(0)
    sent(wired, b"4\n")
    assert reports == [Health("tray", Trouble.TRAY_UNPLUGGED), Health("tray", None), Thrown((4,), "reader")]


def test_with_no_port_set_it_finds_our_tray_and_writes_to_nothing_else(monkeypatch):
    with closing(PtyCable()) as modem, closing(PtyCable()) as other_pico, closing(PtyCable()) as ours:
        ids = [(modem, 0x1199, 0x9071), (other_pico, *MICROPYTHON_PICO), (ours, *MICROPYTHON_PICO)]
        ports = [SimpleNamespace(device=str(cable.port), vid=vid, pid=pid) for cable, vid, pid in ids]
        monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
        monkeypatch.setattr(
            "shutbox.hardware.tray.sorted", list, raising=False
        )  # so the stranger comes first
        reports, firmware = [], Link()
        with closing(Tray(DiceSettings("serial"), reports.append, Referee(lambda: (1, 2)))) as tray:
            for now in range(0, 5000, 50):
                modem.send(b"1 1\n")
                other_pico.send(b"2 2\n")
                if now == 4000:
                    firmware.report("THROW,63", now)
                ours.send(firmware.to_send(now))
                tray.step(now)
                firmware.receive(waiting_at(ours), now)
        assert (waiting_at(modem), waiting_at(other_pico)) == (b"", b"")
    assert reports[-2:] == [Health("tray", None), Thrown((6, 3), "reader")]
    assert firmware.dice_allowed == "12"


def test_a_tray_from_the_future_is_named(wired):
    cable, tray, reports = wired
    body = b"SB2,TRAY,hello"
    cable.send(b"$%s*%08x;\n" % (body, crc32(body)))
    tray.step(5000)
    assert (reports, waiting_at(cable)) == ([Health("tray", Trouble.TRAY_TOO_NEW)], b"")


@pytest.mark.parametrize(("search_ms", "refusals"), [(0, 0), (4000, 0), (0, 1)])
def test_a_slow_search_or_a_port_that_is_not_ready_does_not_shut_the_tray_out(
    search_ms, refusals, monkeypatch
):
    now, reports, firmware = 0, [], Link()

    def picos():
        nonlocal now, refusals
        now, refusals = now + search_ms, refusals - 1
        return [str(cable.port) if refusals < 0 else f"{cable.port}-not-yet"]

    monkeypatch.setattr("shutbox.hardware.tray.picos", picos)
    with (
        closing(PtyCable()) as cable,
        closing(Tray(DiceSettings("serial"), reports.append, Referee(lambda: (2,)))) as tray,
    ):
        for _ in range(20):
            tray.step(now)
            firmware.receive(waiting_at(cable), now)
            cable.send(firmware.to_send(now))
            now += 50
        assert tray.link.up
    assert Health("tray", Trouble.TRAY_SILENT) not in reports


def waiting_at(cable):
    return os.read(cable.far_end, 4096) if select.select([cable.far_end], [], [], 0)[0] else b""


def heard_over_time(wired, *pieces, every):
    cable, tray, reports = wired
    for number, piece in enumerate(pieces):
        if piece:
            cable.send(piece)
        tray.step(number * every)
    return [report.roll if isinstance(report, Thrown) else report.trouble for report in reports]


def test_lines_that_end_in_a_carriage_return_alone_are_rolls(wired):
    assert sent(wired, b"3 4\r", b"5\r\n2 2\r") == [(3, 4), (5,), (2, 2)]


@pytest.mark.parametrize("start", [b"\xff", b"\0", b"3", b"ready"])
def test_a_stray_byte_does_not_swallow_a_later_throw(wired, start):
    assert heard_over_time(wired, start, b"3 4\n", every=3000) == [(3, 4)]


def test_a_slow_reader_may_still_send_one_die_long_before_the_other(wired):
    assert heard_over_time(wired, b"3 ", b"", b"4\n", every=3000) == [(3, 4)]


@pytest.mark.parametrize(
    ("pieces", "shown"),
    [
        ([b"Die 1: 3, Die 2: 4\n"] * 3, "Die 1: 3"),
        ([b"\xf8\x80\x00x\xf8"] * 4, r"\xf8\x80"),
        ([b""] * 7 + [b"D3\n"], "D3"),
    ],
)
def test_a_reader_that_is_never_understood_is_named_with_what_it_sent(wired, pieces, shown):
    assert heard_over_time(wired, *pieces, every=900) == [Trouble.TRAY_GARBLED]
    assert shown in wired[1].advice
    assert sent(wired, b"\n3 4\n") == [(3, 4)]
    assert not wired[1].advice


def test_a_greeting_and_remarks_between_rolls_are_no_fault(wired):
    assert heard_over_time(wired, b"Dice reader\nready\n", b"3 4\n", b"shake\n" * 9, every=6000) == [(3, 4)]


@pytest.mark.parametrize(("piece", "every", "let_in"), [(b"3 4\n", 500, 10), (b"3 4\n1 2\n" * 9, 10, 20)])
def test_a_reader_that_repeats_itself_is_named_and_ignored_until_it_is_quiet(wired, piece, every, let_in):
    heard = heard_over_time(wired, *[piece] * 100, *[b""] * 200, b"6 6\n", every=every)
    assert heard[let_in:] == [Trouble.TRAY_REPEATS, None, (6, 6)]
