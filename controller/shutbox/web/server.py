"""Serves a site from an event loop that runs only during `serve`, with a limit on connections."""

import asyncio
import logging
import socket

from aiohttp import web

MAX_CONNECTIONS = 200  # A crowd must not use up the file descriptors that the records need.
SEND_BUFFER = 16 * 1024  # It is small, so that a stalled page is noticed.


class _HangUp(asyncio.Protocol):
    """Closes a connection that is over the limit."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class Server:
    """An aiohttp server on one listening socket."""

    def __init__(self, app: web.Application, listener: socket.socket) -> None:
        logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # Bad requests must not fill the log.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        self._runner = asyncio.Runner()
        self._serving = self._runner.run(self._start(app, listener))

    def serve(self, seconds: float) -> None:
        """Answers requests for this long."""
        self._runner.get_loop().run_until_complete(asyncio.sleep(seconds))

    def close(self) -> None:
        """Stops listening, and drops every connection."""
        self._serving.close()
        for connection in self._handlers.connections:
            if connection.transport:
                connection.transport.abort()
        self._runner.close()

    async def _start(self, app: web.Application, listener: socket.socket) -> asyncio.Server:
        runner = web.AppRunner(app, access_log=None, keepalive_timeout=5)
        await runner.setup()
        assert runner.server
        self._handlers: web.Server = runner.server

        loop, arriving = asyncio.get_running_loop(), set[asyncio.Protocol]()

        def welcome() -> asyncio.Protocol:
            if len(self._handlers.connections) + len(arriving) >= MAX_CONNECTIONS:
                return _HangUp()
            # aiohttp counts a connection only from the loop's next round, and a burst arrives within one.
            handler = self._handlers()
            arriving.add(handler)
            loop.call_soon(arriving.remove, handler)
            return handler

        return await loop.create_server(welcome, sock=listener)
