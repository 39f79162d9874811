"""Moves a paired phone from the box's address to its name, which stays the same on every network.

A browser keeps the pairing for one host only. So the page asks for a ticket, and takes it to NAME.local.
"""

import secrets
import time

from aiohttp import web

from shutbox.web import guards

TICKET_SECONDS = 30


class Moving:
    """Gives out tickets, one for each phone, and exchanges each of them once."""

    def __init__(self) -> None:
        # For each phone's secret, this holds a ticket and the time when that expires.
        self._tickets: dict[str, tuple[str, float]] = {}

    async def get_same_box(self, request: web.Request) -> web.Response:
        """Lets the page at this box's address see that the name leads to the same box."""
        return web.Response(headers={"Access-Control-Allow-Origin": guards.origin_by_address(request)})

    async def give_ticket(self, request: web.Request) -> web.Response:
        """Gives a paired phone a new ticket, in place of any that it had."""
        await guards.body(request, guards.Nothing)
        ticket = secrets.token_urlsafe()
        self._tickets[request.cookies[guards.COOKIE]] = ticket, time.monotonic() + TICKET_SECONDS
        return web.json_response({"ticket": ticket})

    async def take_ticket(self, request: web.Request) -> web.Response:
        """Redirects to the host's page, with the pairing's cookie if the ticket is valid."""
        shown = request.query.get("ticket", "").encode(errors="replace")
        response = web.Response(status=303, headers={"Location": "/host"})
        for secret, (ticket, runs_out) in list(self._tickets.items()):
            if secrets.compare_digest(ticket.encode(), shown) and time.monotonic() < runs_out:
                del self._tickets[secret]
                return guards.with_pairing(response, secret)
        return response
