"""What anyone may read: cups, tables, players, matches and replays."""

import sqlite3
from contextlib import suppress
from itertools import islice
from typing import Any

from aiohttp import web
from msgspec import to_builtins

from shutbox.core.facts.shut import Scored
from shutbox.core.language import _
from shutbox.games.shut.ui import words
from shutbox.league.cup import Cup
from shutbox.league.state import Season
from shutbox.rules.seats import same_name
from shutbox.storage import disputes, history, rows
from shutbox.storage.history import PastMatch
from shutbox.storage.leaderboards import Board
from shutbox.storage.league import Amendments
from shutbox.storage.tables import Tables
from shutbox.web.context import Parts

A_PAGE = 20
ID = r"\d{1,15}"
SAVES_BETWEEN_CACHES = 500


class Results:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.tables = Tables(parts.store.folder.directory if parts.store else None)
        self._counted_at = self._cached_at = 0  # in the store's saves

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"/api/cups/{{number:{ID}}}", self._get_cup),
            web.get(f"/api/seasons/{{number:{ID}}}", self._get_season),
            web.get("/api/player", self._get_player),
            web.get(f"/api/matches/before/{{id:{ID}}}", self._get_matches),
            web.get(f"/api/matches/{{id:{ID}}}", self._get_match),
            web.get(f"/api/matches/{{id:{ID}}}/turns/{{turn:{ID}}}", self._get_replay),
            web.get(f"/api/shut-boxes/before/{{id:{ID}}}", self._get_shut_boxes),
        ]

    def count(self) -> bool:
        """Brings the tables a step nearer to the records. Returns whether there was anything to do."""
        saves = self._parts.store.saves if self._parts.store else 0
        if saves == self._counted_at:
            return False
        was_behind, caught_up = not self.tables.caught_up, True
        with suppress(sqlite3.Error, OSError), self._parts.reading() as connection:  # the store reports those
            caught_up = self.tables.step(connection)
        if caught_up:
            self._counted_at = saves
            if was_behind or saves > self._cached_at + SAVES_BETWEEN_CACHES:
                self._cached_at = saves
                self.tables.save()
        return True

    def summary(self) -> dict[str, Any]:
        league = self._parts.league()
        return {
            "roster": league.roster.names,
            "cups": [
                {"number": cup.number, "name": cup.name, "winner": cup.winner} for cup in league.cups.values()
            ],
            "seasons": [{"number": season.number, "name": season.name} for season in league.seasons.values()],
            "cup": league.cup and _cup(league.cup),
            "season": league.season and self.season(league.season),
        }

    def season(self, season: Season) -> dict[str, Any]:
        table: list[dict[str, Any]] = []
        places: dict[object, int] = {}  # those who are level share one
        for place, line in enumerate(self.tables.of_season(season.number), 1):
            table.append(line.as_json() | {"place": places.setdefault(line.rank, place)})
        named = {"number": season.number, "name": season.name, "ended": season.ended}
        return named | {
            "rules": words.agreed(season.rules),
            "table": table,
            "counting": not self.tables.caught_up,
        }

    async def _get_cup(self, request: web.Request) -> web.Response:
        cup = self._parts.league().cups.get(int(request.match_info["number"]))
        if not cup:
            raise web.HTTPNotFound(text=_("There is no such cup."))
        return web.json_response(_cup(cup))

    async def _get_season(self, request: web.Request) -> web.Response:
        season = self._parts.league().seasons.get(int(request.match_info["number"]))
        if not season:
            raise web.HTTPNotFound(text=_("There is no such season."))
        return web.json_response(self.season(season))

    async def _get_player(self, request: web.Request) -> web.Response:
        league, name = self._parts.league(), request.query.get("name", "")
        name = league.roster.players.get(name.casefold(), name)
        if name not in league.roster and not self.tables.recent_matches(name):
            raise web.HTTPNotFound(text=_("Nobody has that name. They may have been renamed."))
        seasons = [
            line | {"number": season.number, "name": season.name}
            for season in league.seasons.values()
            for line in self.season(season)["table"]
            if same_name(line["name"], name)
        ]
        cups = [cup.name for cup in league.cups.values() if cup.winner and same_name(cup.winner, name)]
        with self._parts.reading() as connection:
            matches = self._listed(connection, self.tables.recent_matches(name))
        figures = self.tables.of_player(name).as_json()
        return web.json_response(figures | {"seasons": seasons, "cups_won": cups, "matches": matches})

    async def _get_matches(self, request: web.Request) -> web.Response:
        with self._parts.reading() as connection:
            query, before = (
                "kind = 'match' AND id < ? ORDER BY id DESC LIMIT ?",
                int(request.match_info["id"]),
            )
            ids = [id for id, _ in rows.select(connection, query, before, A_PAGE)]
            return web.json_response({"items": self._listed(connection, ids), "more": len(ids) == A_PAGE})

    async def _get_match(self, request: web.Request) -> web.Response:
        with self._parts.reading() as connection:
            match = find_match(connection, int(request.match_info["id"]))
            return web.json_response(self._match(match, Amendments(connection)))

    async def _get_replay(self, request: web.Request) -> web.Response:
        with self._parts.reading() as connection:
            match, turn = (
                find_match(connection, int(request.match_info["id"])),
                int(request.match_info["turn"]),
            )
            if not isinstance(match.turns.get(turn), Scored):
                raise web.HTTPNotFound(text=_("That match has no such turn."))
            return web.json_response(
                {
                    "player": Amendments(connection).name_now(match.turns[turn].player, match.id),
                    "tiles": match.begun.rules["tiles"],
                    "steps": list(disputes.steps_of(connection, match, turn)),
                }
            )

    async def _get_shut_boxes(self, request: web.Request) -> web.Response:
        with self._parts.reading() as connection:
            board = Board(connection, self._parts.game.leaderboard_key)
            turns = list(islice(board.shut(int(request.match_info["id"])), A_PAGE))
            items = [
                {"id": turn, "name": board.entry(turn).name, "day": board.day_of(turn)} for turn in turns
            ]
        return web.json_response({"items": to_builtins(items), "more": len(turns) == A_PAGE})

    def _listed(self, connection: sqlite3.Connection, ids: list[int]) -> list[dict[str, Any]]:
        amendments, found = Amendments(connection), (history.match_at(connection, id) for id in ids)
        return [self._match(match, amendments) for match in found if match]

    def _match(self, match: PastMatch, amendments: Amendments) -> dict[str, Any]:
        """With everyone under the name that they have now."""

        def now(name: str) -> str:
            return amendments.name_now(name, match.id)

        league, begun, shown = self._parts.league(), match.begun, match.as_json()
        cup, season = league.cups.get(begun.cup or 0), league.seasons.get(begun.season or 0)
        counts_for = [f"{cup.name}, {words.round_name(cup.ties[begun.tie or 0].left)}"] if cup else []
        return shown | {
            "players": [*map(now, begun.players)],
            "winners": [*map(now, shown["winners"])],
            "turns": [
                turn.details() | {"id": id, "player": now(turn.player)} for id, turn in match.turns.items()
            ],
            "rules": words.agreed(begun.rules) if match.game == "shut" else _("Liar's Dice"),
            "counts_for": counts_for + ([season.name] if season else []),
        }


def find_match(connection: sqlite3.Connection, id: int) -> PastMatch:
    if match := history.match_at(connection, id):
        return match
    raise web.HTTPNotFound(text=_("There is no such match."))


def _cup(cup: Cup) -> dict[str, Any]:
    return {
        **{"number": cup.number, "name": cup.name, "rules": words.agreed(cup.rules), "winner": cup.winner},
        **{"running": cup.is_running, "paused": cup.paused, "called_off": cup.called_off},
        "ties": [to_builtins(tie) | {"round": words.round_name(tie.left)} for tie in cup.ties],
        "ready": [tie.number for tie in cup.ready],
    }
