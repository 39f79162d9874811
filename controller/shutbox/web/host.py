"""What a paired phone may do. Nothing here can flip a tile, make a roll or set a score."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from secrets import SystemRandom
from typing import Annotated, Any, Literal

from aiohttp import web
from msgspec import Meta, Struct, to_builtins

from shutbox.core.commands import Command
from shutbox.core.errors import NotSavingError, OutOfDateError, UserError
from shutbox.core.facts.common import PhoneAsked
from shutbox.core.language import _, shown_name
from shutbox.core.text import MAX_BYTES
from shutbox.core.values import replace
from shutbox.league import commands as league
from shutbox.league.name_lists import read_names
from shutbox.league.roster import checked
from shutbox.rules.seats import MAX_PLAYERS, Player, appearance, names_for, same_name
from shutbox.settings import commands as box
from shutbox.storage import disputes, forgetting, history
from shutbox.web import choices, guards
from shutbox.web.camera import Area, CameraRoutes
from shutbox.web.connections import Connections
from shutbox.web.context import Ask, NotSavedError, RequestContext
from shutbox.web.guards import Nothing
from shutbox.web.results import as_json, find_match
from shutbox.web.status import Status
from shutbox.web.upkeep import Upkeep, get_countries
from shutbox.web.wording import details_of, listed, question_about

Id = Annotated[int, Meta(ge=0, lt=10**15)]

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
    "end-match": box.EndMatch,
}


class Seating(Struct):
    """Who plays next."""

    players: list[Player]
    was: list[str]  # These are the names that the page showed as seated.
    guests: Annotated[int, Meta(ge=0, le=MAX_PLAYERS)] = 0


class Chosen(Struct):
    """A new value for a setting, and the value that the page showed."""

    setting: str
    value: str
    was: str


class Numbered(Struct):
    """The number of a season, or the id of a turn."""

    number: Id


class Review(Struct):
    """The host's decision on the name that a visitor has typed for a turn."""

    turn: int
    approved: bool


class Name(Struct):
    """A name to forget."""

    name: str


class Voiding(Struct):
    """A match to void, and why."""

    match: Id
    reason: str


class Showing(Struct, frozen=True):
    """What the television shows in place of the game, until something happens."""

    view: Literal["", "cup", "season", "replay"] = ""
    match: Id = 0
    turn: Id = 0
    step: Id = 0


