"""Serves the stream of events to outside programs, as server-sent events."""

import asyncio
from contextlib import suppress

from aiohttp import web
from msgspec import json

from shutbox.integrations.stream import Stream
from shutbox.web.feed import HEARTBEAT_SECONDS, STALL_SECONDS

MOST_READERS = 16


class EventFeed:
    """Sends the events to each reader. It keeps only a reader's place, so a slow one costs no memory."""

    def __init__(self, stream: Stream) -> None:
        self._stream, self._readers = stream, 0

    async def get(self, request: web.Request) -> web.StreamResponse:
        """Streams events until the reader leaves or stalls. It resumes after any `Last-Event-ID`."""
        if self._readers >= MOST_READERS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_READERS} programs are listening already. Stop one.")
        loop, fresh = asyncio.get_running_loop(), asyncio.Event()

        def wake(_events: object) -> None:
            with suppress(RuntimeError):  # The server may just have been closed.
                loop.call_soon_threadsafe(fresh.set)

        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        last_id = request.headers.get("Last-Event-ID") or self._stream.latest_id
        self._stream.subscribers.append(wake)
        self._readers += 1
        try:
            with suppress(TimeoutError, ConnectionError):
                await response.prepare(request)
                await self._send(response, last_id, fresh)
        finally:
            self._readers -= 1
            self._stream.subscribers.remove(wake)
        if request.transport:
            request.transport.abort()
        return response

    async def _send(self, response: web.StreamResponse, last_id: str, fresh: asyncio.Event) -> None:
        while True:
            fresh.clear()
            events = self._stream.after(last_id)
            if events:
                last_id = events[-1]["id"]
            lines = [b"id: %s\ndata: %s\n\n" % (each["id"].encode(), json.encode(each)) for each in events]
            await asyncio.wait_for(response.write(b"".join(lines) or b":\n\n"), STALL_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(fresh.wait(), HEARTBEAT_SECONDS)
