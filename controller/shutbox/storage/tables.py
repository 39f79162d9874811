"""Each player's figures, for each season and for all time. Only the facts that are new are read."""

import sqlite3
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, Struct, field, msgpack

from shutbox.core.facts.league import MatchVoided
from shutbox.core.facts.shut import Scored
from shutbox.core.folders import created_private
from shutbox.rules.seats import alphabetical
from shutbox.storage import history, league, rows, schema
from shutbox.storage.history import PastMatch

ALL_TIME = 0  # in the place of a season's number
MATCHES_A_STEP = 20
RECENT_MATCHES = 10
COLUMNS = ("name", "played", "won", "turns", "shut_boxes", "mean")
CACHE = "tables-1.cache"  # change its number with `Totals`, or with what is counted


class Figures(Struct):
    name: str
    played: int = 0
    won: int = 0
    turns: int = 0
    total: int = 0
    shut_boxes: int = 0

    @property
    def mean(self) -> float | None:
        return self.total / self.turns if self.turns else None

    @property
    def rank(self) -> tuple[int, float, int]:
        """Lower is better."""
        return -self.won, float("inf") if self.mean is None else self.mean, -self.shut_boxes

    def add(self, other: "Figures", sign: int = 1) -> None:
        for figure in self.__struct_fields__[1:]:
            setattr(self, figure, getattr(self, figure) + sign * getattr(other, figure))

    def as_json(self) -> dict[str, Any]:
        mean = None if self.mean is None else round(self.mean, 2)
        return {key: getattr(self, key) for key in COLUMNS} | {"mean": mean}

    def as_row(self) -> list[object]:
        return ["" if figure is None else figure for figure in self.as_json().values()]


class Totals(Struct):
    """Of every match before the latest, which may yet be corrected. Names are in lower case."""

    figures: dict[int, dict[str, Figures]] = field(default_factory=dict)  # by season, and then by name
    recent: dict[str, list[int]] = field(default_factory=dict)  # each player's last matches
    next_match: int = 0  # the id of the first that is not counted
    amended_to: int = 0  # the id of the last rename or void that is
    last_row: tuple[int, int | None] = (
        0,
        None,
    )  # its id and checksum, to tell that these are the same records