class HostRoutes:
    """The routes of the host's page."""

    def __init__(self, context: RequestContext) -> None:
        self._context, self._upkeep = context, Upkeep(context)
        self._connections = Connections(context)
        self._camera = CameraRoutes(context)
        self._showing, self._shown_at = Showing(), self._now
        self._one_at_a_time = asyncio.Lock()  # Two phones must not both pass a check on the same status.

    def routes(self) -> list[web.RouteDef]:
        actions: dict[str, tuple[type[Any], Callable[[Any, Ask], Awaitable[None]]]] = {
            **{name: (kind, self._send) for name, kind in COMMANDS.items()},
            "seat": (Seating, self._seat),
            "choose": (Chosen, self._choose),
            "code": (Nothing, lambda _nothing, ask: self._send(box.OfferCode(), ask)),
            "remove-code": (Nothing, lambda _nothing, ask: self._send(box.SetCode(()), ask)),
            **self._upkeep.actions(),
            **self._connections.actions(),
            "camera-area": (Area, self._camera.set_area),
            "camera-trial": (box.TryTheCamera, self._camera.switch_the_trial),
            "draw-cup": (league.DrawCup, self._draw_cup),
            "forget": (Name, self._forget),
            "season-rules": (Numbered, self._use_the_seasons_rules),
            "void": (Voiding, self._void),
            "remove-name": (Numbered, self._remove_name),
            "review-name": (Review, self._review_name),
            "show": (Showing, self._show),
        }
        return [
            web.get("", self._get),
            web.get("/countries", get_countries),
            web.post("/camera", self._camera.look),
            web.post("/preview", self._preview),
            web.post("/unpair", self._unpair),
            web.post("/withdraw", self._withdraw),
            *(web.post(f"/{name}", partial(self._act, name, *action)) for name, action in actions.items()),
        ]

    @property
    def showing(self) -> Showing:
        if self._now != self._shown_at:
            self._showing = Showing()
        return self._showing

    @property
    def _now(self) -> object:
        return self._context.status.league_game.progress, self._context.status.league

    async def _get(self, request: web.Request) -> web.Response:
        status = self._context.status
        game, season = status.league_game, status.league.season
        return as_json(
            {
                "phone": guards.paired_phone(request, status.preferences).name,
                "date": status.calendar.date(self._context.now),
                "recent_first": status.league.roster.recent_first,
                "seated": _seated(status),
                "off_season": bool(season and not season.is_played_by(game.agreed_rules)),
                "not_counted": status.chosen_game.why_not_counted(status.league.roster.member_ids)
                if season
                else None,
                "chips": {shown_name(name): held for name, held in game.chips.by_name().items() if held},
                "pool": game.chips.pool,
                "in_play": status.match_token if status.in_play else None,
                "rules": choices.as_json(choices.of_the_rules(status)),
                "box": choices.as_json(choices.of_the_box(status)),
                "has_code": bool(status.preferences.code),
                "faults": [{"name": fault.title, "advice": fault.explanation} for fault in status.faults],
                "signed": game.leaderboard.signed,
                "needs_a_code": status.lacks_a_code,
                "waiting": [
                    {"turn": turn, "name": name, "score": score}
                    for turn, (name, score) in game.names_waiting.items()
                ],
                "changes": self._changes(),
                "showing": self.showing,
                "upkeep": self._upkeep.as_json(),
                **self._connections.as_json(),
                "camera_area": self._camera.area_as_json(),
            }
        )

    async def _act(
        self, name: str, kind: type[Any], act: Callable[[Any, Ask], Awaitable[None]], request: web.Request
    ) -> web.Response:
        phone = guards.paired_phone(request, self._context.status.preferences)
        ask = self._context.asking_for(phone, name)
        await act(await guards.body(request, kind), ask)
        return web.json_response({})

    async def _send(self, command: Command, ask: Ask) -> None:
        await ask(
            command,
            question_about(command, self._context.status),
            details=details_of(command, self._context.status),
        )

    def _changes(self) -> list[PhoneAsked]:
        with suppress(UserError, sqlite3.Error), self._context.reading() as connection:
            return history.changes_from_phones(connection, CHANGES_SHOWN)
        return []

    async def _preview(self, request: web.Request) -> web.Response:
        """Reads a list of names, and adds none."""
        raw, query = await guards.read(request, 2 * MAX_BYTES), request.query
        reading = query.get("encoding") or None, query.getall("column", []), query.get("sheet")
        found = await asyncio.to_thread(read_names, raw, _("That list"), *reading)
        roster = self._context.status.league.roster
        rows = [
            to_builtins(row) | {"key": appearance(row.name), "is_known": bool(roster.look_alike(row.name))}
            for row in found.rows
        ]
        as_read = {"problem": found.problem, **roster.sorted_out(found.names)._asdict()}
        return web.json_response(to_builtins(found) | as_read | {"rows": rows})

    async def _unpair(self, request: web.Request) -> web.Response:
        phone = guards.paired_phone(request, self._context.status.preferences)
        await self._context.ask(box.Unpair(phone.digest), phone, "unpair")
        return web.json_response({})

    async def _withdraw(self, request: web.Request) -> web.Response:
        await guards.body(request, Nothing)
        await self._context.withdraw(guards.paired_phone(request, self._context.status.preferences))
        return web.json_response({})

    async def _seat(self, seating: Seating, ask: Ask) -> None:
        roster = self._context.status.league.roster
        names = [*dict.fromkeys(roster.name_of(roster.member(player)) for player in seating.players)]
        game, count = self._context.status.chosen_game, len(names) + seating.guests
        if not game.fewest_players <= count <= MAX_PLAYERS:
            raise UserError(
                _("A match is for {fewest} to {most_players} players, and you have picked {count}.").format(
                    fewest=game.fewest_players, most_players=MAX_PLAYERS, count=count
                )
            )
        async with self._one_at_a_time:
            if seating.was != _seated(self._context.status):
                raise OutOfDateError
            await ask(game.seating(names_for(count, names)), details=listed(names_for(count, names)))

    async def _choose(self, chosen: Chosen, ask: Ask) -> None:
        async with self._one_at_a_time:
            status = self._context.status
            selectors = choices.of_the_rules(status) | choices.of_the_box(status)
            if chosen.setting not in selectors:
                raise UserError(_("That cannot be chosen just now. Someone may just have changed the rules."))
            selector = selectors[chosen.setting]
            value = choices.value_of(selector, chosen.value, chosen.was)
            command, details = selector.take(value), f"{selector.label}: {selector.names[value]}"
            question = question_about(command, status)
            if not question:
                await ask(command, details=details)
        if question:  # Other phones must not wait for the answer. The box checks the option again after it.
            await ask(command, question, details=details)

    async def _forget(self, typed: Name, ask: Ask) -> None:
        folder, name = self._context.folder, checked(typed.name)
        if any(same_name(name, each.name) for each in self._context.status.settings.terms.players):
            raise UserError(
                _("{name} is in the settings file, under [match] players. Remove it there first.").format(
                    name=name
                )
            )
        await asyncio.to_thread(forgetting.check_is_known, folder, name)
        if not folder.has_room_for_copies():
            raise UserError(
                _("The SD card has no room to do that, so the name was not erased. Free some space.")
            )
        try:
            await ask(box.Forget(), _("Erase the name {name}, for good?").format(name=name))
        except NotSavedError:
            raise NotSavingError from None
        forgetting.ask_to_forget(folder, name)
        self._context.restart_soon()

    async def _draw_cup(self, draw: league.DrawCup, ask: Ask) -> None:
        shuffled = SystemRandom().sample(draw.players, len(draw.players))
        await ask(replace(draw, players=shuffled), details=draw.name)

    async def _use_the_seasons_rules(self, seen: Numbered, ask: Ask) -> None:
        season = self._context.status.league.season
        if not season or season.number != seen.number:
            raise OutOfDateError
        await ask(self._context.status.league_game.agreeing_to(season.rules), details=season.name)

    async def _void(self, voiding: Voiding, ask: Ask) -> None:
        status = self._context.status
        with self._context.reading() as connection:
            match = find_match(connection, voiding.match)
            if match.game in status.games_in_play and history.is_latest(connection, match):
                raise UserError(_("That match is still being played. End it first."))
            void = disputes.void_of(connection, match, voiding.reason)
        names = [*map(status.league.roster.name_of, match.begun.players)]
        players = f" {_('v')} ".join(names) if len(names) < 3 else f"{names[0]}, …"
        await ask(void, _("Void {players}, for good?").format(players=players), details=players)

    async def _review_name(self, review: Review, ask: Ask) -> None:
        await ask(self._context.status.league_game.reviewing(review.turn, review.approved))

    async def _remove_name(self, turn: Numbered, ask: Ask) -> None:
        await ask(self._context.status.league_game.unsigning(turn.number))

    async def _show(self, showing: Showing, ask: Ask) -> None:
        self._showing, self._shown_at = showing, self._now


def _seated(status: Status) -> list[str]:
    return [shown_name(player.name) for player in status.seated]
