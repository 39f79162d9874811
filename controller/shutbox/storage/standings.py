"""Reads each player's figures, in a season and for all time."""

import sqlite3
from collections.abc import Iterable

from msgspec import Struct

from shutbox.rules.seats import Player, alphabetical
from shutbox.storage.derived import ALL_TIME

COLUMNS = ("name", "played", "won", "turns", "shut_boxes", "mean")

# The order is most wins, then the lowest mean score, then most shut boxes. Level players share a place.
TABLE = """
    SELECT player, ifnull(name, '?'), played, won, turns, shut_boxes, 1.0 * total / turns,
        rank() OVER (ORDER BY won DESC, turns = 0, 1.0 * total / turns, shut_boxes DESC)
    FROM standings LEFT JOIN players ON players.id = player WHERE season = ? AND (played OR turns)
"""


class Figures(Struct, frozen=True):
    """Holds a player's line in a table of standings."""

    id: str
    name: str
    played: int = 0
    won: int = 0
    turns: int = 0
    shut_boxes: int = 0
    mean: float | None = None  # not rounded, so that whoever shows it rounds it only once
    place: int | None = None

    def for_export(self) -> dict[str, object]:
        """Returns the figures by column, with the mean rounded to two places."""
        mean = None if self.mean is None else round(self.mean, 2)
        return {column: getattr(self, column) for column in COLUMNS} | {"mean": mean}

    def as_row(self) -> list[object]:
        """Returns the figures as a spreadsheet's cells."""
        return ["" if figure is None else figure for figure in self.for_export().values()]


def of_season(connection: sqlite3.Connection, season: int) -> list[Figures]:
    """Returns a season's table, from first place to last."""
    lines = (Figures(*row) for row in connection.execute(TABLE, (season,)))
    return sorted(lines, key=lambda line: (line.place, alphabetical(line.name)))


def of_players(connection: sqlite3.Connection, players: Iterable[Player]) -> list[Figures]:
    """Returns the all-time figures of each of these players."""
    lines = {row[0]: Figures(*row) for row in connection.execute(TABLE, (ALL_TIME,))}
    return [lines.get(player.id) or Figures(player.id, player.name) for player in players]
