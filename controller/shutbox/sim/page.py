"""The simulator in real time, behind a page on loopback."""

import asyncio
import base64
import json
import socket
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from aiohttp import web

from shutbox.devices import dice
from shutbox.events import Button, Millis
from shutbox.loop import Loop, clock
from shutbox.settings.model import Settings
from shutbox.sim.simulator import BOUNCE_MS, Simulator
from shutbox.web.feed import Feed
from shutbox.web.site import is_loopback, site

PUBLISH_SECONDS = 0.015
MOST_ORDERS = 64


class LiveSimulator:
    """The box runs on the calling thread, as it does on a Pi. The page is served from another."""

    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.simulator = Simulator(settings, clock())
        self._listener = listener
        self._orders: deque[Callable[[Millis], None]] = deque()
        self._hands_free: Millis = 0
        self._notes: deque[tuple[int, int, int]] = deque(maxlen=24)  # a running number, when, and the pitch
        self.loop = Loop(self.simulator.machine)

    def run(self) -> None:
        threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True).start()
        try:
            self.loop.run(beside=self._work_the_hardware)
        finally:
            self.simulator.close()

    def _work_the_hardware(self, now: Millis) -> Millis:
        # A click can be quicker than any finger, so each order is given time to settle before the next.
        if self._orders and now >= self._hands_free:
            self._orders.popleft()(now)
            settling = self.simulator.settings.box.settle_ms + 3 * BOUNCE_MS
            self._hands_free = now + settling
        pitches = self.simulator.header.pitches
        while pitches:
            self._notes.append((self._notes[-1][0] + 1 if self._notes else 1, int(now), pitches.popleft()))
        return self.simulator.bounce(now)

    async def _serve(self) -> None:
        feed = Feed()
        app = site("sim.html", lambda: self.simulator.machine.box.state, feed)
        app.router.add_post("/api/sim", self._take_order)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.SockSite(runner, self._listener).start()
        while True:
            feed.publish(self._news())
            await asyncio.sleep(PUBLISH_SECONDS)

    def _news(self) -> dict[str, Any]:
        simulator = self.simulator
        return {
            "state": simulator.machine.box.state,
            "pixels": base64.b64encode(simulator.glass.frame().pixels).decode(),
            "notes": list(self._notes),
            "tiles": [tile in simulator.standing for tile in range(1, simulator.settings.box.tiles + 1)],
            "source": simulator.settings.dice.source,
        }

    async def _take_order(self, request: web.Request) -> web.Response:
        own_origin = f"http://{request.host}"
        if not is_loopback(request.url.host) or request.headers.get("Origin", own_origin) != own_origin:
            raise web.HTTPForbidden(text="The simulator takes orders only from its own page.")
        if len(self._orders) >= MOST_ORDERS:
            raise web.HTTPTooManyRequests(text=f"{MOST_ORDERS} orders are waiting already. Slow down.")
        try:
            order, reply = self._understand(json.loads(await request.read()))
        except (ValueError, RecursionError):
            forms = '{"flip": 5}, {"lift": "all"}, {"button": "roll", "down": true} or {"throw": 2}'
            raise web.HTTPBadRequest(text=f"That is no order. Send {forms}.") from None
        self._orders.append(order)
        return web.json_response(reply)

    def _understand(self, order: object) -> tuple[Callable[[Millis], None], dict[str, Any]]:
        simulator, tiles = self.simulator, self.simulator.settings.house_rules.all_tiles

        def lift_all(now: Millis) -> None:
            for tile in tiles:
                simulator.flip(tile, False, now)

        match order:
            case {"flip": int(tile)} if tile in tiles:
                return lambda now: simulator.flip(tile, tile in simulator.standing, now), {}
            case {"lift": "all"}:
                return lift_all, {}
            case {"button": str(name), "down": bool(down)}:
                button = Button(name)
                return lambda now: simulator.push(button, down, now), {}
            case {"throw": int(count)} if count in (1, 2):
                roll = dice.throw(count)
                return lambda now: simulator.throw_in_tray(roll), {"dice": roll}
        raise ValueError(order)
