"""What a paired phone may do. Nothing here can flip a tile, make a roll or set a score."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from secrets import SystemRandom
from typing import Annotated, Any, Literal, TypeAlias

from aiohttp import web
from msgspec import Meta, Struct, to_builtins

from shutbox.core.commands import Command
from shutbox.core.errors import UserError
from shutbox.core.language import _
from shutbox.core.text import MAX_BYTES
from shutbox.core.values import replace
from shutbox.display.faults import named
from shutbox.games.liars.play import commands as liars
from shutbox.games.shut.play import commands as shut
from shutbox.league import commands as league
from shutbox.league.name_lists import read_names
from shutbox.rules.seats import MAX_PLAYERS, names_for
from shutbox.settings import commands as shell
from shutbox.storage import disputes, rows
from shutbox.vision import require_opencv
from shutbox.web import choices, guards
from shutbox.web.context import Parts
from shutbox.web.results import find_match

Id = Annotated[int, Meta(ge=0, lt=10**15)]

Ask: TypeAlias = Callable[..., Awaitable[None]]  # takes a command, and any question that must be confirmed
DATE_DRIFT = timedelta(minutes=5)  # a smaller change is not worth recording
CHANGES_SHOWN = 20

# Each of these is sent as it stands.
COMMANDS: dict[str, type[Command]] = {
    "add-players": league.AddPlayers,
    "rename": league.RenamePlayer,
    "merge": league.MergePlayers,
    "remove": league.RemovePlayer,
    "begin-season": league.BeginSeason,
    "end-season": league.EndSeason,
    "pause-cup": league.PauseCup,
    "call-off-cup": league.CallCupOff,
    "walkover": league.GiveWalkover,
    "undo-walkover": league.UndoWalkover,
    "review-name": shut.ReviewName,
}


class Nothing(Struct): ...


class Seating(Struct):
    names: list[str]
    guests: Annotated[int, Meta(ge=0, le=MAX_PLAYERS)] = 0


class Chosen(Struct):
    setting: str
    value: str


class Today(Struct):
    local: Annotated[datetime, Meta(tz=True)]


class Voiding(Struct):
    match: Id
    reason: str


class Turn(Struct):
    turn: Id


class Showing(Struct, frozen=True):
    """What the television shows in place of the game, until something happens."""

    view: Literal["", "cup", "season", "replay"] = ""
    match: Id = 0
    turn: Id = 0
    step: Id = 0


class Host:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._showing, self._shown_at = Showing(), self._now

    def routes(self) -> list[web.RouteDef]:
        actions: dict[str, tuple[type[Any], Callable[[Any, Ask], Awaitable[None]]]] = {
            **{name: (kind, self._send) for name, kind in COMMANDS.items()},
            "seat": (Seating, self._seat),
            "choose": (Chosen, self._choose),
            "code": (Nothing, lambda _nothing, ask: self._send(shell.OfferCode(), ask)),
            "remove-code": (Nothing, lambda _nothing, ask: self._send(shell.SetCode(()), ask)),
            "date": (Today, self._set_date),
            "draw-cup": (league.DrawCup, self._draw_cup),
            "end-match": (Nothing, lambda _nothing, ask: self._send(self._parts.shell.game.abandon, ask)),
            "season-rules": (Nothing, self._use_the_seasons_rules),
            "void": (Voiding, self._void),
            "remove-name": (Turn, lambda signed, ask: ask(shut.RemoveInitials(signed.turn))),
            "show": (Showing, self._show),
        }
        return [
            web.get("/api/host", self._get),
            web.post("/api/host/preview", self._preview),
            web.post("/api/host/unpair", self._unpair),
            *(
                web.post(f"/api/host/{name}", partial(self._act, name, *action))
                for name, action in actions.items()
            ),
        ]

    @property
    def showing(self) -> Showing:
        if self._now != self._shown_at:
            self._showing = Showing()
        return self._showing

    @property
    def _now(self) -> object:
        return self._parts.game.state.table.turn, self._parts.league()

    async def _get(self, request: web.Request) -> web.Response:
        parts, state, season = self._parts, self._parts.game.state, self._parts.league().season
        game = parts.shell.game.public_state() if parts.shell.game is not parts.game else None
        return web.json_response(
            {
                "phone": guards.paired_phone(request, parts.shell.preferences).name,
                "date": parts.calendar.now(),
                "recent_first": parts.league().roster.recent_first,
                "seated": list(game["cups"])
                if game
                else [player.name for player in state.table.terms.players],
                "off_season": bool(season and not season.is_played_by(state.table.setup.as_agreed())),
                "in_play": parts.shell.game.in_play,
                "rules": {id: choice.as_json() for id, choice in choices.of_the_rules(parts).items()},
                "box": {id: choice.as_json() for id, choice in choices.of_the_box(parts).items()},
                "has_code": bool(parts.shell.preferences.code),
                "faults": [
                    {"name": named(fault), "advice": _(fault.advice)} for fault in parts.shell.faults.current
                ],
                "signed": [
                    to_builtins(each) for each in state.board.shut + state.board.scores if each.signed
                ],
                "needs_a_code": parts.shell.needs_a_code,
                "waiting": [
                    {"turn": turn, "name": name, "score": score}
                    for turn, (name, score) in state.names_waiting.items()
                ],
                "changes": self._changes(),
                "showing": to_builtins(self.showing),
            }
        )

    async def _act(
        self, name: str, kind: type[Any], act: Callable[[Any, Ask], Awaitable[None]], request: web.Request
    ) -> web.Response:
        phone = guards.paired_phone(request, self._parts.shell.preferences)

        async def ask(command: Command, question: str | None = None, change: str = name) -> None:
            await self._parts.ask(command, phone, change, question)

        await act(await guards.body(request, kind), ask)
        return web.json_response({})

    async def _send(self, command: Command, ask: Ask) -> None:
        await ask(command, self._question(command))

    def _question(self, command: Command) -> str | None:
        """Returns what the box asks before a change that cannot be undone, or that weakens the lock."""
        now = self._parts.league()
        match command:
            case league.MergePlayers(name, into):
                return _("Merge {name} into {other}, for good?").format(name=name, other=into)
            case league.EndSeason() if now.season:
                return _("End {name}, for good?").format(name=now.season.name)
            case league.CallCupOff() if now.cup:
                return _("Call {name} off, with no winner?").format(name=now.cup.name)
            case shell.OfferCode() if self._parts.shell.preferences.code:
                return _("Change the code?")
            case shell.OfferCode():
                return _("Set a code, and unpair every other phone?")
            case shell.SetCode():
                return _("Remove the code, and unlock the box?")
            case shell.LockAlways(always=False):
                return _("Lock the box only in Pub and Fair?")
        return _("End this match with no result?") if command == self._parts.shell.game.abandon else None

    def _changes(self) -> list[dict[str, Any]]:
        with suppress(UserError, sqlite3.Error), self._parts.reading() as connection:
            found = rows.select(connection, "kind = 'phone' ORDER BY id DESC LIMIT ?", CHANGES_SHOWN)
            return [fact.details() for _id, fact in found]
        return []

    async def _preview(self, request: web.Request) -> web.Response:
        """Reads a list of names, and adds none."""
        raw, query = await guards.read(request, 2 * MAX_BYTES), request.query
        found = await asyncio.to_thread(
            read_names, raw, _("That list"), query.get("encoding") or None, query.getall("column", [])
        )
        sorted_out = self._parts.league().roster.sorted_out(found.names)
        return web.json_response(to_builtins(found) | sorted_out._asdict())

    async def _unpair(self, request: web.Request) -> web.Response:
        phone = guards.paired_phone(request, self._parts.shell.preferences)
        await self._parts.ask(shell.Unpair(phone.digest), phone, "unpair")
        return web.json_response({})

    async def _seat(self, seating: Seating, ask: Ask) -> None:
        names = list(dict.fromkeys(map(self._parts.league().roster.find, seating.names)))
        is_shut, count = self._parts.shell.game is self._parts.game, len(names) + seating.guests
        if not (fewest := 1 if is_shut else 2) <= count <= MAX_PLAYERS:
            raise UserError(
                _("A match is for {fewest} to {most_players} players, and you have picked {count}.").format(
                    fewest=fewest, most_players=MAX_PLAYERS, count=count
                )
            )
        await ask((shut.SeatPlayers if is_shut else liars.SeatPlayers)(names_for(count, names)))

    async def _choose(self, chosen: Chosen, ask: Ask) -> None:
        parts, dice = self._parts, self._parts.shell.equipment.dice
        choice = (choices.of_the_rules(parts) | choices.of_the_box(parts)).get(chosen.setting)
        if not choice:
            raise UserError(_("That cannot be chosen just now. Someone may just have changed the rules."))
        if (chosen.setting, chosen.value) == ("dice", "camera"):
            require_opencv()
        command = choice.command(chosen.value)
        await ask(command, self._question(command), f"choose {chosen.setting} {chosen.value}")
        if parts.shell.equipment.dice != dice:  # reached only once saved: a restart loses a backlog
            parts.restart_soon()

    async def _set_date(self, today: Today, ask: Ask) -> None:
        if not 2020 < today.local.year < 3000:
            raise UserError(
                _("This phone says that the year is {year}. Set its clock.").format(year=today.local.year)
            )
        known = self._parts.calendar.now()
        self._parts.calendar.set(today.local)
        if not known or abs(datetime.fromisoformat(known) - today.local) > DATE_DRIFT:
            await ask(shell.SetDate())

    async def _draw_cup(self, draw: league.DrawCup, ask: Ask) -> None:
        await ask(replace(draw, players=SystemRandom().sample(draw.players, len(draw.players))))

    async def _use_the_seasons_rules(self, nothing: Nothing, ask: Ask) -> None:
        if season := self._parts.league().season:
            await ask(shut.SetAgreed(season.rules))

    async def _void(self, voiding: Voiding, ask: Ask) -> None:
        with self._parts.reading() as connection:
            match = find_match(connection, voiding.match)
            is_last = not any(rows.select(connection, "kind = 'match' AND id > ? LIMIT 1", match.id))
            if is_last and match.game == self._parts.shell.game.id and self._parts.shell.game.in_play:
                raise UserError(_("That match is still being played. End it first."))
            void = disputes.void_of(connection, match, voiding.reason)
        cup, tie = match.begun.cup, match.begun.tie
        decided = (cup, tie) if cup and tie is not None and len(match.winners) == 1 else None
        players = (
            f" {_('v')} ".join(match.begun.players)
            if len(match.begun.players) < 3
            else f"{match.begun.players[0]}, …"
        )
        await ask(league.VoidMatch(void, decided), _("Void {players}, for good?").format(players=players))

    async def _show(self, showing: Showing, ask: Ask) -> None:
        self._showing, self._shown_at = showing, self._now
