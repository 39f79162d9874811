"""Counts of everything that has happened, in one pass and little memory."""

import sqlite3
from collections import Counter, defaultdict
from typing import Any, get_args

from shutbox.core.events import Health
from shutbox.core.facts.common import Fact, FaultFound, Lost, MatchBegun, TurnEnded
from shutbox.core.facts.liars import TakenBack
from shutbox.core.facts.shut import CameraOutcome, Fouled, Moved, RollCorrected, Rolled, RollRefused, Scored
from shutbox.games.shut.play.trust import Trust
from shutbox.games.shut.snapshot import ShutSnapshot
from shutbox.rules.house import FACES
from shutbox.rules.seats import MAX_ROWS
from shutbox.storage import checks, rows

WHEN_CORRECTED = {"sure": "corrected", "confirmed": "changed"}


class Counts:
    def __init__(self) -> None:
        self.kinds, self.matches, self.faults = Counter[str](), Counter[str](), Counter[str]()
        self.shut, self.fouls = Counter[int](), Counter[int]()
        self.faces = defaultdict[str, Counter[int]](Counter)
        self.camera = Counter[str]()
        self.tiles: set[int] = set()
        self.shut_boxes = 0

    def add(self, fact: Fact, game: str, times: int) -> None:
        self.kinds[fact.kind] += times
        if isinstance(fact, Rolled):
            self.tiles.update(fact.standing)
            self.camera.update({fact.camera: times} if fact.camera else {})
            _count(self.faces[fact.by], fact.dice, times)
        elif isinstance(fact, Moved):
            _count(self.shut, fact.shut, times)
        elif isinstance(fact, Scored):
            self.shut_boxes += times * (fact.ending == "shut box")
        elif isinstance(fact, MatchBegun):
            self.matches[game] += times
        elif isinstance(fact, Fouled):
            _count(self.fouls, fact.lift + fact.shut, times)
        elif isinstance(fact, FaultFound):
            self.faults[fact.part] += times


def statistics(connection: sqlite3.Connection) -> dict[str, Any]:
    counts = Counts()
    for fact, game, times in checks.tally(connection):
        counts.add(fact or Lost(), game, times)
    if counts.kinds[RollCorrected.kind]:
        _undo_what_was_corrected(connection, counts)
    kinds, faults = counts.kinds, counts.faults
    return {
        "matches": dict(counts.matches),
        "turns": kinds[TurnEnded.kind],
        "shut_boxes": counts.shut_boxes,
        "fouls": kinds[Fouled.kind],
        "refused_rolls": kinds[RollRefused.kind],
        "corrections": kinds[RollCorrected.kind],
        **({"damaged_facts": kinds[Lost.kind]} if kinds[Lost.kind] else {}),
        "faults": dict(faults),
        **({"camera": _camera(connection, counts.camera)} if counts.camera else {}),
        "faces": {
            by: {str(face): faces[face] for face in FACES} for by, faces in sorted(counts.faces.items())
        },
        "tiles": {
            str(tile): {
                "shut": counts.shut[tile],
                "fouls": counts.fouls[tile],
                "faults": sum(faults[part] for part in _sensors_of(tile)),
            }
            for tile in sorted(counts.tiles.union(counts.fouls))
        },
    }


def _camera(connection: sqlite3.Connection, outcomes: Counter[str]) -> dict[str, int]:
    query = f"SELECT {rows.snapshot_columns(connection)} FROM snapshots WHERE name = ?"
    row = connection.execute(query, (ShutSnapshot.name,)).fetchone()
    kept = rows.sound_snapshot(rows.SnapshotRow(*row)) if row else None
    trust = kept.trust if isinstance(kept, ShutSnapshot) else Trust()
    counts = {outcome: outcomes[outcome] for outcome in (*get_args(CameraOutcome), "corrected")}
    return counts | {"asks_below_percent": int(trust.bar * 100)}


def _undo_what_was_corrected(connection: sqlite3.Connection, counts: Counts) -> None:
    columns = rows.content_columns(connection)

    def latest(kind: str, game: str, before: int) -> Fact | None:
        query = f"SELECT {columns} FROM facts WHERE kind = ? AND game = ? AND id < ? ORDER BY id DESC LIMIT 1"
        row = connection.execute(query, (kind, game, before)).fetchone()
        return rows.sound_fact(row) if row else None

    for id, game, *content in connection.execute(
        f"SELECT id, game, {columns} FROM facts WHERE kind = 'correction'"
    ):
        fact = rows.sound_fact(tuple(content))
        if isinstance(fact, RollCorrected) and isinstance(roll := latest(Rolled.kind, game, id), Rolled):
            _count(counts.faces[roll.by], fact.was, -1)
            if roll.camera in WHEN_CORRECTED and fact.dice and sorted(fact.dice) != sorted(fact.was):
                counts.camera.update({roll.camera: -1, WHEN_CORRECTED[roll.camera]: 1})
        if (
            isinstance(fact, RollCorrected | TakenBack)
            and fact.reopens_turn
            and (turn := latest(TurnEnded.kind, game, id))
        ):
            counts.add(turn, game, -1)


def _sensors_of(tile: int) -> set[str]:
    return {
        Health.of_tile(tile, None, row, rows).part for row in range(1, MAX_ROWS + 1) for rows in (1, MAX_ROWS)
    }


def _count(counter: Counter[int], numbers: list[int], times: int) -> None:
    for number in numbers:
        counter[number] += times
