"""Pushes the latest news to every open page, over a WebSocket."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

MAX_WATCHERS = 64
HEARTBEAT_SECONDS = 5
STALL_SECONDS = 5
LARGEST_MESSAGE = 128  # A page sends nothing but the message that closes its socket.


class Feed:
    """Sends news to each open page. It keeps only the newest message, so a slow page skips ahead."""

    def __init__(self) -> None:
        self._news: dict[str, Any] = {}
        self._message = ""
        self._watchers: set[asyncio.Event] = set()

    @property
    def watched(self) -> bool:
        """Whether any page is open."""
        return bool(self._watchers)

    def publish(self, news: dict[str, Any]) -> None:
        """Sends the news to every page, unless it is the same as the last."""
        if news != self._news:
            self._news, self._message = news, json.dumps(news)
            for watcher in self._watchers:
                watcher.set()

    async def stream(self, request: web.Request) -> web.StreamResponse:
        """Opens a page's WebSocket, and sends news on it until the page closes it or stalls."""
        if len(self._watchers) >= MAX_WATCHERS:
            raise web.HTTPServiceUnavailable(
                text=f"{MAX_WATCHERS} pages are watching already. Close one and reload."
            )
        page = web.WebSocketResponse(compress=False, max_msg_size=LARGEST_MESSAGE, autoping=False)
        await page.prepare(request)
        fresh = asyncio.Event()
        self._watchers.add(fresh)
        sending = asyncio.create_task(self._send(page, fresh, request))
        try:
            await page.receive()
        finally:
            sending.cancel()
            self._watchers.discard(fresh)
        return page

    async def _send(self, page: web.WebSocketResponse, fresh: asyncio.Event, request: web.Request) -> None:
        with suppress(TimeoutError, ConnectionError):
            while True:
                fresh.clear()
                if self._message:
                    await asyncio.wait_for(page.send_str(self._message), STALL_SECONDS)
                with suppress(TimeoutError):  # The news is then repeated, as a heartbeat.
                    await asyncio.wait_for(fresh.wait(), HEARTBEAT_SECONDS)
        if request.transport:
            request.transport.abort()
