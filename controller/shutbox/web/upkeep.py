"""The host's routes for the clock and the Wi-Fi, and what the page shows about the box's upkeep."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import date, datetime, timedelta
from importlib.resources import files
from typing import Annotated, Any

from aiohttp import web
from msgspec import Meta, Struct

from shutbox.core.dates import is_time_zone
from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.core.version import version
from shutbox.settings import commands
from shutbox.system import requests
from shutbox.web.context import Ask, RequestContext
from shutbox.web.guards import Nothing

DATE_DRIFT = timedelta(minutes=5)  # a smaller change is not worth recording
FIRST_YEAR, YEARS_AHEAD = 2026, 20  # of the system's clock, which stops while the Pi is off
EARLIER, LATER = timedelta(days=2), timedelta(days=400)  # than the last date, before the host is asked


class Today(Struct):
    """The time on the phone, and its time zone."""

    local: Annotated[datetime, Meta(tz=True)]
    zone: Annotated[str, Meta(max_length=64)] = ""
    is_sure: bool = False  # the host has looked at both, and has said that they are right


class Network(Struct):
    """A Wi-Fi network to join."""

    country: requests.Country
    network: Annotated[str, Meta(max_length=100)]
    password: Annotated[str, Meta(max_length=100)]


class Upkeep:
    """Sets the date and the time zone, and passes changes of Wi-Fi to the system helper."""

    def __init__(self, context: RequestContext) -> None:
        self._context = context

    def actions(self) -> dict[str, tuple[type[Any], Callable[[Any, Ask], Awaitable[None]]]]:
        return {
            "date": (Today, self._set_date),
            "join-wifi": (Network, self._join),
            "forget-wifi": (Nothing, lambda _nothing, ask: self._change_the_wifi(requests.ForgetWifi(), ask)),
        }

    def as_json(self) -> dict[str, Any]:
        status = self._context.status
        system, wifi = status.system, status.wifi
        shown = ("summary", "explanation", "country", "nearby", "knows_a_network")
        return {
            "version": version(),
            "name": system.name if system else "",
            "takes_updates": bool(system and system.takes_updates),
            "update": system and system.update,
            "wifi": wifi and {key: getattr(wifi, key) for key in shown},
            "last_copy": status.preferences.last_copy,
            "has_stick": bool(status.preferences.stick),
            "time_zone": status.settings.box.time_zone,
            "is_synchronised": status.calendar.is_synchronised,
            "awaits_a_backup": status.installation.awaits_a_backup,
        }

    async def _set_date(self, today: Today, ask: Ask) -> None:
        """Takes a phone's date. Only the first phone gives its time zone, so a visitor cannot change that.

        A page sends this unasked after each restart, which is no change worth listing.
        """
        status = self._context.status
        zone = status.settings.box.time_zone
        if today.zone != zone and (today.is_sure or not zone) and is_time_zone(today.zone):
            change = commands.SetOption("time-zone", was=zone, to=today.zone)
            await ask(change, details=today.zone, is_automatic=not today.is_sure)
        calendar = self._context.status.calendar
        if calendar.is_synchronised:
            return
        _check_is_plausible(today, status.preferences.last_day)
        known = calendar.at(self._context.now)
        has_moved = known and not calendar.zone and known.utcoffset() != today.local.utcoffset()
        if not known or abs(known - today.local) > DATE_DRIFT or has_moved:
            details = today.local.strftime("%Y-%m-%d %H:%M")
            await ask(
                commands.SetDate(today.local), details=details, is_automatic=not (known or today.is_sure)
            )

    async def _join(self, chosen: Network, ask: Ask) -> None:
        await self._change_the_wifi(requests.JoinWifi(chosen.country, chosen.network, chosen.password), ask)

    async def _change_the_wifi(self, request: requests.Request, ask: Ask) -> None:
        """Also shows the Wi-Fi on the display, since the phone is about to lose the box."""
        await asyncio.to_thread(self._context.helper.call, request)
        await ask(commands.ShowWifi())


async def get_countries(request: web.Request) -> web.Response:
    """Returns every country's code, and the one that has the phone's time zone."""
    lines = (files("tzdata.zoneinfo") / "zone.tab").read_text("utf-8").splitlines()
    by_zone = {cells[2]: cells[0] for line in lines if line[:1] != "#" and len(cells := line.split("\t")) > 2}
    suggested = by_zone.get(request.query.get("zone", ""), "")
    return web.json_response({"codes": sorted({*by_zone.values()}), "suggested": suggested})


def _check_is_plausible(today: Today, last_day: str | None) -> None:
    if not FIRST_YEAR <= today.local.year <= max(FIRST_YEAR, date.today().year) + YEARS_AHEAD:
        raise UserError(
            _("This phone says that the year is {year}. Set its clock.").format(year=today.local.year)
        )
    day = today.local.date()
    if last_day and not today.is_sure and not -EARLIER <= day - date.fromisoformat(last_day) <= LATER:
        message = _("This phone says {day}, but the box was last told {last_day}. Check the phone's clock.")
        raise UserError(message.format(day=day, last_day=last_day))
