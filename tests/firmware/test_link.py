"""Both ends of the protocol, over a wire that misbehaves."""

import random
from binascii import crc32
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from link import Link
from shutbox.core.events import Thrown
from shutbox.hardware.tray_link import TrayLink


class Wire:
    def __init__(self, damage=0.0):
        self.tray, self.box, self.now, self.rolls = Link(), TrayLink(), 0, []
        self.chance, self.damage, self.cut = random.Random(5), damage, set()
        self.run(3000)

    def spoil(self, line, direction):
        if direction in self.cut:
            return b""
        if not line or self.chance.random() >= self.damage:
            return line
        at, junk = self.chance.randrange(len(line)), bytes([self.chance.choice(b"\n\x00\x03 123456$*,\xff")])
        head, tail = line[:at], line[at + 1 :]
        return self.chance.choice([b"", line * 2, head + tail, head + junk + tail, head, tail, head + line])

    def run(self, length):
        for _ in range(length // 20):
            self.now += 20
            events = self.box.receive(self.spoil(self.tray.to_send(self.now), "up"), self.now)
            self.rolls += [event.roll for event in events if isinstance(event, Thrown)]
            self.tray.receive(self.spoil(self.box.reply((2,)), "down"), self.now)

    def throw(self, roll, then=300):
        self.tray.report("THROW," + "".join(map(str, roll)), self.now)
        self.run(then)


def test_ten_thousand_throws_over_a_lossy_link_arrive_once_each_and_in_order():
    wire, chance = Wire(damage=0.2), random.Random(6)
    thrown = [tuple(chance.choices(range(1, 7), k=chance.choice((1, 2)))) for _ in range(10_000)]
    for roll in thrown:
        wire.throw(roll, then=chance.choice((20, 200, 600)))
    wire.run(2000)
    assert wire.rolls == thrown
    assert (wire.tray.counted, wire.tray.dropped, wire.box.ignored > 1000) == (10_000, 0, True)


@pytest.mark.parametrize("restarts", ["tray", "box"])
@pytest.mark.parametrize(("cut", "first"), [("up", []), ("down", [(1, 1)])])
def test_a_restart_in_the_middle_of_a_throw_neither_repeats_it_nor_loses_the_next(restarts, cut, first):
    wire = Wire()
    wire.cut = {cut}
    wire.throw((1, 1))
    setattr(wire, restarts, Link() if restarts == "tray" else TrayLink())
    wire.cut = set()
    wire.run(1000)
    wire.throw((2, 2))
    assert wire.rolls == [*first, (2, 2)]


@pytest.mark.parametrize("cut", [{"up"}, {"down"}, {"up", "down"}])
def test_a_throw_made_while_the_link_is_down_never_surfaces(cut):
    wire = Wire()
    wire.cut = cut
    wire.run(2300)
    wire.throw((6, 6), then=20)
    wire.cut = set()
    wire.run(1000)
    wire.throw((2, 1))
    assert (wire.rolls, wire.tray.dropped) == ([(2, 1)], 1)


def test_a_throw_that_sat_in_a_buffer_is_too_old():
    wire = Wire()
    wire.tray.report("THROW,66", wire.now)
    assert wire.box.receive(wire.tray.to_send(wire.now), wire.now + 5000) == []


def test_no_change_to_one_byte_of_a_throw_and_no_shred_of_it_becomes_a_roll():
    wire = Wire()
    wire.tray.report("THROW,34", wire.now)
    line = wire.tray.to_send(wire.now)
    changed = [
        line[:at] + bytes([byte]) + line[at + 1 :] for at in range(len(line) - 1) for byte in range(256)
    ]
    shreds = [line[start:end] + b"\n" for end in range(len(line) - 1) for start in range(end)]
    for damaged in {*changed, *shreds} - {line}:
        assert wire.box.receive(damaged, wire.now) == []
    for start in range(len(line)):  # a box that opens the port in mid-line has not yet learnt whose it is
        assert TrayLink().receive(line[start:], 0) == []
    assert wire.box.receive(line, wire.now) == [Thrown((3, 4), "reader")]


fields = st.lists(
    st.sampled_from([b"SB1", b"TRAY", b"BOX", b"1", b"THROW", b""]) | st.binary(max_size=9), max_size=8
)
well_summed = fields.map(b",".join).map(lambda body: b"$%s*%08x;\n" % (body, crc32(body)))


@given(st.lists(st.binary(max_size=200) | well_summed, max_size=12))
def test_fuzzed_bytes_crash_neither_end_and_the_link_recovers(pieces):
    wire = Wire()
    for piece in pieces:
        wire.tray.receive(piece, wire.now)
        assert wire.box.receive(piece, wire.now) == []
    wire.run(1500)
    wire.throw((5, 2))
    assert wire.rolls == [(5, 2)]


def test_the_documented_exchange_is_real():
    lines = [
        line
        for line in (Path(__file__).parents[2] / "docs/tray.md").read_bytes().split()
        if b"$SB1,TRAY,9" in line
    ]
    box = TrayLink()
    box.receive(lines[0] + b"\n", 0)
    box._name = "5e0c77d2"
    assert box.receive(lines[1] + b"\n", 0) == [Thrown((6, 3), "reader")]
