import json
import random
import sqlite3
from contextlib import closing, suppress

import pytest

from shutbox.core.errors import UserError
from shutbox.games.shut.play.commands import Abandon, ClearChips, SetFormat, SetPreset, SetTerm
from shutbox.league import commands
from shutbox.storage import tables
from tests.support.boxes import first_is_quick
from tests.support.league import TURNS, night

NAMES = ["Ann", "Bob", "Cy", "Di", "Eve"]


def recount(database):
    """Each season's table, in one pass over the rows. It shares no code with the box."""
    with closing(sqlite3.connect(database)) as connection:
        facts = connection.execute("SELECT id, kind, details FROM facts ORDER BY id").fetchall()
    roster, season, matches = set(), None, {}
    for id, kind, fact in ((id, kind, json.loads(details)) for id, kind, details in facts):
        if kind == "match":
            counts = season and roster >= set(fact["players"]) and fact["rules"] == season["rules"]
            match = {"season": counts and season["season"], "turns": [], "winners": None}
            matches[id] = match = match | {"now": {name: name for name in fact["players"]}}
        elif kind == "turn":
            match["turns"].append((fact["player"], fact["score"]))
        elif kind == "result":
            match["winners"] = fact["winners"]
        elif kind == "void":
            del matches[fact["match"]]
        elif kind == "player renamed":
            roster = roster - {fact["name"]} | {fact["to"]}
            for now in (each["now"] for each in matches.values()):
                now.update({then: fact["to"] for then, name in now.items() if name == fact["name"]})
        elif kind.startswith("season"):
            season = fact if kind == "season" else None
        else:
            roster = roster.union(fact.get("names", ())) - {kind == "player removed" and fact["name"]}
    return summed(matches.values())


def summed(matches):
    lines = {}
    for match in (match for match in matches if match["season"] and match["winners"] is not None):
        for then, name in match["now"].items():
            scores = [score for player, score in match["turns"] if player == then]
            new = 1, then in match["winners"], len(scores), sum(scores), scores.count(0)
            lines[match["season"], name] = tuple(
                map(sum, zip(lines.get((match["season"], name), [0] * 5), new, strict=True))
            )
    return lines


def anything(box, chance):
    one, other = chance.sample(box.league.roster.names, 2)
    acts = [
        lambda: box.match(
            **dict(
                zip((one, chance.choice([other] * 5 + ["Guest"])), chance.sample([*TURNS], 2), strict=True)
            )
        ),
        lambda: box.matches() and box.void(chance.choice(box.matches()).id),
        lambda: box.ask(commands.RenamePlayer(one, chance.choice([*NAMES, "Flo", "Gus"]))),
        lambda: box.ask(commands.MergePlayers(one, other)),
        lambda: box.ask(commands.RemovePlayer(one)),
        lambda: [box.ask(commands.EndSeason(len(box.league.seasons))), box.ask(commands.BeginSeason("Next"))],
        lambda: box.ask(SetPreset(chance.choice(["classic", "pub"]))),
        lambda: [box.turn(43), box.ask(Abandon())],
        box.restart,
    ]
    with suppress(UserError):
        chance.choices(acts, [12, 3, 3, 1, 1, 1, 1, 1, 1])[0]()
    if len(box.league.roster.names) < 3:
        box.ask(commands.AddPlayers(NAMES))


