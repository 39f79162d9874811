"""What every page of ours is served with: the static files, the state, and a feed of changes."""

import ipaddress
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from shutbox.web.feed import Feed

STATIC = Path(__file__).with_name("static")
LARGEST_REQUEST = 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def site(front_page: str, state: Callable[[], dict[str, Any]], feed: Feed) -> web.Application:
    async def get_state(request: web.Request) -> web.Response:
        return web.json_response(state())

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    app = web.Application(client_max_size=LARGEST_REQUEST)
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/", page(front_page))
    app.router.add_get("/api/state", get_state)
    app.router.add_get("/api/events", feed.stream, allow_head=False)
    app.router.add_static("/static", STATIC)
    return app


def page(name: str) -> Handler:
    async def get(request: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / name)

    return get


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
