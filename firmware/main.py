"""Runs the dice tray, which reports its keys and pockets to the box. MicroPython runs it at power-up."""

import select
import sys

import micropython
from machine import WDT
from utime import sleep_ms, ticks_diff, ticks_ms

from board import Board
from lamp import Lamp
from link import Link
from pockets import Pockets
from rim import Rim

WATCHDOG_MS = 5000
MAX_BYTES_A_PASS = 128  # a flood must not keep the keys from being read
SERVICE_KEYS = {1, 6}


def run(board: Board) -> None:
    """Reads the keys and the pockets, and talks to the box, for ever."""
    micropython.kbd_intr(-1)  # or a stray byte 3 would stop the program
    watchdog, usb = WDT(timeout=WATCHDOG_MS), select.poll()
    usb.register(sys.stdin, select.POLLIN)
    link, rim, lamp = Link(), Rim(), Lamp()
    pockets = Pockets() if board.has_pockets() else None
    now, ticks = 0, ticks_ms()
    while True:
        last, ticks = ticks, ticks_ms()
        now += ticks_diff(ticks, last)  # ticks wrap after 12 days; this does not
        received = b""
        while len(received) < MAX_BYTES_A_PASS and usb.poll(0):
            received += sys.stdin.buffer.read(1)
        link.receive(received, now)
        news = rim.update(board.keys(), link.dice_allowed, now)
        if pockets:
            news += pockets.update(board.reflections(), link.dice_allowed, now)
        for item in news:
            link.report(item, now)
        line = link.to_send(now)
        if line:
            sys.stdout.buffer.write(line)
        board.lamp.value(lamp.lit(link.up, rim.first != 0, (link.counted, link.dropped), now))
        watchdog.feed()
        sleep_ms(2)


tray = Board()
# With these keys held, stay at the prompt with no watchdog, so that mpremote can load new firmware.
if tray.keys() != SERVICE_KEYS:
    run(tray)
