"""Clumsy and meddling hands on four bouncing rows. The judge reads the records, and saw each knock."""

import random

import pytest

from shutbox.sim.scenario_runner import ScenarioRunner
from shutbox.storage import history, schema
from tests.support import brute
from tests.support.boxes import first_is_quick, settings

TILES = frozenset(range(1, 11))


class Table:
    def __init__(self, runner, chance, moves):
        self.runner, self.chance, self.moves = runner, chance, moves
        self.meddled = set()  # the rows that have been knocked since all was last in order

    def meddle(self):
        runner, chance = self.runner, self.chance
        row, tile = chance.randint(1, 4), chance.randint(1, 10)
        self.meddled.add(row)
        for _ in range(chance.choice([1, 1, 2])):
            runner.simulator.flip(tile, tile in runner.simulator.rows[row - 1], runner.now, row)
            runner.wait(chance.choice([0, 3, 20, 100, 600, 1700]))
        if chance.random() < 0.3:
            runner.roll((chance.randint(1, 6), chance.randint(1, 6)))
        if chance.random() < 0.05:
            for plugged in (False, True):
                runner.plug_row(row, plugged)

    def do_as_told(self):
        """Goes only by what the box shows, and the tiles in front of each player."""
        runner, chance = self.runner, self.chance
        runner.wait(40)
        state = runner.state
        fix, roll = state["fix"], state["roll"]
        runner.flip(fix["shut"], True, fix["row"])
        runner.flip(fix["lift"], False, fix["row"])
        if state["verdict"] in ("ready", "legal"):
            runner.wait(2000)
            runner.roll(tuple(chance.randint(1, 6) for _ in range(chance.choice(state["dice_allowed"]))))
        elif state["verdict"] == "waiting":
            ways = [way for way in brute.subsets(state["open"]) if brute.is_legal(self.moves, way, roll)]
            runner.flip(chance.choice(ways), True, state["row"])
        elif state["verdict"] == "partial":
            runner.flip(TILES - set(state["open"]), False, state["row"])


class Judge:
    def __init__(self, moves, one_roll):
        self.moves, self.one_roll = moves, one_roll
        self.standing, self.rolled, self.rows, self.seen = {}, None, {}, 0

    def review(self, facts, touched):
        for fact in facts:
            kind, details, self.seen = fact["kind"], fact["details"], fact["id"]
            player = details.get("player")
            if kind == "match":
                self.standing, self.rows = {}, dict(zip(details["players"], details["rows"], strict=True))
                self.order = details["players"]
            elif kind == "roll":
                assert set(details["standing"]) == self.standing.setdefault(player, TILES)
                assert details["row"] == self.rows[player]
                if self.one_roll:
                    assert player == self.order[0]
                    self.order = [*self.order[1:], player]
                self.rolled = player, details["dice"]
            elif kind == "move":
                assert (player, set(details["shut"]) <= self.standing[player]) == (self.rolled[0], True)
                assert brute.is_legal(self.moves, frozenset(details["shut"]), self.rolled[1])
                self.standing[player] -= set(details["shut"])
            elif kind == "foul":
                assert details["row"] == self.rows[player] in touched
                assert self.one_roll or player == self.rolled[0]
            elif kind == "turn":
                assert details["score"] == sum(self.standing.pop(player, TILES))


@pytest.mark.parametrize("seed", first_is_quick([1, 0, *range(2, 12)]))
def test_nothing_illegal_stands_nobody_is_wrongly_blamed_and_the_match_ends(seed, tmp_path):
    chance, one_roll = random.Random(seed), seed % 3 > 0
    moves = brute.MOVES[seed % len(brute.MOVES)]
    box = settings(
        box={"rows": 4, "tiles": 10},
        expanders={"interrupt_pin": 4} if seed % 2 else {},
        rules={"moves": moves, "one_die": chance.choice(["choice", "low-total", "never"])},
        dice={"source": chance.choice(["button", "serial", "keyed"])},
        match={
            "players": list("ABCD" if one_roll else "ABCDEF"),
            "format": "one-roll" if one_roll else "single",
        },
        records={"directory": str(tmp_path)},
    )
    with ScenarioRunner(box) as runner:
        table, judge = Table(runner, chance, moves), Judge(moves, one_roll)
        records = schema.open_to_read(tmp_path / "records.db")
        for _ in range(2000):
            if runner.state["verdict"] == "partial":
                table.meddled.add(runner.state["row"])
            if chance.random() < 0.25:
                table.meddle()
            else:
                table.do_as_told()
            judge.review(
                [fact for fact in history.listed(records, 1) if fact["id"] > judge.seen], table.meddled
            )
            if runner.state["over"]:
                break
            if (
                one_roll
                and runner.state["verdict"] == "waiting"
                and not runner.simulator.bounce(runner.now) < runner.now + 99
            ):
                table.meddled = {
                    row
                    for row, wood in enumerate(runner.simulator.rows, 1)
                    if sorted(wood) != runner.state["rows"][row - 1]
                }
        records.close()
        assert runner.state["over"]
