"""The driver of the web server, which reports a fault and tries again if its port cannot be used."""

import os
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from shutbox.core.driver import Driver, Report
from shutbox.core.events import NEVER, Millis, Serving
from shutbox.core.troubles import Trouble
from shutbox.display.qr_screen import qr_code
from shutbox.settings.connections import WebSettings
from shutbox.web.address import address_of

if TYPE_CHECKING:
    from aiohttp.web import Application

    from shutbox.web.server import Server

RETRY_MS = 3000
ADDRESS_MS = 5000  # The address is checked this often, since the network may come up late.
BUSY_MS, WATCHED_MS, UNWATCHED_MS = 1, 40, 500


class Routes(Protocol):
    """The routes that need the box, such as the host's. They are used on the server's thread alone."""

    def add_to(self, app: "Application") -> None:
        """Adds the routes and their guards to the site."""

    def news(self) -> dict[str, Any]:
        """Returns the keys that these routes add to the news for the pages."""

    def work(self, now: Millis) -> bool:
        """Does a little of whatever is due. Returns whether there is more."""


class Site(Struct, frozen=True):
    """The news for the pages, and a function that makes the routes."""

    news: Callable[[], dict[str, Any]]
    routes: Callable[[], Routes]


class Scoreboard(Driver):
    """Serves the pages, on its own thread."""

    part = "web"
    front_page = "board.html"

    def __init__(self, web: WebSettings, report: Report, site: Site) -> None:
        super().__init__(report)
        self._web = self._wanted = web
        self._site = site
        self._server: Server | None = None
        self._last: dict[str, Any] = {}
        self._address, self._address_due = "", 0.0

    def switch(self, web: WebSettings) -> None:
        """Changes the address, or switches the server off. Any thread may call it."""
        self._wanted = web
        self.wake()

    def step(self, now: Millis) -> Millis:
        if self._wanted != self._web:
            self._web, self._address_due = self._wanted, 0
            self.close()
            self._announce("")
        if not self._web.enabled:
            self._works()
            return NEVER
        try:
            self._server = self._server or self._open()
        except OSError as error:
            why = str(error)
            if error.errno and error.errno > 0:
                why = os.strerror(error.errno)
            self._failed(
                Trouble.PORT_UNUSABLE, f"{self._web.host}:{self._web.port}: {why}. Change [web] host or port."
            )
            return now + RETRY_MS
        self._works()
        if now >= self._address_due:
            self._address_due = now + ADDRESS_MS
            self._announce(address_of(self._listener))
        busy = self._routes.work(now)
        self._publish(self._news() | self._routes.news() | {"address": self._address})
        if busy:
            return now + BUSY_MS
        if self._feed.watched:
            return now + WATCHED_MS
        return now + UNWATCHED_MS

    def wait(self, timeout: Millis) -> None:
        if self._server:
            self._server.serve(timeout / 1000)
        else:
            super().wait(timeout)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self._web.host else socket.AF_INET
        return socket.create_server((self._web.host, self._web.port), family=family)

    def _news(self) -> dict[str, Any]:
        return self._site.news()

    def _add_routes(self, app: "Application") -> None:
        self._routes.add_to(app)

    def _publish(self, news: dict[str, Any]) -> None:
        # News goes out one step late, after the display has it, so that many pages cannot delay a flip.
        if self._last:
            self._feed.publish(self._last)
        self._last = news

    def _open(self) -> "Server":
        self._listener = self._listen()
        # These imports take a third of a second and 12 MiB, so they happen late and on this thread.
        from shutbox.web.feed import Feed
        from shutbox.web.server import Server
        from shutbox.web.site import site

        self._feed, self._routes = Feed(), self._site.routes()
        app = site(self.front_page, lambda: self._news()["state"], self._feed, lambda: self._address)
        self._add_routes(app)
        return Server(app, self._listener)

    def _announce(self, address: str) -> None:
        if address != self._address:
            self._address = address
            self._report(Serving(address, qr_code(address), qr_code(f"{address}host")))
