"""Matches and statistics, worked out from the facts, so that a correction corrects them too."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

from shutbox.rules.house import FACES

Fact: TypeAlias = dict[str, Any]


def facts(connection: sqlite3.Connection, last_matches: int | None = None) -> Iterator[Fact]:
    first = 0
    if last_matches:
        query = "SELECT id FROM facts WHERE kind = 'match' ORDER BY id DESC LIMIT 1 OFFSET ?"
        (first,) = connection.execute(query, (last_matches - 1,)).fetchone() or (0,)
    query = "SELECT id, game, kind, clock, details FROM facts WHERE id >= ? ORDER BY id"
    for number, game, kind, clock, details in connection.execute(query, (first,)):
        yield {"id": number, "game": game, "kind": kind, "clock": clock, "details": json.loads(details)}


def matches(source: Iterator[Fact]) -> Iterator[dict[str, Any]]:
    match: dict[str, Any] = {}
    for fact in source:
        if fact["kind"] == "match":
            if match:
                yield match
            match = {"id": fact["id"], "game": fact["game"], "clock": fact["clock"], **fact["details"]}
            match |= {"turns": [], "outcome": "unfinished", "winners": []}
        elif match and fact["game"] == match["game"]:
            _apply(match, fact["kind"], fact["details"])
    if match:
        yield match


def _apply(match: dict[str, Any], kind: str, details: dict[str, Any]) -> None:
    if kind == "turn":
        match["turns"].append(details)
    elif kind == "initials" and match["turns"]:
        match["turns"][-1]["initials"] = details["initials"]
    elif kind == "result":
        match |= {"outcome": "finished", "winners": details["winners"]}
    elif kind == "forfeit":
        match |= {"outcome": "forfeited", "forfeited_by": details["player"]}
    elif kind == "correction" and details["reopens_turn"]:
        match |= {"turns": match["turns"][:-1], "outcome": "unfinished", "winners": []}


def statistics(connection: sqlite3.Connection) -> dict[str, Any]:
    games: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    for match in matches(facts(connection)):
        games[match["game"]] += 1
        endings.update(turn["ending"] for turn in match["turns"])
    kinds, faults, faces, tiles = _tallies(facts(connection))
    return {
        "matches": dict(games),
        "turns": endings.total(),
        "shut_boxes": endings["shut box"],
        "fouls": kinds["foul"],
        "refused_rolls": kinds["refusal"],
        "corrections": kinds["correction"],
        "faults": dict(faults),
        "faces": {by: {str(face): counts[face] for face in FACES} for by, counts in sorted(faces.items())},
        "tiles": {
            str(tile): {"shut": counts["shut"], "fouls": counts["fouls"], "faults": faults[f"tile {tile}"]}
            for tile, counts in sorted(tiles.items())
        },
    }


def _tallies(
    source: Iterator[Fact],
) -> tuple[Counter[str], Counter[str], dict[str, Counter[int]], dict[int, Counter[str]]]:
    kinds, faults = Counter[str](), Counter[str]()
    faces, tiles = defaultdict[str, Counter[int]](Counter), defaultdict[int, Counter[str]](Counter)
    last_thrower = "box"
    for fact in source:
        kinds[fact["kind"]] += 1
        match fact["kind"], fact["details"]:
            case "roll", {"by": last_thrower, "dice": dice, "standing": standing}:
                faces[last_thrower].update(dice)
                tiles.update({tile: tiles[tile] for tile in standing})
            case "correction", {"was": dice}:
                faces[last_thrower].subtract(dice)
            case "move", {"shut": shut}:
                for tile in shut:
                    tiles[tile]["shut"] += 1
            case "foul", {"lift": lift, "shut": shut}:
                for tile in lift + shut:
                    tiles[tile]["fouls"] += 1
            case "fault", {"part": part}:
                faults[part] += 1
    return kinds, faults, faces, tiles
