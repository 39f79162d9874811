"""Puts the routes behind their guards, and tells the pages when to look again."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from zlib import crc32

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct, json, to_builtins

from shutbox.core.language import Language, _, for_pages, speaking
from shutbox.games.shut.play.commands import OfferName, SignScore
from shutbox.league.roster import checked
from shutbox.league.state import League
from shutbox.settings.commands import Pair
from shutbox.web import guards
from shutbox.web.chances import LiveChances
from shutbox.web.context import NotSavedError, Parts
from shutbox.web.downloads import Files
from shutbox.web.host import Host, Id
from shutbox.web.results import Results


class PairingCode(Struct):
    code: str
    name: str


class Signature(Struct):
    turn: Id
    name: str


class Api:
    def __init__(self, parts: Parts, names: Iterable[str]) -> None:
        self._parts, self._names, self._rate = parts, names, guards.RateLimit()
        self._results, self._host = Results(parts), Host(parts)
        self._chances = LiveChances()
        self._summarised: tuple[League, Language] | None = None
        self._summary, self._revision = b"", 0

    def add_to(self, app: web.Application) -> None:
        app.middlewares.extend([self._in_the_boxs_language, guards.same_site_only(self._names)])
        app.router.add_get("/words.js", self._get_words)
        for route in [
            web.get("/api/league", self._get_summary),
            web.post("/api/pair", self._pair),
            web.post("/api/sign", self._sign),
            *self._results.routes(),
            *self._host.routes(),
            *Files(self._parts, self._results).routes(),
        ]:
            app.router.add_route(route.method, route.path, partial(self._guarded, route.handler))

    def work(self) -> bool:
        counted = self._results.count()
        subject = self._parts.league(), self._language
        if (counted and self._results.tables.caught_up) or subject != self._summarised:
            with speaking(self._language):
                self._summarised, self._summary = subject, json.encode(self._results.summary())
            self._revision = crc32(self._summary)
        saved = self._parts.saved_game()
        return self._chances.follow(saved) or counted

    def news(self) -> dict[str, Any]:
        signable = self._parts.game.state.signable if self._parts.shell.preferences.visitors_sign else []
        return {
            "league": self._revision,
            "win_chances": self._chances.by_name,
            "showing": to_builtins(self._host.showing),
            "signable": [
                {"turn": each.fact, "score": each.score}
                for each in sorted(signable, key=lambda each: -each.fact)
            ],
        }

    def close(self) -> None:
        self._results.tables.save()

    @property
    def _language(self) -> Language:
        return self._parts.shell.equipment.language

    @web.middleware
    async def _in_the_boxs_language(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        with speaking(self._language):
            return await handler(request)

    async def _get_words(self, request: web.Request) -> web.Response:
        words = json.encode(for_pages(self._language))
        return web.Response(body=b"export default " + words, content_type="text/javascript", charset="utf-8")

    async def _guarded(self, handler: Handler, request: web.Request) -> web.StreamResponse:
        self._rate.charge(request)
        if request.path.startswith("/api/host"):
            guards.paired_phone(request, self._parts.shell.preferences)
        return await guards.explained(handler, request)

    async def _get_summary(self, request: web.Request) -> web.Response:
        self.work()
        return web.Response(body=self._summary, content_type="application/json")

    async def _pair(self, request: web.Request) -> web.Response:
        typed = await guards.body(request, PairingCode)
        phone, secret = guards.new_phone(checked(typed.name))
        try:
            await self._parts.ask(Pair(typed.code, phone), phone, "pair")
        except NotSavedError:  # it must still be able to download a backup
            return guards.with_pairing(guards.not_saved(), secret)
        return guards.with_pairing(web.json_response({}), secret)

    async def _sign(self, request: web.Request) -> web.Response:
        if not self._parts.shell.preferences.visitors_sign:
            raise web.HTTPForbidden(
                text=_("Sign on the box itself. Whoever runs it can let visitors type their names.")
            )
        signature = await guards.body(request, Signature)
        waits = self._parts.shell.preferences.approve_names
        await self._parts.ask((OfferName if waits else SignScore)(checked(signature.name), signature.turn))
        return web.json_response({"waits": waits})
