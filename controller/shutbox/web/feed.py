"""Pushes the latest news to every open page, as server-sent events."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

MAX_WATCHERS = 64
HEARTBEAT_SECONDS = 5
STALL_SECONDS = 5


class Feed:
    """Sends news to each open page. It keeps only the newest message, so a slow page skips ahead."""

    def __init__(self) -> None:
        self._news: dict[str, Any] = {}
        self._message = b": nothing yet\n\n"
        self._watchers: set[asyncio.Event] = set()

    @property
    def watched(self) -> bool:
        return bool(self._watchers)

    def publish(self, news: dict[str, Any]) -> None:
        if news != self._news:
            self._news, self._message = news, f"data: {json.dumps(news)}\n\n".encode()
            for watcher in self._watchers:
                watcher.set()

    async def stream(self, request: web.Request) -> web.StreamResponse:
        if len(self._watchers) >= MAX_WATCHERS:
            raise web.HTTPServiceUnavailable(
                text=f"{MAX_WATCHERS} pages are watching already. Close one and reload."
            )
        fresh = asyncio.Event()
        self._watchers.add(fresh)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            await response.prepare(request)
            while True:
                fresh.clear()
                await asyncio.wait_for(response.write(self._message), STALL_SECONDS)
                with suppress(TimeoutError):  # saying it again shows both ends that the other is there
                    await asyncio.wait_for(fresh.wait(), HEARTBEAT_SECONDS)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            self._watchers.discard(fresh)
        return response