@pytest.mark.parametrize("seed", first_is_quick(range(10)))
def test_the_table_equals_a_recount_from_the_facts(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MATCHES_A_STEP", 2)
    chance, folder = random.Random(seed), tmp_path
    with night(folder, *NAMES) as box:
        box.ask(commands.BeginSeason("First"))
        box.match(Ann=43, Bob=42)
        for _ in range(6):
            for _ in range(chance.randint(1, 8)):
                anything(box, chance)
            counted = box.tables()
            assert recount(folder / "records.db") == {
                (season, line.name): (line.played, line.won, line.turns, line.total, line.shut_boxes)
                for season in box.league.seasons
                for line in counted.of_season(season)
            }


def test_wins_come_first_then_the_mean_then_shut_boxes(tmp_path):
    with night(tmp_path, *NAMES) as box:
        box.ask(commands.BeginSeason("Winter"))
        box.match(Ann=43, Bob=42)
        box.match(Ann=43, Bob=42)
        box.match(Cy=42, Di=34)
        box.match(Cy=42, Eve=0)
        assert [line.name for line in box.tables().of_season(1)] == ["Bob", "Eve", "Di", "Cy", "Ann"]
    level = tables.Figures("Al", 2, 1, 2, 10, 0), tables.Figures("Zed", 2, 1, 2, 10, 1)
    assert min(level, key=lambda line: line.rank).name == "Zed"


@pytest.mark.parametrize("spoil", [lambda kept: kept[:-9], lambda kept: kept.replace(b"Bob", b"Rob")])
def test_a_damaged_cache_or_another_boxs_is_counted_again(spoil, tmp_path):
    with night(tmp_path / "one", *NAMES) as box, night(tmp_path / "other", *NAMES) as other:
        for _ in range(2):
            box.match(Ann=43, Bob=42)
            other.match(Bob=43, Cy=42)
        box.tables()
        kept = (tmp_path / "one" / tables.CACHE).read_bytes()
        (tmp_path / "one" / tables.CACHE).write_bytes(spoil(kept))
        (tmp_path / "other" / tables.CACHE).write_bytes(kept)
        assert [each.tables().of_player("bob").won for each in (box, other)] == [2, 0]


def test_chips_follow_a_change_of_name_a_merge_and_a_void(tmp_path):
    with night(tmp_path, *NAMES) as box:
        box.ask(SetFormat("canoga"))
        first = box.match(Ann=43, Bob=34)
        box.match(Cy=42, Ann=0)
        assert (box.state["chips"], box.state["pool"]) == ({"Ann": 77, "Bob": 8, "Cy": -85}, 0)
        with pytest.raises(UserError, match="won in a later match"):
            box.void(first)
        box.ask(commands.RenamePlayer("Ann", "Anna"))
        box.ask(commands.MergePlayers("Bob", "Cy"))
        assert (box.state["chips"], box.seated) == ({"Anna": 77, "Cy": -77}, ["Cy", "Anna"])
        box.void(box.matches()[1].id)
        assert (box.state["chips"], box.state["pool"]) == ({"Anna": -10, "Cy": 8}, 2)
        box.void(first)
        box.restart()
        assert (set(box.state["chips"].values()), box.state["best_of_the_rest"]) == ({0}, [])


def test_a_void_gives_back_the_antes_of_an_ended_match_and_none_that_were_cleared(tmp_path):
    with night(tmp_path, *NAMES) as box:
        box.ask(SetTerm("ante", 2))
        cleared = box.match(Ann=43, Bob=42)
        box.ask(ClearChips())
        box.turn(43)
        with pytest.raises(UserError, match="Ann is playing now"):
            box.ask(commands.RenamePlayer("Ann", "Anna"))
        box.ask(Abandon())
        box.void(cleared)
        assert box.state["pool"] == 4
        box.void(box.matches()[-1].id)
        assert (box.state["chips"], box.state["pool"]) == ({"Ann": 0, "Bob": 0}, 0)


def test_chips_that_were_moved_survive_the_loss_of_the_snapshot(tmp_path):
    with night(tmp_path, *NAMES, match={"ante": 1}) as box:
        first = box.match(Ann=43, Bob=42)
        box.match(Ann=43, Cy=42)
        box.ask(commands.RenamePlayer("Ann", "Anna"))
        box.void(first)
    (tmp_path / "backup.db").unlink()
    with closing(sqlite3.connect(tmp_path / "records.db")) as connection, connection:
        connection.execute("UPDATE snapshots SET value = '{' WHERE name = 'shut'")
    with night(tmp_path) as box:
        assert (box.state["chips"], box.state["faults"]) == ({"Anna": -1, "Bob": 0, "Cy": 1}, ["records"])