class Tables:
    """The cache is only a saving of time: without it, everything is counted again."""

    def __init__(self, folder: Path | None) -> None:
        self._cache, self._totals = folder and folder / CACHE, Totals()
        self._latest: list[tuple[int, Figures]] = []
        self.caught_up = not self._cache
        if not self._cache:
            return
        with suppress(OSError, MsgspecError):
            kept, crc = msgpack.decode(self._cache.read_bytes(), type=tuple[bytes, int])
            self._totals = msgpack.decode(kept, type=Totals) if crc == schema.crc(kept) else Totals()

    def save(self) -> None:
        if not self._cache:
            return
        kept, unfinished = msgpack.encode(self._totals), self._cache.with_suffix(".part")
        with suppress(OSError):
            created_private(unfinished).write_bytes(msgpack.encode((kept, schema.crc(kept))))
            unfinished.replace(self._cache)

    def step(self, connection: sqlite3.Connection) -> bool:
        """Counts a few more matches. Returns whether it has caught up."""
        with connection:
            connection.execute("BEGIN")  # so that every query sees the same facts
            if _row_of(connection, self._totals.last_row[0]) != self._totals.last_row:
                self._totals = Totals()
            totals, amendments = self._totals, league.Amendments(connection)
            self._amend(connection, amendments)
            found = list(
                islice(history.matches_of("shut", connection, totals.next_match), MATCHES_A_STEP + 1)
            )
            for match in found[:-1]:
                self._count(match, amendments)
            totals.next_match = found[-1].id if found else totals.next_match
            totals.last_row = _row_of(connection, max(totals.next_match, totals.amended_to))
        self._latest = _figures_of(found[-1], amendments) if found and not found[-1].void else []
        self.caught_up = len(found) <= MATCHES_A_STEP
        return self.caught_up

    def of_season(self, season: int) -> list[Figures]:
        """Most wins first. Then the lowest mean score, and then the most shut boxes."""
        lines = dict(self._totals.figures.get(season, {}))
        for name in (figures.name for each, figures in self._latest if each == season):
            lines[name.casefold()] = self.of_player(name, season)
        played = (line for line in lines.values() if line.played or line.turns)
        return sorted(played, key=lambda line: (line.rank, alphabetical(line.name)))

    def of_player(self, name: str, season: int = ALL_TIME) -> Figures:
        key, figures = name.casefold(), Figures(name)
        figures.add(self._totals.figures.get(season, {}).get(key, figures))
        for each, latest in self._latest:
            if (each, latest.name.casefold()) == (season, key):
                figures.add(latest)
        return figures

    def recent_matches(self, name: str) -> list[int]:
        """Their ids, the latest first."""
        in_latest = any(figures.name.casefold() == name.casefold() for _, figures in self._latest)
        return [*[self._totals.next_match] * in_latest, *self._totals.recent.get(name.casefold(), [])]

    def _count(self, match: PastMatch, amendments: league.Amendments) -> None:
        for season, figures in [] if match.void else _figures_of(match, amendments):
            self._line(season, figures.name).add(figures)
        for name in match.begun.people:
            self._note_matches(amendments.name_now(name, match.id), [match.id])

    def _amend(self, connection: sqlite3.Connection, amendments: league.Amendments) -> None:
        """Brings what is counted already into line with any new renames and voids."""
        totals = self._totals
        renames = {id: fact for id, fact in amendments.renames.items() if id > totals.amended_to}
        voids = dict(league.of_kind(connection, MatchVoided, totals.amended_to))
        for renamed in renames.values():
            for season, lines in totals.figures.items():
                if figures := lines.pop(renamed.name.casefold(), None):
                    self._line(season, renamed.to).add(figures)
            self._note_matches(renamed.to, totals.recent.pop(renamed.name.casefold(), []))
        for void in voids.values():
            match = history.match_at(connection, void.match) if void.match < totals.next_match else None
            for season, figures in _figures_of(match, amendments) if match else ():
                self._line(season, figures.name).add(figures, -1)
        totals.amended_to = max([totals.amended_to, *renames, *voids])

    def _line(self, season: int, name: str) -> Figures:
        line = self._totals.figures.setdefault(season, {}).setdefault(name.casefold(), Figures(name))
        line.name = name
        return line

    def _note_matches(self, name: str, ids: list[int]) -> None:
        known = self._totals.recent.get(name.casefold(), [])
        self._totals.recent[name.casefold()] = sorted({*known, *ids}, reverse=True)[:RECENT_MATCHES]


def _figures_of(match: PastMatch, amendments: league.Amendments) -> list[tuple[int, Figures]]:
    """For all time, a turn scores the sum of its tiles, so that different rules compare."""
    found, finished = [], match.outcome == "finished"
    for player in match.begun.people:
        turns = [turn for turn in match.turns.values() if isinstance(turn, Scored) and turn.player == player]
        name, shut_boxes = amendments.name_now(player, match.id), sum(not turn.standing for turn in turns)
        counts = int(finished), int(player in match.winners), len(turns)
        found.append(
            (ALL_TIME, Figures(name, *counts, sum(sum(turn.standing) for turn in turns), shut_boxes))
        )
        if finished and match.begun.season:
            total = sum(turn.score for turn in turns)
            found.append((match.begun.season, Figures(name, *counts, total, shut_boxes)))
    return found


def _row_of(connection: sqlite3.Connection, id: int) -> tuple[int, int | None]:
    row = connection.execute(
        f"SELECT {rows.content_columns(connection)}, clock FROM facts WHERE id = ?", (id,)
    )
    return id, schema.crc(*found) if (found := row.fetchone()) else None
